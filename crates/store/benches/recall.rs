//! What the hook's recall costs at 100,000 memories: `cargo bench -p sakshi-store`.
//!
//! Each measurement is a fresh process, which opens the store and then times one call in CPU time.
//! The baseline is FTS5's best three of the same texts.

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use cpu_time::ProcessTime;
use jiff::Timestamp;
use rusqlite::Connection;
use sakshi_git::Project;
use sakshi_recall::{Format, ImportFile, ImportOptions, Query};
use sakshi_store::Store;

type Outcome<T> = Result<T, Box<dyn Error>>;

const MEMORIES: u64 = 100_000;
const ROUNDS: u32 = 30;
const MOST_MS: f64 = 3.0;
const MOST_IMPORT_SECONDS: f64 = 30.0;
const PATIENCE: Duration = Duration::from_secs(5);

/// A word for each rank.
fn word(rank: u64) -> String {
    let syllables = ["ba", "do", "fi", "gu", "ka", "lo", "mi", "nu", "po", "ru"];
    let digits = rank.to_string().into_bytes().into_iter();
    digits.map(|digit| syllables[usize::from(digit - b'0')]).chain(["k"]).collect()
}

/// Twenty words of 50,000, by Zipf's law.
fn text(number: u64) -> String {
    let draw = |at| xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), at);
    let rank = |at| 50_000_f64.powf(draw(at) as f64 / u64::MAX as f64) as u64;
    (0..20).map(|at| word(rank(at))).collect::<Vec<_>>().join(" ")
}

/// Prints the milliseconds of one call.
fn measure(folder: &Path, call: &str, query: &str) -> Outcome<()> {
    let store = Store::open(folder, PATIENCE)?;
    let peer = Connection::open(folder.join("peer.db"))?;
    let (project, start) = (Project::named("shop"), ProcessTime::now());
    let found = match call {
        "standing" => store.memories(Some(&project))?.standing(12)?.len(),
        "recall" => store
            .memories(Some(&project))?
            .recall(&Query::quick(query, Timestamp::now()))?
            .hits
            .len(),
        _ => {
            let mut select = peer.prepare("SELECT text FROM notes(?) ORDER BY rank LIMIT 3")?;
            select.query_map([query.replace(' ', " OR ")], |_| Ok(()))?.count()
        }
    };
    println!("{}", start.elapsed().as_secs_f64() * 1e3);
    if found == 0 { Err(format!("{call} found nothing").into()) } else { Ok(()) }
}

fn mean(folder: &Path, call: &str, query: &str, rounds: u32) -> Outcome<f64> {
    let mut total = 0.0;
    for _ in 0..rounds {
        let mut child = Command::new(std::env::current_exe()?);
        let output = child.arg("measure").arg(folder).args([call, query]).output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&output.stderr).into());
        }
        total += String::from_utf8(output.stdout)?.trim().parse::<f64>()?;
    }
    Ok(total / f64::from(rounds))
}

/// Returns the seconds of the import.
fn fill(folder: &Path) -> Outcome<f64> {
    let line = |number| {
        let kind = if number % 2 == 0 { "preference" } else { "episode" };
        format!("{}\n", serde_json::json!({"text": text(number), "type": kind}))
    };
    let lines: String = (0..MEMORIES).map(line).collect();
    let (mut store, start) = (Store::open(folder, PATIENCE)?, ProcessTime::now());
    let batch = ImportFile::parse("notes", &lines, Format::JsonLines, Timestamp::now())?;
    store.import(Some(&Project::named("shop")), batch, ImportOptions::default())?;
    let seconds = start.elapsed().as_secs_f64();

    let peer = Connection::open(folder.join("peer.db"))?;
    peer.execute_batch("CREATE VIRTUAL TABLE notes USING fts5(text); BEGIN")?;
    for number in 0..MEMORIES {
        peer.prepare_cached("INSERT INTO notes VALUES (?)")?.execute([text(number)])?;
    }
    peer.execute_batch("COMMIT")?;
    Ok(seconds)
}

fn main() -> Outcome<()> {
    if let [_, mode, folder, call, query] = &std::env::args().collect::<Vec<_>>()[..]
        && mode == "measure"
    {
        return measure(Path::new(folder), call, query);
    }
    let folder = tempfile::tempdir()?;
    let (folder, seconds) = (folder.path(), fill(folder.path())?);
    let megabytes = std::fs::metadata(folder.join("sakshi.db"))?.len() >> 20;
    println!("import of {MEMORIES}: {seconds:.1} CPU-seconds, {megabytes} MB");
    let mut slowest = mean(folder, "standing", "", ROUNDS)?;
    println!("the 12 best of 50,000 preferences: {slowest:.2} ms");

    let commonest = |count| (1..=count).map(word).collect::<Vec<_>>().join(" ");
    for (name, query) in [
        ("an old memory's 20 words", text(7)),
        ("the 5 commonest words", commonest(5)),
        ("the 24 commonest words", commonest(24)),
        ("the 200 commonest words", commonest(200)),
    ] {
        let (ours, peer) =
            (mean(folder, "recall", &query, ROUNDS)?, mean(folder, "peer", &query, 2)?);
        println!("{name}: {ours:.2} ms; FTS5 {peer:.0} ms, {:.0} times as much", peer / ours);
        slowest = slowest.max(ours);
    }
    if slowest > MOST_MS || seconds > MOST_IMPORT_SECONDS {
        return Err(format!("the targets are {MOST_MS} ms and {MOST_IMPORT_SECONDS} s").into());
    }
    Ok(())
}
