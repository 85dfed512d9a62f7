//! The peak memory and the speed of `sakshi review` on transcripts of 1 GB.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, ensure};
use serde_json::json;
use wait4::Wait4;

const SIZE: usize = 1_000_000_000;
const MOST_MB: u64 = 100;

fn main() -> anyhow::Result<()> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/claude-code.jsonl");
    let example = fs::read_to_string(example)?;
    // Fresh ids, or the reader would take each round for a repeat of the first.
    let claude = |round: usize| {
        example
            .replace("toolu_", &format!("toolu_{round}_"))
            .replace("msg_", &format!("msg_{round}_"))
            .replace("uuid\":\"", &format!("uuid\":\"{round}"))
    };
    let events = |round: usize| {
        let output = format!("{}\nKeyError: {round}", ".".repeat(2000));
        let step = json!({"kind": "tool", "tool": "shell", "input": format!("pytest t{round}.py"), "output": output, "exit_code": 1});
        format!("{step}\n").repeat(4)
    };

    let scratch = tempfile::tempdir()?;
    println!("{:<34} {:>6} {:>8} {:>8}", "transcript", "view", "MB/s", "peak MB");
    measure("Claude Code, the example repeated", scratch.path(), claude)?;
    measure("event lines, all of them loops", scratch.path(), events)
}

fn measure(name: &str, scratch: &Path, round: impl Fn(usize) -> String) -> anyhow::Result<()> {
    let transcript = scratch.join("transcript.jsonl");
    let mut file = BufWriter::new(File::create(&transcript)?);
    let (mut written, mut rounds) = (0, (0..).map(round));
    while written < SIZE {
        let text = rounds.next().context("the rounds never end")?;
        file.write_all(text.as_bytes())?;
        written += text.len();
    }
    file.flush()?;
    for (view, flag) in [("text", "--why"), ("json", "--json")] {
        let mut review = Command::new(env!("CARGO_BIN_EXE_sakshi"));
        review.arg("review").arg(&transcript).arg(flag).stdout(Stdio::null());
        review.current_dir(scratch).env_clear().env("HOME", scratch).env("SAKSHI_HOME", scratch);
        let used = review.spawn()?.wait4()?;
        let speed = written as f64 / 1e6 / (used.rusage.utime + used.rusage.stime).as_secs_f64();
        let peak = used.rusage.maxrss / 1_000_000;
        println!("{name:<34} {view:>6} {speed:>8.0} {peak:>8}");
        ensure!(used.status.success() && peak < MOST_MB, "the review failed or took {MOST_MB} MB");
    }
    Ok(())
}
