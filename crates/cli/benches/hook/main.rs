//! What a hook costs as a whole process, side by side with the least that a Node hook can do and
//! with one bare SQLite transaction, which is the floor. It needs `node`.
//! `SAKSHI_BEFORE` may name an earlier build, which is then timed in the same rounds.
//! With the argument `rules`, only their cost is timed.

mod recall;
mod rules;
mod steps;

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

fn main() -> anyhow::Result<()> {
    if let [_, flag, path] = &std::env::args().collect::<Vec<_>>()[..]
        && flag == "--floor"
    {
        return bare_transaction(path.as_ref());
    }
    let scratch = tempfile::tempdir()?;
    let bench = Bench { scratch: scratch.path().to_owned() };
    fs::create_dir_all(bench.scratch.join("project/.git/objects"))?;
    fs::write(bench.scratch.join("project/.git/HEAD"), "ref: refs/heads/main\n")?;
    // Installing copies a program, and a copy starts faster than the file that the linker left.
    fs::copy(env!("CARGO_BIN_EXE_sakshi"), bench.scratch.join("sakshi"))?;
    fs::copy(std::env::current_exe()?, bench.scratch.join("floor"))?;
    let with_rules = bench.with_rules();
    if std::env::args().any(|it| it == "rules") {
        return with_rules;
    }
    bench.recalling()?;
    let beside_node = bench.side_by_side();
    bench.under_faults().and(beside_node).and(with_rules)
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
        steps::payload(&self.scratch.join("project"), number)
    }

    /// Fills a store with runs of 10,000 steps. The last to be written is the one that goes on.
    fn fill(&self, home: &str, runs: usize) -> anyhow::Result<()> {
        let mut observe = self.sakshi(home, &["observe"]).spawn()?;
        let mut events = BufWriter::new(observe.stdin.take().context("no pipe")?);
        for (run, number) in
            (0..runs).rev().flat_map(|run| (0..10_000).map(move |number| (run, number)))
        {
            let (tool, input, output, code) = steps::step(number);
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
        let mut rivals = vec![
            ("one bare SQLite transaction", bare, Costs::default()),
            ("sakshi, a new store", hook("new"), Costs::default()),
            ("sakshi, from step 10,000", hook("long"), Costs::default()),
            ("the same, a million events stored", hook("large"), Costs::default()),
        ];
        if let Some(program) = std::env::var_os("SAKSHI_BEFORE") {
            fs::copy(program, self.scratch.join("before"))?;
            for (name, home) in [
                ("before, a new store", "new"),
                ("before, from step 10,000", "long"),
                ("before, a million events stored", "large"),
            ] {
                let copy = format!("{home}-before");
                fs::create_dir(self.scratch.join(&copy))?;
                for file in ["sakshi.db", "sakshi.db-wal"] {
                    let [from, to] = [home, &copy].map(|it| self.scratch.join(it).join(file));
                    from.exists().then(|| fs::copy(from, to)).transpose()?;
                }
                let mut before = self.command(self.scratch.join("before"), &copy);
                before.args(["hook", "claude"]);
                rivals.push((name, before, Costs::default()));
            }
        }
        let mut of_node = Costs::default();
        for round in 0..ROUNDS {
            let payloads = [2 * round, 2 * round + 1].map(|it| self.payload(it).to_string());
            for (_, command, costs) in &mut rivals {
                of_node.add(&mut node, &payloads)?;
                costs.add(command, &payloads)?;
            }
        }
        for (home, before) in [("new", 0), ("long", 10_000), ("large", 10_000)] {
            let listed =
                self.sakshi(home, &["runs", "run-0", "--json"]).stdout(Stdio::piped()).output()?;
            ensure!(
                serde_json::from_slice::<Value>(&listed.stdout)?["steps"] == before + 2 * ROUNDS,
                "hooks in {home} stored nothing"
            );
        }
        let rows =
            Vec::from_iter(rivals.into_iter().map(|(name, _, costs)| (name, costs.mean_ms())));
        let (node, floor) = (of_node.mean_ms(), rows[0].1);
        println!("\n{:<36} {:>27} {:>27}", "", "after another program", "again at once");
        println!("{:<36}{}", "tool-result hook", "  CPU ms  Node / it  × floor".repeat(2));
        for (name, costs) in [("Node: read and parse", node)].into_iter().chain(rows) {
            let columns = [0, 1].map(|turn| {
                let ms = costs[turn];
                format!(" {ms:>7.2} {:>10.1} {:>8.2}", node[turn] / ms, ms / floor[turn])
            });
            println!("{name:<36}{}", columns.concat());
        }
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

/// The CPU time of a program that is run twice in a row. The second turn is the cheaper, since it
/// finds its code in the processor's caches.
#[derive(Default)]
struct Costs {
    turns: [Duration; 2],
    count: u32,
}

impl Costs {
    fn add(&mut self, command: &mut Command, payloads: &[String; 2]) -> anyhow::Result<()> {
        for (total, payload) in self.turns.iter_mut().zip(payloads) {
            *total += run(command, payload.as_bytes())?.0;
        }
        self.count += 1;
        Ok(())
    }

    fn mean_ms(&self) -> [f64; 2] {
        self.turns.map(|total| (total / self.count).as_secs_f64() * 1000.0)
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
