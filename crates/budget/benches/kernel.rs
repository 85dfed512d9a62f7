//! Items per CPU-second beside PyPI's `buddhikernel`, on the same batch in the same run.
//!
//! Both sides run Stage 0 and the seven decisions with the reference pack, keep every outcome and
//! count their deliveries. Neither is timed while it reads the batch. `SAKSHI_BUDDHI_PYTHON` names
//! a Python that has the package; `.ci/full` installs one.

use std::collections::HashSet;
use std::convert::Infallible;
use std::error::Error;
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, ExitCode, Stdio};

use cpu_time::ProcessTime;
use sakshi_budget::reference::{self, MemoryStore};
use sakshi_budget::{
    Ask, Item, Kernel, Occasion, OutOfBand, Scope, Status, Store, Stream, Tier, Transport, Unit,
};
use serde::Deserialize;
use serde_json::json;

const TARGET_RATIO: f64 = 100.0;
const ITEMS: usize = 10_000;
/// The two sides take turns, so that a busy spell falls on both.
const TURNS: usize = 15;
const OUR_PASSES_A_TURN: u32 = 50;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Pass {
    seconds: f64,
    statuses: Vec<Status>,
    delivered: usize,
}

fn main() -> ExitCode {
    compare().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn compare() -> Result<()> {
    let python = std::env::var("SAKSHI_BUDDHI_PYTHON")
        .map_err(|_| "set SAKSHI_BUDDHI_PYTHON to a Python with buddhikernel, or run .ci/full")?;
    let work = Stream::new(Stream::head("batch"), items(), Vec::new());
    println!(
        "{:<24} {:>14} {:>14} {:>7}",
        "items/CPU-s, in scope", "ours", "buddhikernel", "ratio"
    );
    let mut least = f64::INFINITY;
    for scope in ["root", "root/shop/run-7/tests"] {
        let occasion = Occasion::default().with_scope(Scope::new(scope)).with_rounds_remaining(5);
        let (ours, theirs) = race(&python, &work, &occasion)?;
        println!("{scope:<24} {ours:>14.0} {theirs:>14.0} {:>6.0}×", ours / theirs);
        least = least.min(ours / theirs);
    }
    println!("All {ITEMS} statuses agree. The target is {TARGET_RATIO}×.");
    if least < TARGET_RATIO { Err("the target is missed".into()) } else { Ok(()) }
}

/// The median rate of each side, ours first.
fn race(python: &str, work: &Stream, occasion: &Occasion) -> Result<(f64, f64)> {
    let mut peer = Command::new(python)
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/buddhi_peer.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .map_err(|error| format!("cannot start {python}: {error}"))?;
    let mut to_peer = peer.stdin.take().ok_or("no pipe to the peer")?;
    let mut from_peer = BufReader::new(peer.stdout.take().ok_or("no pipe from the peer")?).lines();

    let Occasion { scope, rounds_remaining, .. } = occasion;
    let batch =
        json!({"items": work.items(), "scope": scope, "rounds_remaining": rounds_remaining});
    to_peer.write_all(batch.to_string().as_bytes())?;
    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..TURNS {
        writeln!(to_peer)?;
        let theirs: Pass = serde_json::from_str(&from_peer.next().ok_or("the peer ended")??)?;
        let ours = our_turn(work, occasion);
        if (&ours.statuses, ours.delivered) != (&theirs.statuses, theirs.delivered) {
            let first = ours.statuses.iter().zip(&theirs.statuses).position(|(a, b)| a != b);
            return Err(format!("the kernels disagree; the first such item is {first:?}").into());
        }
        if ours.statuses.iter().collect::<HashSet<_>>().len() < 7 {
            return Err("the batch does not reach all seven statuses".into());
        }
        seconds[0].push(ours.seconds);
        seconds[1].push(theirs.seconds);
    }
    drop(to_peer);
    peer.wait()?;
    let median_rate = |mut seconds: Vec<f64>| {
        seconds.sort_by(f64::total_cmp);
        ITEMS as f64 / seconds[TURNS / 2]
    };
    Ok(seconds.map(median_rate).into())
}

fn our_turn(work: &Stream, occasion: &Occasion) -> Pass {
    let policy = black_box(reference::pack());
    let kernel = Kernel::new(&policy, &policy, &Mirror);
    let (mut outcomes, mut transport) = (Vec::new(), Counter(0));
    let start = ProcessTime::now();
    for _ in 0..OUR_PASSES_A_TURN {
        let mut store = MemoryStore::default();
        let Ok(()) = store.exclude("noisy", Tier::Permanent);
        outcomes.clear();
        transport.0 = 0;
        let Ok(_) = kernel.supervise(black_box(work), occasion, &mut store, &mut transport, |it| {
            outcomes.push(it.outcome);
        });
        black_box(&outcomes);
    }
    let seconds = start.elapsed().as_secs_f64() / f64::from(OUR_PASSES_A_TURN);
    let statuses = outcomes.iter().map(|outcome| outcome.status()).collect();
    Pass { seconds, statuses, delivered: transport.0 }
}

struct Counter(usize);

impl Transport for Counter {
    type Error = Infallible;

    fn deliver(&mut self, ask: &Ask<'_>) -> std::result::Result<(), Infallible> {
        black_box(ask);
        self.0 += 1;
        Ok(())
    }
}

/// Whatever comes from the source `mirror` was settled outside.
struct Mirror;

impl OutOfBand for Mirror {
    fn can_observe(&self) -> bool {
        true
    }

    fn is_resolved(&self, item: &Item) -> bool {
        item.source == "mirror"
    }
}

/// Stakes and confidences spread evenly, in no order that a branch predictor could use.
fn items() -> Vec<Item> {
    const SOURCES: [&str; 8] = ["ci", "ci", "lint", "alice", "bob", "bot", "noisy", "mirror"];
    const HISTORIES: [&[&str]; 8] = [
        &[],
        &[],
        &[],
        &["substantive"],
        &["substantive"],
        &["substantive", "transient_failure"],
        &["cosmetic", "substantive"],
        &["substantive", "polish", "transient_failure"],
    ];
    let item = |number: usize| {
        let draw = |what: &str, bound: usize| {
            use std::hash::BuildHasher;
            foldhash::quality::FixedState::with_seed(1).hash_one((number, what)) as usize % bound
        };
        let unit = |what| Unit::clamped(draw(what, 1000) as f64 / 1000.0 + 0.0001);
        let payload = if draw("blank", 50) == 0 { " " } else { "Rename the public function" };
        let mut item = Item::new(format!("item-{number}"), payload)
            .with_source(SOURCES[draw("source", 8)])
            .with_stakes(unit("stakes"))
            .with_model_confidence(unit("confidence"))
            .with_changes(HISTORIES[draw("history", 8)].iter().copied());
        if draw("meta", 10) == 0 {
            item.meta.insert("out_of_scope".to_owned(), json!(draw("flag", 2) == 0));
        }
        item
    };
    (0..ITEMS).map(item).collect()
}
