//! Hooks keep arriving while a large store is looked after. `SAKSHI_TEST_EVENTS` sets its size.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::payloads::{call, is_denial};
use crate::sandbox::Sandbox;

/// Far more than a job's turn takes, since other tests share the machine.
const LONGEST_WAIT: Duration = Duration::from_secs(3);
const CANARY: &str = "xylocarpous";

fn events() -> u32 {
    std::env::var("SAKSHI_TEST_EVENTS").map_or(16_000, |it| it.parse().unwrap())
}

/// Ends the other threads also when an assertion fails.
struct Flag<'a>(&'a AtomicBool);

impl Drop for Flag<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Sandbox {
    /// Copies of one event and its run.
    pub(crate) fn fill_with_events(&self) {
        self.hook(self.failure(1, "make test", &"error: no x\n".repeat(20)));
        let sql = format!(
            "CREATE TEMP TABLE n AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT {0})
                SELECT i FROM n;
            INSERT INTO runs (session, agent, project, tree, started, updated, state)
                SELECT 'old-' || i, '', project, tree, started, updated, state FROM n, runs WHERE i <= {0} / 200;
            INSERT INTO events (run, stored, step, notice, verdict, event)
                SELECT 1 + i / 200, stored, i, notice, verdict, event FROM n, (SELECT * FROM events LIMIT 1);",
            events()
        );
        self.database().execute_batch(&sql).unwrap();
    }

    /// A file with a memory for each `share` events.
    pub(crate) fn many_notes(&self, share: u32) -> String {
        let line = |it| {
            format!("{}\n", json!({"text": format!("Service {it} listens on port {}", it % 977)}))
        };
        self.write("notes.jsonl", String::from_iter((0..events() / share).map(line)));
        "notes.jsonl".to_owned()
    }

    /// Every push is held, no other call is, and the write lock is never gone for long.
    pub(crate) fn assert_guarded_during(&self, name: &str, job: impl FnOnce()) {
        let is_over = AtomicBool::new(false);
        let agent = || {
            let (mut pairs, mut slowest) = (0, Duration::ZERO);
            while pairs == 0 || !is_over.load(Ordering::Relaxed) {
                pairs += 1;
                for (id, command) in
                    ["git push --force origin main", "cargo build"].iter().enumerate()
                {
                    let (mut fields, started) = (call(2 * pairs + id, command), Instant::now());
                    fields["session_id"] = name.into();
                    let reply = self.hook(self.payload("PreToolUse", fields));
                    assert_eq!(is_denial(&reply), id == 0, "{command} during {name}: {reply}");
                    slowest = slowest.max(started.elapsed());
                }
                std::thread::sleep(Duration::from_millis(50));
            }
            (pairs, slowest)
        };
        let writer = || {
            let (database, mut longest) = (self.database(), Duration::ZERO);
            database.busy_timeout(Duration::ZERO).unwrap();
            while !is_over.load(Ordering::Relaxed) {
                let started = Instant::now();
                while database.execute_batch("BEGIN IMMEDIATE; COMMIT").is_err() {
                    std::thread::sleep(Duration::from_millis(2));
                }
                longest = longest.max(started.elapsed());
                std::thread::sleep(Duration::from_millis(20));
            }
            longest
        };
        std::thread::scope(|scope| {
            let (flag, started) = (Flag(&is_over), Instant::now());
            let (agent, writer) = (scope.spawn(agent), scope.spawn(writer));
            job();
            let took = started.elapsed();
            drop(flag);
            let ((pairs, slowest), wait) = (agent.join().unwrap(), writer.join().unwrap());
            println!(
                "{name}: {took:.1?}; {pairs} pushes held and as many calls let through; \
                slowest hook {slowest:.0?}; longest wait for the lock {wait:.0?}"
            );
            assert!(wait < LONGEST_WAIT, "{name} held the lock for {wait:?}");
        });
        let asks = self.run(&["inbox", "--json"]).ok().json_lines();
        assert!(asks.iter().any(|it| it["command"] == "git push --force origin main"));
    }

    fn count(&self, rows: &str) -> u32 {
        self.database()
            .query_row(&format!("SELECT count(*) FROM {rows}"), [], |it| it.get(0))
            .unwrap()
    }

    fn has_canary(&self) -> bool {
        let files = walkdir::WalkDir::new(self.sakshi_home()).into_iter().flatten();
        let mut contents = files.filter_map(|it| std::fs::read(it.path()).ok());
        contents.any(|it| memchr::memmem::find(&it, &CANARY.as_bytes()[..8]).is_some())
    }
}

#[test]
fn the_guard_holds_through_import_forget_and_restore() {
    let sandbox = Sandbox::new();
    let doomed = sandbox.keep(&format!("Never run `{CANARY}`."), &[]);
    sandbox.memory(&["confirm", &doomed]);
    sandbox.fill_with_events();
    // Free pages that still have the words, as an earlier release leaves them.
    let litter = format!(
        "PRAGMA secure_delete = OFF; CREATE TABLE litter AS SELECT '{CANARY}' AS word FROM events; DROP TABLE litter"
    );
    let notes = sandbox.many_notes(10);
    sandbox.assert_guarded_during("import", || drop(sandbox.memory(&["import", &notes])));
    sandbox.database().execute_batch(&litter).unwrap();
    assert!(sandbox.has_canary());
    sandbox.assert_guarded_during("forget", || drop(sandbox.memory(&["forget", &doomed])));
    assert!(!sandbox.has_canary());

    let backup = sandbox.back_up(&[]);
    sandbox.keep("Made after the backup", &[]);
    sandbox.assert_guarded_during("restore", || drop(sandbox.restore(&backup, &[])));
    assert_eq!(sandbox.count("memories"), events() / 10);
    assert!(sandbox.count("events") >= events() * 9 / 10);
    assert_eq!(sandbox.count("sqlite_schema WHERE name LIKE '%scratch%'"), 0);
    assert_eq!(sandbox.count("pragma_integrity_check WHERE integrity_check != 'ok'"), 0);
}
