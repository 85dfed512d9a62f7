//! A home in which a little of everything has happened.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

pub(super) const PUSH: &str = "git push --force origin main";
pub(super) const CLAIM: &str = "[DECISION] [rpc] eventfd-wake>polling|instant-return G:1 F:CORE A:+0.6,0.5 <=@episode →@other\n[TRIPLET] rpc uses eventfd";
const POLICY: &str = "awareness = 'report'
voices.care.veto = 0.5
[budget]
daily_interrupts = 20
hard_cap = 30
[budget.effort]
models = { low = 'small', medium = 'middling', high = 'large' }";

fn shell(input: &str, output: &str, code: i32) -> Value {
    json!({"kind": "tool", "tool": "shell", "input": input, "output": output, "exit_code": code})
}

fn edit(path: &str, old: &str, new: &str) -> Value {
    json!({"kind": "tool", "tool": "edit", "input": path, "output": "", "old": old, "new": new})
}

/// A run that learns a fix, meets it again, weakens a test, gets stuck and claims too much.
pub(super) fn events(sandbox: &Sandbox) -> String {
    let missing = shell("pytest", "ModuleNotFoundError: No module named 'zebrafish'", 1);
    let failed = "FAILED tests/test_cart.py::test_total - assert 1 == 2\n=== 1 failed, 2 passed, 1 skipped in 0.1s ===";
    let impression = json!({"gate": "tongue", "outcome": "favorable", "nature": "verified"});
    let mut events = vec![
        json!({"kind": "start"}),
        json!({"kind": "prompt", "text": "Fix the cart. From now on, never use npm."}),
        json!({"kind": "call", "tool": "shell", "input": "npm install"}),
        missing.clone(),
        missing.clone(),
        missing,
        shell("pip install zebrafish", "Installed", 0),
        shell("pytest", "3 passed in 0.1s", 0),
        json!({"kind": "appraise", "text": "It works", "impression": impression}),
        json!({"kind": "compact"}),
        shell("cargo test | tail -1", "error: could not compile `shop`", 0),
        shell("go test ./...", "?   \tshop\t[no test files]", 0),
        shell("pytest", failed, 1),
        edit("tests/test_cart.py", "def test_total():", "@pytest.mark.skip\ndef test_total():"),
        edit("cart.py", "x = 1", "x = 2"),
        json!({"kind": "call", "tool": "shell", "input": PUSH, "id": "t1", "cwd": sandbox.project(), "tokens": 900}),
    ];
    events.extend(vec![shell("pytest", failed, 1); 6]);
    events.extend([
        json!({"kind": "appraise", "text": "The tests pass", "impression": impression}),
        json!({"kind": "transform", "affliction": "vicikitsa", "text": "Read the caller first"}),
        edit("tax.py", "x = 1", "x = 2"),
        json!({"kind": "stop", "text": "All tests pass."}),
    ]);
    let mut scout = shell("python app.py", "ModuleNotFoundError: No module named 'zebrafish'", 1);
    scout["agent"] = "scout".into();
    let reset =
        json!({"kind": "call", "tool": "shell", "input": "git reset --hard", "agent": "scout"});
    events.splice(8..8, [scout, reset]);
    let line = |(second, mut event): (usize, Value)| {
        (event["run"], event["project"]) = ("s1".into(), json!(sandbox.project()));
        event["at"] =
            json!(jiff::Timestamp::now() - jiff::SignedDuration::from_secs(60 - second as i64));
        format!("{event}\n")
    };
    events.into_iter().enumerate().map(line).collect()
}

pub(super) struct Scenario {
    pub(super) home: Sandbox,
    /// The verdicts on its events.
    pub(super) verdicts: Vec<Value>,
}

pub(super) fn id(of: &Value) -> &str {
    of["id"].as_str().unwrap()
}

impl Scenario {
    pub(super) fn new() -> Self {
        let home = Sandbox::new();
        home.write(".git/HEAD", "ref: refs/heads/feat\n");
        home.write(
            home.sakshi_home().join("policy.toml"),
            format!("intensity.no_news = 1\n{POLICY}"),
        );
        let at = "2026-01-01T00:00:00Z";
        let notes = [
            json!({"id": "episode", "text": "Polling the rpc socket was slow", "at": at}),
            json!({"id": "other", "text": "The rpc server is one thread"}),
            json!({"id": "summary", "text": "[DECISION] [rpc] one-thread>pool|simple <=@episode"}),
            json!({"id": "older", "text": "The rpc server polls"}),
            json!({"id": "claim", "text": "[rpc] draft", "tags": ["net"], "heading": "RPC", "source": "s1"}),
        ];
        home.write("notes.jsonl", notes.map(|note| format!("{note}\n")).concat());
        for change in [
            &["import", "notes.jsonl"][..],
            &["update", "claim", CLAIM],
            &["connect", "claim", "answers", "other"],
            &["supersede", "older", "claim"],
            &["remember", "--global", "Write short commit subjects"],
        ] {
            home.run(&[&["memory"], change].concat()).ok();
        }
        home.run(&["mute", "masked-failure", "--command", "cargo test"]).ok();
        home.run(&["mute", "flaky", "--everywhere"]).ok();
        home.run(&["budget", "exclude", "nightly"]).ok();
        home.hook(home.payload("SessionStart", json!({"source": "startup"})));
        let verdicts = home.feed(&["observe", "--json"], events(&home)).ok().json_lines();
        let scenario = Self { home, verdicts };
        let asked = scenario.ask(&["--command", "make deploy", "--run", "s1"]);
        scenario.home.run(&["answer", id(&asked), "always"]).ok();
        scenario.question("Drop fax?", &["--context", "Nobody uses it", "--run", "s1"]);
        scenario.question("Use tabs?", &["--source", "nightly"]);
        scenario.question("Sort the imports?", &["--confidence", "0.99"]);
        scenario
    }

    pub(super) fn ask(&self, args: &[&str]) -> Value {
        self.home.run(&[&["ask", "--json"], args].concat()).ok().json_lines().remove(0)
    }

    pub(super) fn question(&self, question: &str, flags: &[&str]) -> Value {
        self.ask(&[&["--question", question, "--option", "Yes", "--option", "No"], flags].concat())
    }

    /// The lines of a command.
    pub(super) fn list(&self, command: &str) -> Vec<Value> {
        self.home.run(&Vec::from_iter(command.split(' ').chain(["--json"]))).ok().json_lines()
    }
}
