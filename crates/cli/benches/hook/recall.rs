//! What recalling adds to a hook, with 100,000 memories in the project.

use std::io::{BufWriter, Write};
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, ensure};
use serde_json::{Value, json};

use crate::{Bench, ROUNDS, run};

const MEMORIES: u64 = 100_000;
const MOST_RATIO: f64 = 3.0;
const HOME: &str = "memories";
/// Each is in about a third of the memories.
const COMMON: [&str; 12] = [
    "error",
    "build",
    "test",
    "file",
    "server",
    "config",
    "module",
    "cache",
    "connection",
    "failed",
    "request",
    "database",
];

/// One in twenty is a preference about the same program, and the rest are notes.
fn memory(number: u64) -> Value {
    if number.is_multiple_of(20) {
        let text = format!(
            "[PREFERENCE] [js] `pnpm run job{number}`>`npm run job{number}`|lockfile G:0 A:+0.2,0.3"
        );
        return json!({"text": text});
    }
    let mut state = number;
    let mut word = |place: u64| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        match state >> 33 {
            drawn if place.is_multiple_of(3) => COMMON[drawn as usize % COMMON.len()].to_owned(),
            drawn => format!("term{}", drawn % (1 + (drawn >> 8) % 20_000)),
        }
    };
    let words: Vec<_> = (0..15).map(&mut word).collect();
    json!({"text": format!("note{number} {}", words.join(" "))})
}

impl Bench {
    fn remember(&self) -> anyhow::Result<()> {
        let mut import = self.sakshi(HOME, &["memory", "import", "-"]).spawn()?;
        let mut lines = BufWriter::new(import.stdin.take().context("no pipe")?);
        (0..MEMORIES).try_for_each(|number| writeln!(lines, "{}", memory(number)))?;
        drop(lines);
        ensure!(import.wait()?.success(), "the import failed");
        Ok(())
    }

    pub(crate) fn recalling(&self) -> anyhow::Result<()> {
        self.remember()?;
        let shell = |event: &str, command: &str| json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": "t"});
        let prompt = |text: &str| json!({"hook_event_name": "UserPromptSubmit", "prompt": text});
        let mut failure = shell("PostToolUseFailure", "node app.js");
        failure["error"] = "Exit code 1\nError: database connection failed in server module".into();
        let start = json!({"hook_event_name": "SessionStart", "source": "startup"});
        // Each with what its reply must hold, where there is one right answer.
        let mut cases = [
            ("a file read, which recalls nothing", self.payload(0), "", Duration::ZERO),
            ("the briefing", start.clone(), "pnpm run job", Duration::ZERO),
            (
                "a prompt with rare words",
                prompt(memory(7)["text"].as_str().unwrap_or_default()),
                "note7 ",
                Duration::ZERO,
            ),
            ("a prompt of common words", prompt(&COMMON.join(" ")), "", Duration::ZERO),
            ("an error of common words", failure, "", Duration::ZERO),
            (
                "a trap among 5,000",
                shell("PreToolUse", "npm run job99980"),
                "goes against",
                Duration::ZERO,
            ),
        ];
        for round in 0..ROUNDS {
            for (place, (name, payload, expected, total)) in cases.iter_mut().enumerate() {
                let in_session = |mut payload: Value| {
                    payload["session_id"] = format!("run-{round}-{place}").into();
                    payload["cwd"] = json!(self.scratch.join("project"));
                    payload.to_string()
                };
                let mut hook = self.sakshi(HOME, &["hook", "claude"]);
                // The others come in a run that has had its briefing.
                if *payload != start {
                    run(&mut hook, in_session(start.clone()).as_bytes())?;
                }
                let reply = self.scratch.join("reply");
                hook.stdout(Stdio::from(std::fs::File::create(&reply)?));
                *total += run(&mut hook, in_session(payload.clone()).as_bytes())?.0;
                ensure!(
                    std::fs::read_to_string(reply)?.contains(*expected),
                    "{name} recalled the wrong thing"
                );
            }
        }
        println!("\n{:<36} {:>7} {:>10}", "with 100,000 memories", "CPU ms", "× first");
        let ratio = |total: &Duration| total.div_duration_f64(cases[0].3);
        for (name, .., total) in &cases {
            println!(
                "{name:<36} {:>7.2} {:>10.2}",
                total.as_secs_f64() * 1000.0 / ROUNDS as f64,
                ratio(total)
            );
        }
        ensure!(
            cases.iter().all(|(.., total)| ratio(total) <= MOST_RATIO),
            "recalling costs more than three plain hooks"
        );
        Ok(())
    }
}
