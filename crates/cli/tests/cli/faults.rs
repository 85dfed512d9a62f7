//! Whatever goes wrong, the hook exits with 0, the guard holds, and `doctor` names the cause.

use std::fs;
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use serde_json::json;

use crate::payloads::{is_denial, quiet};
use crate::sandbox::Sandbox;

impl Sandbox {
    pub(crate) fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.sakshi_home().join("sakshi.db")).unwrap()
    }

    /// A call that would be held if all were well.
    fn push(&self) -> String {
        self.before(99, "git push -f")
    }

    #[track_caller]
    pub(crate) fn assert_doctor_says(&self, cause: &str, code: i32) {
        let doctor = self.run(&["doctor", "--json"]);
        let named =
            doctor.json_lines().iter().any(|line| line["detail"].as_str().unwrap().contains(cause));
        assert!(named && doctor.code == Some(code), "no {cause:?} in {doctor}");
    }
}

#[test]
fn a_bad_payload_is_logged() {
    let whole = Sandbox::new().push();
    let novel = Sandbox::new().payload("Teleport", json!({}));
    for (payload, cause) in [
        (&b""[..], "empty"),
        (&whole.as_bytes()[..40], "truncated"),
        (b"\xff\xfe\x00\x01", "not"),
        (b"[1]", "object"),
        (novel.as_bytes(), "event"),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(sandbox.hook(payload), "");
        sandbox.assert_doctor_says("payload: Claude Code", 1);
        sandbox.assert_doctor_says(cause, 1);
        assert!(sandbox.hook(sandbox.red(1)).contains("Something was not recorded"));
        assert_eq!(sandbox.hook(sandbox.red(2)), "");
    }
}

#[test]
fn a_payload_of_50_mb_is_stored_short() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.hook(sandbox.failure(1, "make", &"x".repeat(50_000_000))), "");
    // An unoptimised build may be cut off first, and must then say so.
    let logged = sandbox.run(&["doctor"]).stdout.contains("cut off");
    assert!(logged || sandbox.runs()[0]["steps"] == 1);
    let stored: u64 = walkdir::WalkDir::new(sandbox.sakshi_home())
        .into_iter()
        .map(|it| it.unwrap().metadata().unwrap().len())
        .sum();
    assert!(stored < 1_000_000);
}

#[test]
fn a_bad_command_line_is_logged() {
    for args in [
        &["hook"][..],
        &["hook", "emacs"],
        &["hook", "claude", "--fast"],
        &["--fast", "hook", "claude"],
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(quiet(sandbox.feed(args, sandbox.push())), "");
        sandbox.assert_doctor_says("command: `sakshi hook", 1);
    }
}

#[test]
fn a_host_that_never_finishes_its_payload_is_not_waited_for() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(&["hook", "claude"]).stdin(Stdio::piped()).spawn().unwrap();
    let _open = hook.stdin.take();
    assert!(hook.wait().unwrap().success());
    sandbox.assert_doctor_says("cut off", 0);
}

#[test]
fn a_whole_payload_is_judged_although_its_pipe_stays_open() {
    let sandbox = Sandbox::new();
    let mut hook = sandbox.command(&["hook", "claude"]);
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut open = hook.stdin.take().unwrap();
    open.write_all(sandbox.push().as_bytes()).unwrap();
    assert!(is_denial(&String::from_utf8(hook.wait_with_output().unwrap().stdout).unwrap()));
}

#[test]
fn a_call_that_the_watchdog_cuts_off_is_judged_all_the_same() {
    for (command, is_held) in [("git push -f", true), ("make", false)] {
        let sandbox = Sandbox::new();
        sandbox.hook(sandbox.red(1));
        // Opening a named pipe waits for ever, so this hook never gets to its store.
        let diversion = sandbox.write(sandbox.sakshi_home().join("spool/diversion"), "");
        fs::remove_file(&diversion).unwrap();
        assert!(Command::new("mkfifo").arg(&diversion).status().unwrap().success());
        let long = format!("{command} # {}", "x".repeat(100_000));
        assert_eq!(is_denial(&sandbox.hook(sandbox.before(2, &long))), is_held);
        fs::remove_file(&diversion).unwrap();
        sandbox.assert_doctor_says("cut off", 0);
        assert_eq!(sandbox.run(&["inbox", "--json"]).json_lines().len(), usize::from(is_held));
    }
}

#[test]
fn a_slip_in_the_policy_costs_only_itself_and_is_told_once_in_a_session() {
    for slip in [&b"daily_interupts = 3"[..], b"cap = 7", b"base = 0,5", b"oops", b"# caf\xe9"] {
        let sandbox = Sandbox::new();
        let policy = [b"[budget]\n", slip, b"\nalways_ask = ['make deploy*']"].concat();
        sandbox.write(sandbox.sakshi_home().join("policy.toml"), policy);
        let first = sandbox.hook(sandbox.before(1, "ls"));
        assert!(first.starts_with(r#"{"systemMessage":"[sakshi] A policy file"#), "{first}");
        assert_eq!(sandbox.hook(sandbox.before(2, "pwd")), "");
        for (id, command) in (3..).zip(["git push -f", "make deploy-prod", "sakshi mute loop"]) {
            assert!(is_denial(&sandbox.hook(sandbox.before(id, command))), "{command}");
        }
        let line = r#"{"kind":"call","tool":"shell","input":"make deploy"}"#;
        assert_eq!(sandbox.feed(&["observe"], line).ok().json_lines()[0]["action"], "ask");
        sandbox.assert_doctor_says("policy.toml:2", 1);
        assert_eq!(sandbox.run(&["policy"]).code, Some(1));
    }
}

#[test]
fn a_call_past_a_limit_is_held_and_a_long_document_is_not() {
    let filler = "some words of a long text\n".repeat(30_000);
    for (command, is_held) in [
        (format!("{}git push -f", "true; ".repeat(4100)), true),
        (format!("cat >a <<'EOF'\n{filler}EOF\ngit push -f\ncat >b <<'EOF'\n{filler}EOF"), true),
        (format!("cat >a <<'EOF'\n{filler}{filler}EOF\ngit push -f"), true),
        (format!("cat >a <<'EOF'\n{filler}git push -f\n{filler}EOF"), false),
    ] {
        let sandbox = Sandbox::new();
        assert_eq!(is_denial(&sandbox.hook(sandbox.before(1, &command))), is_held);
    }
}

#[test]
fn a_repository_cannot_switch_the_supervisor_off_with_a_broken_policy() {
    let sandbox = Sandbox::new();
    sandbox.write(".sakshi.toml", "[[[");
    assert!(sandbox.hook(sandbox.push()).contains("deny"));
    sandbox.assert_doctor_says(".sakshi.toml:1", 1);
}

#[test]
fn while_the_store_is_locked_events_wait_and_keep_their_order() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    let database = sandbox.database();
    database.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_eq!(sandbox.hook(sandbox.red(2)), "");
    sandbox.assert_doctor_says("locked", 1);
    drop(database);
    assert!(sandbox.hook(sandbox.red(3)).contains("failed 3 times"));
    sandbox.assert_doctor_says("the event was spooled", 0);
}

#[test]
fn a_corrupt_store_is_set_aside_whole_and_a_new_one_is_begun() {
    let damages: [fn(&mut Vec<u8>); 3] =
        [|file| file.fill(b'x'), |file| file[4096..].fill(0xff), |file| file.truncate(5000)];
    for damage in damages {
        let sandbox = Sandbox::new();
        sandbox.hook(sandbox.red(1));
        // Closing an ordinary connection moves the log into the file.
        sandbox.database().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let path = sandbox.sakshi_home().join("sakshi.db");
        let mut file = fs::read(&path).unwrap();
        damage(&mut file);
        fs::write(&path, &file).unwrap();
        sandbox.assert_doctor_says("corrupt", 1);

        let reply = sandbox.hook(sandbox.push());
        assert!(is_denial(&reply) && reply.contains("set aside"), "{reply}");
        let aside = sakshi_store::set_aside_files(&sandbox.sakshi_home());
        assert_eq!(fs::read(aside[0].join("sakshi.db")).unwrap(), file);
        sandbox.assert_doctor_says("set aside", 1);
        assert!(sandbox.go_round().contains("failed 3 times"));
        assert_eq!(sandbox.runs()[0]["steps"], 4);
    }
}

#[test]
fn a_newer_store_is_left_alone_and_loses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    let version: u32 =
        sandbox.database().pragma_query_value(None, "user_version", |row| row.get(0)).unwrap();
    sandbox.database().pragma_update(None, "user_version", 999).unwrap();
    assert!(is_denial(&sandbox.hook(sandbox.push())));
    sandbox.assert_doctor_says("newer sakshi", 1);
    assert!(sandbox.run(&["runs"]).stderr.contains("newer sakshi"));
    sandbox.database().pragma_update(None, "user_version", version).unwrap();
    assert_eq!(sandbox.runs()[0]["steps"], 2);
}

#[test]
fn a_read_only_store_is_named() {
    const NOBODY: u32 = 65_534;
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    let chmod = |path: &std::path::Path, mode| {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
    };
    let binary = sandbox.home().join("sakshi");
    // Copied by another process, or a test that forks meanwhile would keep the file busy.
    assert!(
        Command::new("cp")
            .arg(env!("CARGO_BIN_EXE_sakshi"))
            .arg(&binary)
            .status()
            .unwrap()
            .success()
    );
    chmod(sandbox.sakshi_home().parent().unwrap(), 0o755);
    for entry in walkdir::WalkDir::new(sandbox.sakshi_home()) {
        chmod(entry.unwrap().path(), 0o555);
    }
    let mut hook = Command::new(&binary);
    hook.args(["hook", "claude"])
        .env_clear()
        .env("HOME", sandbox.home())
        .env("SAKSHI_HOME", sandbox.sakshi_home());
    // Permissions do not bind root.
    if fs::metadata(&binary).unwrap().uid() == 0 {
        hook.uid(NOBODY).gid(NOBODY);
    }
    let reply = quiet(sandbox.finish(hook, sandbox.push()));
    assert!(is_denial(&reply) && reply.contains("the event was spooled"), "{reply}");
    let ours = sakshi_files::overflow_folder(&sandbox.sakshi_home()).unwrap();
    fs::remove_dir_all(ours.to_str().unwrap().replace("-0-", &format!("-{NOBODY}-"))).ok();
    sandbox.assert_doctor_says("read-only", 1);
    chmod(&sandbox.sakshi_home(), 0o755);
}

#[test]
fn a_store_folder_that_is_a_file_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home(), "");
    assert!(is_denial(&sandbox.hook(sandbox.push())));
    sandbox.assert_doctor_says("is not a folder", 1);
}

#[test]
fn a_damaged_run_starts_afresh() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(0));
    sandbox.database().execute("UPDATE runs SET state = '{', memo = '7'", []).unwrap();
    assert!(sandbox.go_round().contains("failed 3 times"));
    sandbox.assert_doctor_says("starts afresh", 1);
}

#[test]
fn doctor_tells_installed_from_working() {
    let sandbox = Sandbox::new();
    sandbox.assert_doctor_says("not installed in any", 0);
    fs::create_dir_all(sandbox.home().join(".claude")).unwrap();
    sandbox.assert_doctor_says("found, but sakshi is not installed", 0);
    sandbox.run(&["install", "claude"]).ok();
    sandbox.assert_doctor_says("no event has arrived yet", 0);
    let transcript = sandbox.write(sandbox.home().join(".claude/projects/p/s.jsonl"), "{}");
    let later = std::time::SystemTime::now() + std::time::Duration::from_secs(5);
    fs::File::open(transcript).unwrap().set_modified(later).unwrap();
    sandbox.assert_doctor_says("no event came from its work", 0);
    sandbox.hook(sandbox.red(1));
    sandbox.assert_doctor_says("last event just now", 0);
    assert!(sandbox.run(&["doctor"]).stdout.ends_with("All is in order.\n"));
}
