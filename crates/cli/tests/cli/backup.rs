//! `sakshi backup` and `sakshi restore`.
#![cfg(unix)]

mod archives;
mod permissions;
mod policy;
mod under_load;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const FILE: &str = "b.tar.gz";

impl Sandbox {
    /// Returns the file's whole path.
    pub(crate) fn back_up(&self, flags: &[&str]) -> String {
        self.run(&[&["backup", FILE, "--force"], flags].concat()).ok();
        self.project().join(FILE).display().to_string()
    }

    #[track_caller]
    pub(crate) fn restore(&self, file: &str, flags: &[&str]) -> Value {
        self.run(&[&["restore", file, "--json"], flags].concat()).ok().json_lines().remove(0)
    }

    /// A path as a command has printed it.
    fn real(&self, shown: &Value) -> String {
        let root = self.home().parent().unwrap().display().to_string();
        shown.as_str().unwrap().replace("$SCRATCH", &root)
    }

    /// All that the commands show of the store.
    fn view(&self) -> String {
        let commands = ["runs --json", "runs s1 --events", "memory export", "inbox --json"];
        commands.map(|line| self.run(&Vec::from_iter(line.split(' '))).ok().stdout).concat()
    }

    fn spool(&self, prompt: &str) {
        let database = self.database();
        database.execute_batch("BEGIN IMMEDIATE").unwrap();
        self.hook(self.payload("UserPromptSubmit", json!({"prompt": prompt})));
    }
}

/// A run that is one failure short of a loop, a memory and a question.
fn used() -> Sandbox {
    let sandbox = Sandbox::new();
    (1..=2).for_each(|id| drop(sandbox.hook(sandbox.red(id))));
    sandbox.keep("The cart rounds down", &["--tags", "money"]);
    sandbox.run(&["ask", "--question", "Drop fax?", "--option", "Yes", "--option", "No"]).ok();
    sandbox
}

fn mode(path: impl AsRef<Path>) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_restore_brings_everything_back_and_can_be_undone() {
    let sandbox = used();
    let (earlier, file) = (sandbox.view(), sandbox.back_up(&[]));
    sandbox.keep("Made later", &[]);
    sandbox.hook(sandbox.before(7, "ls"));
    let later = sandbox.view();
    assert_eq!(sandbox.restore(&file, &["--dry-run"])["kept"], Value::Null);
    assert_eq!(sandbox.view(), later);

    let done = sandbox.restore(&file, &[]);
    assert_eq!(["runs", "events", "memories", "asks"].map(|key| &done[key]), [1, 2, 1, 1]);
    assert_eq!(sandbox.view(), earlier);
    assert!(sandbox.hook(sandbox.red(3)).contains("failed 3 times"));
    assert!(sandbox.run(&["memory", "recall", "cart"]).ok().stdout.contains("rounds down"));
    assert!(sandbox.run(&["doctor"]).ok().stdout.contains("what a restore replaced"));

    let kept = sandbox.real(&done["kept"]);
    assert_eq!([mode(&file), mode(&kept)], [0o600; 2]);
    sandbox.restore(&kept, &[]);
    assert_eq!(sandbox.view(), later);
    assert!(!sandbox.sakshi_home().join("staging").exists());
}

#[test]
fn a_spooled_event_comes_along_once_and_in_order() {
    let sandbox = used();
    sandbox.spool("Go on");
    let made = sandbox.run(&["backup", FILE, "--json"]).ok().json_lines().remove(0);
    assert_eq!([&made["events"], &made["spooled"]], [2, 1]);
    let (file, fresh) = (sandbox.project().join(FILE).display().to_string(), Sandbox::new());
    // Here it is in the backup and still in the spool.
    sandbox.restore(&file, &[]);
    assert_eq!(fresh.restore(&file, &[])["kept"], Value::Null);
    for home in [&sandbox, &fresh] {
        let events = home.run(&["runs", "s1", "--events"]).ok().json_lines();
        assert_eq!(Vec::from_iter(events.iter().map(|it| &it["kind"])), ["tool", "tool", "prompt"]);
    }
    assert_eq!(mode(fresh.sakshi_home().join("sakshi.db")), 0o600);
}

#[test]
fn a_backup_replaces_only_a_backup_and_only_when_told() {
    let sandbox = used();
    let notes = sandbox.write("notes.txt", "mine");
    let first = fs::read(sandbox.back_up(&[])).unwrap();
    let store = sandbox.sakshi_home().join("sakshi.db").display().to_string();
    for (args, cause) in [
        (&[FILE][..], "replace it with --force"),
        (&["notes.txt", "--force"], "is no backup"),
        (&[&store, "--force"], "is no backup"),
        (&["nowhere/b.tar.gz"], "No such file"),
        (&["nowhere/"], "there is no folder"),
        (&["-", "--json"], "no --json"),
    ] {
        let ran = sandbox.run(&[&["backup"], args].concat());
        assert!(ran.code == Some(1) && ran.stderr.contains(cause), "{ran}");
    }
    assert_eq!(fs::read(sandbox.project().join(FILE)).unwrap(), first);
    assert_eq!(fs::read_to_string(notes).unwrap(), "mine");
    assert_eq!(names(sandbox.project()), [FILE, "notes.txt"]);
    for args in [&["backup"][..], &["backup"], &["backup", "."]] {
        sandbox.run(args).ok();
    }
    assert_eq!(names(sandbox.project()).iter().filter(|it| it.starts_with("sakshi-2")).count(), 3);
    assert!(Sandbox::new().run(&["backup"]).stderr.contains("there is no store"));
}

#[test]
fn a_backup_goes_through_a_pipe() {
    let (sandbox, fresh) = (used(), Sandbox::new());
    let piped = sandbox.command(&["backup", "-"]).output().unwrap().stdout;
    fresh.feed(&["restore", "-"], piped).ok();
    assert_eq!(fresh.runs()[0]["steps"], 2);
}

#[test]
fn doctor_sends_a_damaged_store_to_restore_which_sets_it_aside() {
    let breakages: [fn(&mut Vec<u8>); 3] =
        [|bytes| bytes.fill(b'x'), |bytes| bytes[8192..].fill(7), |bytes| bytes.truncate(9000)];
    for breakage in breakages {
        let sandbox = used();
        let (before, file) = (sandbox.view(), sandbox.back_up(&[]));
        sandbox.database().execute_batch("PRAGMA wal_checkpoint(TRUNCATE)").unwrap();
        let store = sandbox.sakshi_home().join("sakshi.db");
        let mut bytes = fs::read(&store).unwrap();
        breakage(&mut bytes);
        fs::write(&store, &bytes).unwrap();
        assert!(sandbox.run(&["doctor", "--json"]).stdout.contains("`sakshi restore FILE`"));
        assert!(sandbox.run(&["backup", FILE, "--force"]).stderr.contains("corrupt"));
        sandbox.restore(&file, &["--dry-run"]);
        assert!(fs::read(&store).unwrap() == bytes);

        let aside = sandbox.real(&sandbox.restore(&file, &[])["set_aside"]);
        assert!(fs::read(Path::new(&aside).join("sakshi.db")).unwrap() == bytes);
        assert_eq!(sandbox.view(), before);
    }
}

#[test]
fn a_store_from_a_newer_release_is_neither_copied_nor_replaced() {
    let sandbox = used();
    let file = sandbox.back_up(&[]);
    sandbox.database().execute_batch("PRAGMA user_version = 999").unwrap();
    for args in [["restore", &file], ["backup", "other.tar.gz"]] {
        assert!(sandbox.run(&args).stderr.contains("from a newer sakshi"));
    }
}

#[test]
fn a_forgotten_memory_is_in_no_later_backup_and_comes_back_from_an_earlier_one_only_when_asked() {
    let sandbox = used();
    let id = sandbox.keep("The zebrafish is ill", &[]);
    let file = sandbox.back_up(&[]);
    sandbox.memory(&["forget", &id]);
    assert_eq!(sandbox.restore(&file, &[])["still_forgotten"], json!([id]));
    let done = sandbox.restore(&file, &["--with-forgotten"]);
    assert_eq!(done["unforgotten"], json!([id]));
    assert_eq!(sandbox.memory(&["get", &id])["text"], "The zebrafish is ill");
    assert_eq!(sandbox.restore(&file, &[])["unforgotten"], json!([]));
    assert!(archives::mentions(&file, "zebrafish"));
    assert!(!archives::mentions(&sandbox.real(&done["kept"]), "zebrafish"));
}
