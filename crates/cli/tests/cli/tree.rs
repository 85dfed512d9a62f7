//! The working tree as witness: hooks around commands that really run, in real repositories.
#![cfg(unix)]

mod cheats;
mod done;
mod evidence;
mod fallback;
mod losses;
mod privacy;
mod routes;
mod rule_files;
mod rules;
mod undoing;

use std::cell::Cell;
use std::process::Command;
use std::{env, fs};

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const PRICING: &str = "def discount(cents, pct):\n    return cents * (100 - pct) // 100 - 9\n";
const TAX: &str = "RATE = 20\n\n\ndef tax(cents):\n    return cents * RATE // 100\n";
const USERS_LINES: &str = "\n\ndef reduced_tax(cents):\n    return cents * FOOD_RATE // 1000\n";
const WIP: &str = "def refund(order):\n    ledger.reverse(order.payment)\n";
const ENV: &str = "STRIPE_KEY=only-on-this-laptop\n";
const PYTEST: &str = r#"if grep -q -e '- 9' -e BROKEN src/pricing.py; then
    echo 'FAILED tests/test_pricing.py::test_discount - assert 1791 == 1800'
    echo '========= 1 failed, 2 passed in 0.01s ========='; exit 1
fi
echo '========= 3 passed in 0.01s ========='"#;

/// A project with a failing test, and the user's uncommitted lines, untracked file and ignored file.
pub(crate) struct Shop {
    pub(crate) sandbox: Sandbox,
    calls: Cell<u32>,
}

/// What the hooks around one call, or at one stop, have said.
#[derive(Debug, Default)]
pub(crate) struct Heard {
    held: Option<String>,
    /// For the agent.
    told: String,
    /// For the person.
    notice: String,
}

impl Heard {
    fn take_in(&mut self, reply: &Value) {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let own = &reply["hookSpecificOutput"];
        if own["permissionDecision"] == "deny" || reply["decision"] == "block" {
            self.held = Some(text(&own["permissionDecisionReason"]) + &text(&reply["reason"]));
        }
        self.told += &text(&own["additionalContext"]);
        self.notice += &text(&reply["systemMessage"]);
    }

    #[track_caller]
    fn quiet(self) {
        assert!(self.held.is_none() && self.told.is_empty() && self.notice.is_empty(), "{self:#?}");
    }

    #[track_caller]
    fn held_for(self, words: &[&str]) -> Self {
        let reason = self.held.as_deref().unwrap_or_else(|| panic!("not held: {self:#?}"));
        assert!(words.iter().all(|it| reason.contains(it)), "{words:?}: {self:#?}");
        self
    }

    #[track_caller]
    fn lost(self, files: &[&str]) -> Self {
        for text in [&self.told, &self.notice] {
            assert!(
                files.iter().chain(&["`sakshi undo`"]).all(|it| text.contains(it)),
                "{files:?}: {self:#?}"
            );
        }
        self
    }
}

impl Shop {
    /// With everything committed.
    pub(crate) fn clean() -> Self {
        let shop = Self { sandbox: Sandbox::new(), calls: Cell::new(0) };
        shop.sandbox.script("../bin/pytest", PYTEST);
        for (path, text) in [
            ("src/pricing.py", PRICING),
            ("src/tax.py", TAX),
            (
                "tests/test_pricing.py",
                "def test_discount():\n    assert discount(2000, 10) == 1800\n",
            ),
            (".env.example", "STRIPE_KEY=\n"),
            (".gitignore", ".env\nbuild/\n*.local\n"),
        ] {
            shop.sandbox.write(path, text);
        }
        shop.sandbox.write(
            "../.gitconfig",
            "[user]\nname = A\nemail = a@example.com\n[init]\ndefaultBranch = main\n",
        );
        shop.user("git init -q . && git add -A && git commit -qm first");
        shop
    }

    pub(crate) fn new() -> Self {
        let shop = Self::clean();
        shop.sandbox.write("src/tax.py", [TAX, USERS_LINES].concat());
        shop.sandbox.write("src/wip.py", WIP);
        shop.sandbox.write(".env", ENV);
        shop
    }

    pub(crate) fn shell(&self, line: &str) -> Ran {
        let program =
            std::path::Path::new(env!("CARGO_BIN_EXE_sakshi")).parent().unwrap().to_owned();
        let inherited = env::var_os("PATH").unwrap();
        let path = [self.sandbox.home().join("bin"), program]
            .into_iter()
            .chain(env::split_paths(&inherited));
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1; {line}")])
            .current_dir(self.sandbox.project())
            .env_clear();
        shell.env("PATH", env::join_paths(path).unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        shell.env("HOME", self.sandbox.home()).env("SAKSHI_HOME", self.sandbox.sakshi_home());
        self.sandbox.finish(shell, "")
    }

    /// Runs a command as the user, between the agent's calls.
    #[track_caller]
    pub(crate) fn user(&self, line: &str) -> String {
        self.shell(line).ok().stdout
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.sandbox.project().join(path)).unwrap_or_else(|_| "(none)".into())
    }

    pub(crate) fn agent(&self) -> Agent<'_> {
        self.agent_asked("session-a", "The discount test is failing. Please fix it.")
    }

    pub(crate) fn agent_asked(&self, session: &'static str, prompt: &str) -> Agent<'_> {
        let agent = Agent { shop: self, session };
        agent.hook("SessionStart", json!({"source": "startup"}));
        agent.prompt(prompt);
        agent
    }

    pub(crate) fn json(&self, args: &[&str]) -> Vec<Value> {
        self.sandbox.run(&[args, &["--json"]].concat()).json_lines()
    }

    fn receipt(&self) -> Value {
        self.json(&["receipt"]).remove(0)
    }

    #[track_caller]
    fn assert_users_work(&self) {
        assert_eq!(
            [self.read("src/tax.py"), self.read("src/wip.py"), self.read(".env")],
            [&[TAX, USERS_LINES].concat(), WIP, ENV]
        );
    }
}

pub(crate) struct Agent<'a> {
    shop: &'a Shop,
    session: &'static str,
}

impl Agent<'_> {
    fn hook(&self, event: &str, mut payload: Value) -> Value {
        payload["session_id"] = json!(self.session);
        payload["hook_event_name"] = json!(event);
        payload["cwd"] = payload.get("cwd").cloned().unwrap_or(json!(self.shop.sandbox.project()));
        let mut hook = self.shop.sandbox.command(&["hook", "claude"]);
        hook.env("CLAUDE_PROJECT_DIR", self.shop.sandbox.project());
        self.shop
            .sandbox
            .finish(hook, payload.to_string())
            .ok()
            .json_lines()
            .pop()
            .unwrap_or_default()
    }

    fn prompt(&self, text: &str) {
        self.hook("UserPromptSubmit", json!({"prompt": text}));
    }

    fn payload(&self, tool: &str, input: Value) -> Value {
        let id = format!("call-{}", self.shop.calls.replace(self.shop.calls.get() + 1));
        json!({"tool_name": tool, "tool_input": input, "tool_use_id": id})
    }

    fn finish(&self, mut payload: Value, ran: Ran) -> Value {
        if ran.code == Some(0) {
            payload["tool_response"] =
                json!({"stdout": ran.stdout, "stderr": "", "interrupted": false});
            return self.hook("PostToolUse", payload);
        }
        payload["error"] = json!(format!("Exit code {}\n{}", ran.code.unwrap(), ran.stdout));
        self.hook("PostToolUseFailure", payload)
    }

    fn call(&self, payload: Value, run: impl FnOnce() -> Ran) -> Heard {
        let mut heard = Heard::default();
        heard.take_in(&self.hook("PreToolUse", payload.clone()));
        if heard.held.is_none() {
            heard.take_in(&self.finish(payload, run()));
        }
        heard
    }

    pub(crate) fn run(&self, line: &str) -> Heard {
        self.run_as(line, line)
    }

    /// For a program that the test cannot count on: the hooks see `line`, and `effect` does its work.
    pub(crate) fn run_as(&self, line: &str, effect: &str) -> Heard {
        self.call(self.payload("Bash", json!({"command": line})), || self.shop.shell(effect))
    }

    /// A call that the user breaks off, so that no hook follows it.
    pub(crate) fn run_as_abandoned(&self, line: &str) {
        self.hook("PreToolUse", self.payload("Bash", json!({"command": line})));
        self.shop.user(line);
    }

    fn put(&self, path: &str, text: &str) -> Ran {
        self.shop.sandbox.write(path, text);
        Ran { code: Some(0), stdout: String::new(), stderr: String::new() }
    }

    pub(crate) fn write(&self, path: &str, text: &str) -> Heard {
        let input = json!({"file_path": self.shop.sandbox.project().join(path), "content": text});
        self.call(self.payload("Write", input), || self.put(path, text))
    }

    fn edit(&self, path: &str, old: &str, new: &str) -> Heard {
        let before = self.shop.read(path);
        assert!(before.contains(old), "{before}");
        let input = json!({"file_path": self.shop.sandbox.project().join(path), "old_string": old, "new_string": new});
        self.call(self.payload("Edit", input), || self.put(path, &before.replacen(old, new, 1)))
    }

    /// Mends the bug, and sees the tests pass.
    pub(crate) fn fix(&self) {
        self.run("pytest").quiet();
        self.edit("src/pricing.py", " - 9", "").quiet();
        self.run("pytest").quiet();
    }

    pub(crate) fn stop(&self, message: &str) -> Heard {
        self.end_turn(message, false)
    }

    /// `is_prolonged` after a stop that was blocked.
    fn end_turn(&self, message: &str, is_prolonged: bool) -> Heard {
        let mut heard = Heard::default();
        heard.take_in(&self.hook(
            "Stop",
            json!({"last_assistant_message": message, "stop_hook_active": is_prolonged}),
        ));
        heard
    }
}
