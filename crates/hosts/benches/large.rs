//! Throughput and peak memory on a gigabyte of each format: `cargo bench -p sakshi-hosts`.
//!
//! A number after `--` sets another size in megabytes. The files are a fixture's records over and
//! over with new ids, written to the temporary folder one at a time.

use std::error::Error;
use std::fs;
use std::io::{BufWriter, Write};
use std::time::Instant;

use sakshi_hosts::{Item, formats};
use sakshi_model::event::EventKind;

/// A transcript as an opening, a part that is repeated with `@@` for its number, and a closing.
struct Pattern {
    name: &'static str,
    parts: [String; 3],
}

impl Pattern {
    fn new(name: &'static str, opening: &str, body: &str, closing: &str) -> Self {
        let ids = ["id\":\"", "id\": \"", "\"ordinal\":"];
        let body =
            ids.iter().fold(body.to_owned(), |body, id| body.replace(id, &format!("{id}@@")));
        Self { name, parts: [opening.to_owned(), body, closing.to_owned()] }
    }

    fn of_lines(name: &'static str, fixture: &str) -> Result<Self, Box<dyn Error>> {
        let text = read_fixture(fixture)?;
        let (header, body) = text.split_once('\n').ok_or("a fixture has one line")?;
        Ok(Self::new(name, &format!("{header}\n"), body, ""))
    }
}

fn read_fixture(name: &str) -> std::io::Result<String> {
    fs::read_to_string(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR")))
}

fn patterns() -> Result<Vec<Pattern>, Box<dyn Error>> {
    let document = read_fixture("written/gemini-2025.json")?;
    let (opening, rest) = document.split_once('[').ok_or("the document has no list")?;
    let (messages, _) = rest.rsplit_once("\n  ]").ok_or("the document's list has no end")?;
    let event = r#"{"kind":"call","id":"1","tool":"shell","input":"cargo test --workspace"}
{"kind":"tool","id":"1","tool":"shell","input":"cargo test --workspace","output":"1 failed\n","exit_code":101}
"#;
    let code_mode = "recorded/codex-code-mode/rollout-2026-12-25T03-28-42-01a2ab3e-6212-7592-b376-308f214df971.jsonl";
    Ok(vec![
        Pattern::new("Event lines", "", event, ""),
        Pattern::of_lines(
            "Claude Code",
            "recorded/claude/330ded67-2e87-4320-b603-aedaf9bfc1ca.jsonl",
        )?,
        Pattern::of_lines("Codex, code mode", code_mode)?,
        Pattern::of_lines(
            "Gemini CLI, lines",
            "recorded/gemini/session-2026-12-25T03-28-730aacb5.jsonl",
        )?,
        Pattern::new(
            "Gemini CLI, document",
            &format!("{opening}["),
            &format!("{messages},"),
            "{}]}",
        ),
    ])
}

/// The most memory that this process has held, where the system tells.
fn peak_memory() -> Option<String> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    status.lines().find_map(|line| Some(line.strip_prefix("VmHWM:")?.trim().to_owned()))
}

fn main() -> Result<(), Box<dyn Error>> {
    let megabytes: usize = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(1000);
    for Pattern { name, parts: [opening, body, closing] } in patterns()? {
        let file = tempfile::NamedTempFile::new()?;
        let mut out = BufWriter::new(file.as_file());
        out.write_all(opening.as_bytes())?;
        let first = 1_000_000_000_000_u64;
        let length = body.replace("@@", &first.to_string()).len();
        for number in (first..).take(megabytes * 1_000_000 / length) {
            out.write_all(body.replace("@@", &number.to_string()).as_bytes())?;
        }
        out.write_all(closing.as_bytes())?;
        out.flush()?;

        let start = Instant::now();
        let mut steps = 0_u64;
        for entry in formats().open(file.path())? {
            match entry {
                Item::Event(event) => steps += u64::from(matches!(event.kind, EventKind::Call(_))),
                Item::Warning(warning) => return Err(format!("{name}: {warning}").into()),
            }
        }
        let speed = megabytes as f64 / start.elapsed().as_secs_f64();
        let peak = peak_memory().unwrap_or_else(|| "unknown".to_owned());
        println!("{name:<22}{steps:>9} steps {speed:>6.0} MB/s   peak memory so far {peak}");
    }
    Ok(())
}
