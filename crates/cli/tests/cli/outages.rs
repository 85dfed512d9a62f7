//! The guard does not need the store.
#![cfg(unix)]

use std::cell::Cell;
use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::payloads::{call, is_denial, quiet};
use crate::sandbox::Sandbox;

const PUSH: &str = "git push --force origin main";
const BANNED: &str = "yarn add left-pad";
const NEVER: &str = "./bin/wipe";
const ALWAYS: &str = "git reset --hard";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Trouble {
    Busy,
    /// Not even a reader gets in.
    Taken,
    Newer,
    Corrupt,
    Emptied,
    /// No file can grow past this many blocks.
    Limited(u32),
    FullDisk,
}

/// A home with one rule of each kind, and a session whose store is in trouble.
struct Scene {
    sandbox: Sandbox,
    trouble: Cell<Option<Trouble>>,
    holder: Cell<Option<rusqlite::Connection>>,
    calls: Cell<usize>,
}

impl Scene {
    fn new(sandbox: Sandbox) -> Self {
        let policy = format!("budget.always_ask = ['make deploy*', '{NEVER}']");
        let file = sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy);
        let scene = Self { sandbox, trouble: None.into(), holder: None.into(), calls: 0.into() };
        let ban = scene.sandbox.keep("Never run `yarn`.", &[]);
        scene.sandbox.memory(&["confirm", &ban]);
        for (command, answer) in [(NEVER, "never"), (ALWAYS, "always")] {
            assert!(scene.holds(command));
            let ask = scene.inbox().remove(0);
            scene.sandbox.run(&["answer", ask["id"].as_str().unwrap(), answer]).ok();
        }
        fs::write(file, "budget.always_ask = ['make deploy*']").unwrap();
        scene
    }

    fn begin(&self, trouble: Trouble) {
        let (home, database) = (self.sandbox.sakshi_home(), self.sandbox.database());
        let sql = match trouble {
            Trouble::Busy => "BEGIN IMMEDIATE",
            Trouble::Taken => "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE",
            Trouble::Newer => "ALTER TABLE grants RENAME TO later; PRAGMA user_version = 999",
            Trouble::Limited(_) | Trouble::FullDisk => "",
            Trouble::Corrupt | Trouble::Emptied => "PRAGMA wal_checkpoint(TRUNCATE)",
        };
        database.execute_batch(sql).unwrap();
        self.holder.set(matches!(trouble, Trouble::Busy | Trouble::Taken).then_some(database));
        let file = home.join("sakshi.db");
        match trouble {
            Trouble::Corrupt => {
                fs::write(&file, [&[0; 100], &fs::read(&file).unwrap()[100..]].concat()).unwrap();
            }
            Trouble::Emptied => fs::write(file, "").unwrap(),
            Trouble::FullDisk => {
                drop(fs::write(home.join("filler"), vec![1; 4 << 20]).unwrap_err())
            }
            _ => {}
        }
        self.trouble.set(Some(trouble));
    }

    fn end(&self) {
        self.holder.take();
        match self.trouble.take() {
            Some(Trouble::Newer) => {
                let fresh = Sandbox::new();
                fresh.hook(fresh.red(1));
                let version =
                    fresh.database().pragma_query_value(None, "user_version", |it| it.get(0));
                let version: u32 = version.unwrap();
                let sql =
                    format!("ALTER TABLE later RENAME TO grants; PRAGMA user_version = {version}");
                self.sandbox.database().execute_batch(&sql).unwrap();
            }
            Some(Trouble::FullDisk) => {
                fs::remove_file(self.sandbox.sakshi_home().join("filler")).unwrap()
            }
            _ => {}
        }
    }

    fn hook(&self, payload: String) -> String {
        let Some(Trouble::Limited(blocks)) = self.trouble.get() else {
            return self.sandbox.hook(payload);
        };
        let plain = self.sandbox.command(&[]);
        let mut limited = Command::new("/bin/sh");
        limited
            .args(["-c", &format!("ulimit -f {blocks}; exec \"$0\" hook claude")])
            .arg(plain.get_program());
        limited.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        quiet(self.sandbox.finish(limited, payload))
    }

    fn call(&self, command: &str) -> String {
        self.calls.set(self.calls.get() + 1);
        self.hook(self.sandbox.before(self.calls.get(), command))
    }

    fn holds(&self, command: &str) -> bool {
        is_denial(&self.call(command))
    }

    fn say(&self, prompt: &str) -> String {
        self.hook(self.sandbox.payload("UserPromptSubmit", json!({"prompt": prompt})))
    }

    fn inbox(&self) -> Vec<Value> {
        self.sandbox.run(&["inbox", "--json"]).ok().json_lines()
    }

    fn assert_rules_hold(&self) {
        let trouble = self.trouble.get();
        for command in [BANNED, NEVER, "sakshi mute destructive"] {
            assert!(self.holds(command), "{command} with {trouble:?}");
        }
        for command in ["cargo test", ALWAYS] {
            assert!(!self.holds(command), "{command} with {trouble:?}");
        }
    }

    fn go_through(&self, trouble: Trouble, doctors_code: i32) {
        self.begin(trouble);
        let first = self.call(PUSH);
        assert!(is_denial(&first) && first.contains("`sakshi doctor` says more"), "{first}");
        let again = self.call(PUSH);
        assert!(is_denial(&again) && !again.contains("doctor"), "{again}");
        self.say("Yes, go ahead");
        assert!(!self.holds(PUSH));
        self.say("Thanks. Now look at the cart.");
        self.assert_rules_hold();
        assert!(self.holds("make deploy-eu"));

        self.end();
        let commands = Vec::from_iter(self.inbox().into_iter().map(|ask| ask["command"].clone()));
        assert_eq!(commands, ["make deploy-eu"]);
        self.assert_rules_hold();
        assert_eq!(self.sandbox.run(&["doctor"]).code, Some(doctors_code));
    }
}

#[test]
fn with_the_store_busy() {
    Scene::new(Sandbox::new()).go_through(Trouble::Busy, 0);
}

#[test]
fn with_the_store_taken() {
    Scene::new(Sandbox::new()).go_through(Trouble::Taken, 0);
}

#[test]
fn with_a_newer_store() {
    Scene::new(Sandbox::new()).go_through(Trouble::Newer, 0);
}

#[test]
fn with_a_corrupt_store() {
    Scene::new(Sandbox::new()).go_through(Trouble::Corrupt, 1);
}

#[test]
fn with_a_limit_on_the_size_of_files() {
    Scene::new(Sandbox::new()).go_through(Trouble::Limited(8), 1);
}

#[test]
#[ignore = "needs a mount namespace"]
fn with_a_full_disk() {
    const INSIDE: &str = "SAKSHI_TEST_UNSHARED";
    let succeeds = |command: &mut Command| assert!(command.status().unwrap().success());
    if std::env::var_os(INSIDE).is_none() {
        let mut again = Command::new("unshare");
        again.arg("-rm").arg(std::env::current_exe().unwrap()).env(INSIDE, "1");
        return succeeds(again.args(["--ignored", "--exact", "outages::with_a_full_disk"]));
    }
    let sandbox = Sandbox::new();
    let home = sandbox.sakshi_home();
    fs::create_dir(&home).unwrap();
    succeeds(Command::new("mount").args(["-t", "tmpfs", "-o", "size=2m", "none"]).arg(&home));
    let scene = Scene::new(sandbox);
    scene.go_through(Trouble::FullDisk, 1);
    succeeds(Command::new("umount").arg(&home));
}

#[test]
fn where_nothing_can_be_written_the_rules_hold_and_the_loss_is_known() {
    let scene = Scene::new(Sandbox::new());
    scene.begin(Trouble::Limited(0));
    let reply = scene.call(PUSH);
    assert!(
        is_denial(&reply) && reply.contains("run it yourself") && reply.contains("is lost"),
        "{reply}"
    );
    scene.assert_rules_hold();
    scene.end();
    scene.sandbox.assert_doctor_says("events were lost", 1);
}

#[test]
fn an_emptied_store_gets_its_rules_back() {
    let scene = Scene::new(Sandbox::new());
    scene.begin(Trouble::Emptied);
    assert!([scene.call("ls"), scene.call("pwd")].concat().contains("gone or empty"));
    scene.assert_rules_hold();
    assert_eq!(scene.sandbox.recalled("yarn", &[]).len(), 1);
    scene.sandbox.assert_doctor_says("gone or empty", 1);
}

#[test]
fn what_was_allowed_before_stays_allowed_and_once_stays_once() {
    let scene = Scene::new(Sandbox::new());
    scene.say("Please run git clean -fd in this repository.");
    assert!(scene.holds(PUSH));
    scene.sandbox.run(&["answer", scene.inbox()[0]["id"].as_str().unwrap(), "1"]).ok();
    scene.begin(Trouble::Busy);
    assert!(!scene.holds("git clean -fd") && !scene.holds(PUSH));
    let mut done = call(scene.calls.get(), PUSH);
    done["tool_response"] = json!({"stdout": "", "stderr": ""});
    scene.hook(scene.sandbox.payload("PostToolUse", done));
    assert!(scene.holds(PUSH));
}

#[test]
fn the_rules_outside_the_store_follow_a_revocation_a_forgetting_and_a_restore() {
    let scene = Scene::new(Sandbox::new());
    let backup = scene.sandbox.back_up(&[]);
    for grant in scene.sandbox.run(&["grants", "--json"]).json_lines() {
        scene.sandbox.run(&["grants", "revoke", grant["id"].as_str().unwrap()]).ok();
    }
    scene.sandbox.memory(&["forget", &scene.sandbox.recalled("yarn", &[])[0]]);
    scene.begin(Trouble::Newer);
    assert_eq!([BANNED, NEVER, ALWAYS].map(|it| scene.holds(it)), [false, false, true]);
    scene.end();
    scene.inbox();
    scene.sandbox.restore(&backup, &[]);
    scene.begin(Trouble::Newer);
    assert!(scene.holds(NEVER));
}

#[test]
fn observe_is_as_safe() {
    for trouble in [Trouble::Busy, Trouble::Newer, Trouble::Corrupt] {
        let scene = Scene::new(Sandbox::new());
        scene.begin(trouble);
        let line = |it| format!("{}\n", json!({"kind": "call", "tool": "shell", "input": it}));
        let ran =
            scene.sandbox.feed(&["observe"], [PUSH, BANNED, NEVER, "ls"].map(line).concat()).ok();
        let actions = Vec::from_iter(ran.json_lines().into_iter().map(|it| it["action"].clone()));
        assert_eq!(actions, ["ask", "deny", "deny", "proceed"], "{ran}");
        assert!(ran.stderr.contains("the event was spooled"), "{ran}");
        scene.end();
        assert_eq!(scene.inbox()[0]["command"], PUSH);
    }
}
