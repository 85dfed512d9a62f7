//! What a hook costs as a whole process, side by side with the least that a Node hook can do and
//! with one bare SQLite transaction, which is the floor. It needs `node`.

mod recall;

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use rusqlite::config::DbConfig;
use serde_json::{Value, json};
use wait4::Wait4;

const ROUNDS: usize = 300;
const NODE_HOOK: &str = "JSON.parse(require('fs').readFileSync(0, 'utf8'));";
const LEAST_RATIO: f64 = 10.0;

fn main() -> anyhow::Result<()> {
    if let [_, flag, path] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--floor"
    {
        return bare_transaction(path.as_ref());
    }
    let scratch = tempfile::tempdir()?;
    let bench = Bench { scratch: scratch.path().to_owned() };
    fs::create_dir_all(bench.scratch.join("project/.git"))?;
    // Installing copies a program, and a copy starts faster than the file that the linker left.
    fs::copy(env!("CARGO_BIN_EXE_sakshi"), bench.scratch.join("sakshi"))?;
    fs::copy(std::env::current_exe()?, bench.scratch.join("floor"))?;
    bench.recalling()?;
    let beside_node = bench.side_by_side();
    bench.under_faults().and(beside_node)
}

fn bare_transaction(path: &Path) -> anyhow::Result<()> {
    let payload = std::io::read_to_string(std::io::stdin())?;
    let database = rusqlite::Connection::open(path)?;
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    database.execute_batch("PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE")?;
    database.execute("INSERT INTO events VALUES (?)", [payload])?;
    database.execute_batch("COMMIT")?;
    if fs::metadata(path.with_extension("db-wal"))?.len() > 256 << 10 {
        database.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?;
    }
    Ok(())
}

/// A working agent's steps, in turn: read, edit, a failing check, a search, a passing check.
fn step(number: usize) -> (&'static str, String, String, i32) {
    let (file, listing) =
        (format!("src/module{}.rs", number / 5 % 400), "let value = compute(input);\n".repeat(60));
    let tests = "test parser::reads ... ok\n".repeat(40);
    match number % 5 {
        0 => ("read", file, listing, 0),
        1 => ("edit", file, "updated".to_owned(), 0),
        2 => (
            "shell",
            "cargo test 2>&1".to_owned(),
            format!(
                "{tests}error[E0425]: no `x{number}`\ntest result: FAILED. 40 passed; 1 failed"
            ),
            101,
        ),
        3 => ("shell", format!("grep -n value {file} | head -60"), listing, 0),
        _ => (
            "shell",
            "cargo test 2>&1".to_owned(),
            format!("{tests}test result: ok. 41 passed; 0 failed"),
            0,
        ),
    }
}

struct Bench {
    scratch: PathBuf,
}

impl Bench {
    fn command(&self, program: impl AsRef<std::ffi::OsStr>, home: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.scratch.join("project"))
            .env_clear()
            .stdin(Stdio::piped())
            .stdout(Stdio::null());
        command.env("HOME", &self.scratch).env("SAKSHI_HOME", self.scratch.join(home));
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command
    }

    fn sakshi(&self, home: &str, args: &[&str]) -> Command {
        let mut command = self.command(self.scratch.join("sakshi"), home);
        command.args(args);
        command
    }

    fn payload(&self, number: usize) -> Value {
        let (tool, input, output, code) = step(number);
        let (name, input, response) = match tool {
            "read" => (
                "Read",
                json!({"file_path": input}),
                json!({"type": "text", "file": {"content": output}}),
            ),
            "edit" => (
                "Edit",
                json!({"file_path": input, "old_string": format!("a{number}"), "new_string": "b"}),
                json!({"filePath": input}),
            ),
            _ => ("Bash", json!({"command": input}), json!({"stdout": output, "stderr": ""})),
        };
        let mut payload = json!({"session_id": "run-0", "cwd": self.scratch.join("project"), "tool_name": name, "tool_input": input, "tool_use_id": format!("toolu_{number}")});
        if code == 0 {
            (payload["hook_event_name"], payload["tool_response"]) =
                ("PostToolUse".into(), response);
        } else {
            (payload["hook_event_name"], payload["error"]) =
                ("PostToolUseFailure".into(), format!("Exit code {code}\n{output}").into());
        }
        payload
    }

    /// Fills a store with runs of 10,000 steps. The last to be written is the one that goes on.
    fn fill(&self, home: &str, runs: usize) -> anyhow::Result<()> {
        let mut observe = self.sakshi(home, &["observe"]).spawn()?;
        let mut events = BufWriter::new(observe.stdin.take().context("no pipe")?);
        for (run, number) in
            (0..runs).rev().flat_map(|run| (0..10_000).map(move |number| (run, number)))
        {
            let (tool, input, output, code) = step(number);
            let output = &output[output.len().saturating_sub(200)..];
            let event = json!({"kind": "tool", "run": format!("run-{run}"), "project": self.scratch.join("project"), "at": jiff::Timestamp::now(),
                "tool": tool, "input": input, "old": format!("c{number}"), "new": "d", "output": output, "exit_code": code});
            writeln!(events, "{event}")?;
        }
        drop(events);
        ensure!(observe.wait()?.success(), "observe failed");
        Ok(())
    }

    fn side_by_side(&self) -> anyhow::Result<()> {
        let (script, floor) = (self.scratch.join("hook.js"), self.scratch.join("floor.db"));
        fs::write(&script, NODE_HOOK)?;
        rusqlite::Connection::open(&floor)?
            .execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE events (payload)")?;
        self.fill("long", 1)?;
        self.fill("large", 100)?;
        let (mut node, mut bare) =
            (self.command("node", "none"), self.command(self.scratch.join("floor"), "none"));
        node.arg(script);
        bare.arg("--floor").arg(floor);
        let hook = |home| self.sakshi(home, &["hook", "claude"]);
        let mut uninstalled = self.command(env!("CARGO_BIN_EXE_sakshi"), "other");
        uninstalled.args(["hook", "claude"]);
        let mut rivals = [
            ("Node: read and parse", node, Duration::ZERO),
            ("one bare SQLite transaction", bare, Duration::ZERO),
            ("sakshi, a new store", hook("new"), Duration::ZERO),
            ("sakshi, from step 10,000", hook("long"), Duration::ZERO),
            ("the same, a million events stored", hook("large"), Duration::ZERO),
            ("a new store, as the linker left it", uninstalled, Duration::ZERO),
        ];
        for round in 0..ROUNDS {
            let payload = self.payload(round).to_string();
            for (_, command, total) in &mut rivals {
                *total += run(command, payload.as_bytes())?.0;
            }
        }
        for (home, steps) in
            [("new", ROUNDS), ("long", 10_000 + ROUNDS), ("large", 10_000 + ROUNDS)]
        {
            let listed =
                self.sakshi(home, &["runs", "run-0", "--json"]).stdout(Stdio::piped()).output()?;
            ensure!(
                serde_json::from_slice::<Value>(&listed.stdout)?["steps"] == steps,
                "hooks in {home} stored nothing"
            );
        }
        let (node, floor) = (rivals[0].2, rivals[1].2);
        println!("{:<36} {:>7} {:>10} {:>8}", "tool-result hook", "CPU ms", "Node / it", "× floor");
        for (name, _, total) in &rivals {
            let each = total.as_secs_f64() * 1000.0 / ROUNDS as f64;
            println!(
                "{name:<36} {each:>7.2} {:>10.1} {:>8.2}",
                node.div_duration_f64(*total),
                total.div_duration_f64(floor)
            );
        }
        ensure!(
            rivals[2..5].iter().all(|rival| node.div_duration_f64(rival.2) >= LEAST_RATIO),
            "a hook costs more than a tenth of Node's"
        );
        Ok(())
    }

    fn under_faults(&self) -> anyhow::Result<()> {
        let usual = self.payload(2).to_string();
        let huge = |key: &str, text: String| {
            let mut payload = self.payload(2);
            *payload.pointer_mut(key)? = text.into();
            Some(payload.to_string())
        };
        let output = huge("/error", "error: x\n".repeat(5_600_000)).context("no such key")?;
        let command =
            huge("/tool_input/command", "rm a; ".repeat(8_400_000)).context("no such key")?;
        fs::create_dir_all(self.scratch.join("corrupt"))?;
        fs::write(self.scratch.join("corrupt/sakshi.db"), [7; 9000])?;
        let lock = rusqlite::Connection::open(self.scratch.join("new/sakshi.db"))?;
        lock.execute_batch("BEGIN EXCLUSIVE")?;
        println!("\n{:<36} {:>7}", "fault", "wall ms");
        for (name, home, payload) in [
            ("50 MB of output", "a", &output),
            ("a command of 50 MB", "b", &command),
            ("a corrupt store", "corrupt", &usual),
            ("a locked store", "new", &usual),
        ] {
            let (_, wall) = run(&mut self.sakshi(home, &["hook", "claude"]), payload.as_bytes())?;
            println!("{name:<36} {:>7}", wall.as_millis());
            ensure!(wall < Duration::from_secs(1), "the hook took more than a second");
        }
        Ok(())
    }
}

/// The CPU time and the wall time of one process.
fn run(command: &mut Command, payload: &[u8]) -> anyhow::Result<(Duration, Duration)> {
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    child.stdin.take().context("no pipe")?.write_all(payload)?;
    let used = child.wait4()?;
    ensure!(used.status.success(), "{command:?} failed");
    Ok((used.rusage.utime + used.rusage.stime, started.elapsed()))
}
