//! A store of each schema version, as the sakshi of its day wrote it. `tests/stores/README.md` says
//! how one is made.
#![cfg(unix)]

mod filling;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sakshi_appraisal::Seed;
use sakshi_engine::Run;
use sakshi_evidence::TreeState;
use sakshi_model::Verdict;
use sakshi_store::Store;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, repository};
use filling::{PUSH, SHOP};

/// The first version that a release has written.
const FIRST_RELEASED: u32 = 5;
/// Keys of stored state that are dropped on purpose when it is read.
const RETIRED: &[&str] = &["learned", "mendings", "wanted"];
/// The stores grow older, and must not be pruned for it.
const FOR_EVER: &str = "[store]\nevent_days = 36500\nrun_days = 36500\n";

pub(crate) fn committed(name: &str) -> PathBuf {
    repository("crates/cli/tests/stores").join(name)
}

/// Whether a missing store is to be written.
pub(crate) fn is_keeping() -> bool {
    std::env::var_os("SAKSHI_KEEP_STORE").is_some()
}

fn version_of(sandbox: &Sandbox) -> u32 {
    sandbox.database().query_row("PRAGMA user_version", [], |row| row.get(0)).unwrap()
}

fn latest() -> u32 {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.red(1));
    version_of(&sandbox)
}

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    entries.filter(|it| it.file_type().is_file()).map(|it| it.into_path()).collect()
}

fn copy(from: &Path, to: &Path) {
    for file in files(from) {
        let copy = to.join(file.strip_prefix(from).unwrap());
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::write(copy, fs::read(file).unwrap()).unwrap();
    }
}

fn bare_home() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), FOR_EVER);
    sandbox
}

fn home_with(store: &Path) -> Sandbox {
    let advice = "crates/cli/tests/stores/README.md says how to make it";
    assert!(store.is_dir(), "this schema version has no store in {}; {advice}", store.display());
    let sandbox = bare_home();
    copy(store, &sandbox.sakshi_home());
    sandbox
}

impl Sandbox {
    /// These keys of each line that a command prints, in sorted order.
    #[track_caller]
    fn pick(&self, command: &str, keys: &str) -> Value {
        let args = Vec::from_iter(command.split(' ').chain(["--json"]));
        let pick = |line: Value| {
            Value::from_iter(keys.split(' ').map(|key| json!(line.pointer(&format!("/{key}")))))
        };
        let mut rows = Vec::from_iter(self.run(&args).ok().json_lines().into_iter().map(pick));
        rows.sort_by_key(Value::to_string);
        rows.into()
    }
}

fn assert_runs(home: &Sandbox) {
    let mut runs = home.pick("runs", "run agent project host steps failures last_check goal");
    runs.as_array_mut().unwrap().retain(|run| run[2] == SHOP);
    assert_eq!(
        runs,
        json!([
            ["done", null, SHOP, "claude", 7, 3, "pass", "Fix the import"],
            ["going", "scout", SHOP, "claude", 1, 0, null, null],
            ["going", null, SHOP, "claude", 5, 2, "fail", "Fix the cart. Do not force push."],
        ])
    );
    let events = home.run(&["runs", "done", "--events"]).ok().json_lines();
    let spooled = events.last().unwrap();
    assert_eq!([&spooled["input"], &spooled["output"]], ["cat NOTES", "Ünïcode 漢字"]);
    let why = home.run(&["why", "--run", "done", "--step", "3"]).ok().stdout;
    assert!(why.contains("`pytest` has failed 3 times") && why.contains("loop"), "{why}");
    assert!(why.contains("let-be"), "{why}");
    let receipt = home.run(&["receipt", "going"]).stdout;
    assert!(receipt.contains("cart.c") && receipt.contains("make test"), "{receipt}");
    assert_eq!(
        home.pick("mute", "kind command project"),
        json!([["churn", "npm run", null], ["flaky", null, "/"]])
    );
}

fn assert_memories(home: &Sandbox) {
    let get = |id: &str| home.memory(&["get", id, "--realm", SHOP]);
    let rounding = get("rounding");
    assert_eq!(rounding["text"], "The cart rounds to even");
    assert_eq!(rounding["history"][0]["text"], "The cart rounds down");
    assert_eq!(rounding["tags"], json!(["money", "cart"]));
    assert_eq!(rounding["affect"], json!({"valence": -0.5, "arousal": 0.25}));
    assert_eq!(
        [&rounding["confirmed"], &get("older")["superseded_by"]],
        [&json!(true), &json!("rounding")]
    );
    let said = |args: &[&str]| home.run(&[&["memory", "--realm", SHOP], args].concat()).ok().stdout;
    assert!(said(&["query", "--object", "decimal"]).contains("rounding"));
    assert!(said(&["recall", "rounds"]).contains("to even"));
    assert!(said(&["recall", "zebrafish"]).contains("pip install zebrafish"));
    assert!(home.run(&["memory", "list"]).ok().stdout.contains("Write short commit subjects"));
    home.feed(&["memory", "import", "-", "--format", "jsonl", "--realm", SHOP], filling::MISTAKE)
        .ok();
    assert!(!said(&["list", "--all"]).contains("A mistake"));
}

fn assert_asks(home: &Sandbox) {
    assert_eq!(
        home.pick("grants", "effect command project"),
        json!([["always", PUSH, SHOP], ["answer", null, "/"], ["never", "npm publish", "/"]])
    );
    assert_eq!(home.pick("inbox", "question options"), json!([["Drop fax?", ["Yes", "No"]]]));
    let closed = home.pick("inbox --all", "question answer/text");
    assert!(closed.as_array().unwrap().contains(&json!(["Use tabs?", "No"])), "{closed}");
    assert_eq!(home.pick("budget", "exclusions/0/source"), json!([["nightly"]]));
    let spent = "SELECT sum(number) FROM ledger WHERE book LIKE 'spent %' AND key = 'root'";
    assert_eq!(home.database().query_row(spent, [], |row| row.get(0)), Ok(4));
    let request = filling::in_shop("later", "PermissionRequest", crate::payloads::call(1, PUSH));
    assert!(home.hook(request).contains(r#""behavior":"allow""#));
}

fn assert_outbox(home: &Sandbox) {
    let pager = "[notify]\ncommand = ['/bin/sh', '-c', '/bin/cat >> \"$HOME/letters\"']";
    home.write(home.sakshi_home().join("policy.toml"), format!("{FOR_EVER}{pager}"));
    home.run(&["flush"]).ok();
    assert!(fs::read_to_string(home.home().join("letters")).unwrap().contains("Drop fax?"));
}

fn assert_team(home: &Sandbox) {
    let store = Store::open(&home.sakshi_home(), Duration::from_secs(5)).unwrap();
    assert_eq!(store.membership().unwrap(), Some(filling::membership()));
    let share = store.shares().unwrap().remove(0);
    assert_eq!([&share.project, &share.key], [SHOP, "example.com/acme/shop"]);
    assert!(store.unsent_memories(&share, "", 99).unwrap().contains(&"rounding".to_owned()));
}

/// All that `filling` has put in, and a third failure that follows the two before the upgrade.
fn assert_whole(home: &Sandbox) {
    assert_runs(home);
    let reply = home.hook(filling::red("going", 20, "make test", "error: no x"));
    assert!(reply.contains("`make test` has failed 3 times"), "{reply}");
    assert_memories(home);
    assert_asks(home);
    let doctor = home.run(&["doctor", "--json"]).stdout;
    assert!(!doctor.contains("unreadable") && !doctor.contains("rejected"), "{doctor}");
    assert_outbox(home);
}

#[test]
fn the_store_of_every_version_opens_whole_and_its_run_carries_on() {
    let latest = latest();
    for version in FIRST_RELEASED..=latest {
        let home = home_with(&committed(&version.to_string()));
        assert_eq!(version_of(&home), version);
        assert_whole(&home);
        assert_team(&home);
        assert_eq!(version_of(&home), latest);
    }
}

#[test]
fn a_new_store_has_the_schema_of_the_latest_sample() {
    let schema = |home: &Sandbox| -> Vec<String> {
        let database = home.database();
        let select = "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name";
        let mut select = database.prepare(select).unwrap();
        select.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    let new = Sandbox::new();
    new.hook(new.red(1));
    assert_eq!(schema(&new), schema(&home_with(&committed(&latest().to_string()))));
}

#[test]
fn a_store_from_before_the_first_release_is_refused_and_left_alone() {
    let home = home_with(&committed(&FIRST_RELEASED.to_string()));
    home.database().execute_batch("PRAGMA user_version = 4").unwrap();
    let refusal = home.run(&["runs"]).stderr;
    assert!(refusal.contains("from an unreleased sakshi: its format is 4"), "{refusal}");
    assert!(home.run(&["doctor", "--json"]).stdout.contains("Move the files sakshi.db* away"));
    let push = filling::in_shop("new", "PreToolUse", crate::payloads::call(1, "git push -f"));
    assert!(home.hook(push).contains(r#""deny""#));
    assert_eq!(version_of(&home), 4);
}

#[test]
fn a_backup_of_each_version_is_restored_whole() {
    for version in FIRST_RELEASED..=latest() {
        let (old, new) = (home_with(&committed(&version.to_string())), bare_home());
        assert_eq!(new.restore(&old.back_up(&[]), &["--with-grants"])["schema"], version);
        assert_eq!(version_of(&old), version);
        assert_whole(&new);
    }
}

#[test]
fn so_does_the_backup_that_the_first_release_made() {
    let home = bare_home();
    home.restore(committed("backup-1.tar.gz").to_str().unwrap(), &["--with-grants"]);
    assert_whole(&home);
}

#[test]
fn so_does_one_that_is_made_now() {
    let made = tempfile::tempdir().unwrap();
    let version = filling::fill(made.path());
    let place = committed(&version.to_string());
    if is_keeping() && !place.exists() {
        copy(made.path(), &place);
    }
    assert_whole(&home_with(made.path()));
}

#[test]
fn none_holds_a_path_of_the_machine_that_made_it() {
    for file in files(&committed("")).iter().filter(|it| it.extension() != Some("gz".as_ref())) {
        let text = String::from_utf8_lossy(&fs::read(file).unwrap()).into_owned();
        for start in ["/tmp", "/home/", "/Users/", "/root", "/var/"] {
            assert!(!text.contains(start), "{} has {start}", file.display());
        }
    }
}

/// The places at which `read` lacks what `stored` has.
fn losses(stored: &Value, read: &Value, at: &str) -> Vec<String> {
    match stored {
        Value::Object(members) => (members.iter().filter(|(key, _)| !RETIRED.contains(&&***key)))
            .flat_map(|(key, member)| losses(member, &read[key], &format!("{at}/{key}")))
            .collect(),
        Value::Array(items) => (items.iter().enumerate())
            .flat_map(|(index, item)| losses(item, &read[index], &format!("{at}/{index}")))
            .collect(),
        _ => Vec::from_iter((stored != read).then(|| at.to_owned())),
    }
}

fn assert_column<T: Serialize + DeserializeOwned>(home: &Sandbox, select: &str) {
    let database = home.database();
    let mut rows = database.prepare(select).unwrap();
    let rows: Vec<String> =
        rows.query_map([], |it| it.get(0)).unwrap().map(Result::unwrap).collect();
    assert!(!rows.is_empty(), "{select}");
    for json in rows {
        let advice = "give a new field #[serde(default)], a renamed one #[serde(alias)], and \
            list a removed one in RETIRED";
        let read = serde_json::from_str::<T>(&json);
        let read = read.unwrap_or_else(|error| panic!("{select}: {error}; {advice}"));
        let read = serde_json::from_str(&serde_json::to_string(&read).unwrap()).unwrap();
        let lost = losses(&serde_json::from_str(&json).unwrap(), &read, "");
        assert!(lost.is_empty(), "{select} loses {lost:?}; {advice}");
    }
}

#[test]
fn state_that_a_release_has_written_is_read_to_the_last_value() {
    for version in FIRST_RELEASED..=latest() {
        let home = home_with(&committed(&version.to_string()));
        assert_column::<Run>(&home, "SELECT state FROM runs");
        assert_column::<sakshi_hosts::hook::HookSession>(
            &home,
            "SELECT memo FROM runs WHERE agent = ''",
        );
        assert_column::<TreeState>(&home, "SELECT state FROM trees");
        assert_column::<Seed>(&home, "SELECT seed FROM seeds");
        assert_column::<Verdict>(&home, "SELECT verdict FROM events");
        assert_column::<sakshi_model::event::Event>(&home, "SELECT event FROM events");
        assert_column::<sakshi_recall::Memory>(&home, "SELECT memory FROM memories");
    }
}

#[test]
fn a_part_of_a_state_that_cannot_be_read_costs_only_that_part() {
    let sandbox = Sandbox::new();
    (1..=2).for_each(|id| drop(sandbox.hook(sandbox.red(id))));
    let change =
        "UPDATE runs SET state = json_set(json_remove(state, '$.scope'), '$.pace.tokens', 'many');
        UPDATE events SET verdict = json_set(verdict, '$.findings', json('[\"a-later-kind\"]'))";
    sandbox.database().execute_batch(change).unwrap();
    sandbox.run(&["status"]).ok();
    assert_eq!(sandbox.run(&["runs", "s1", "--events"]).ok().json_lines().len(), 2);
    assert!(sandbox.hook(sandbox.red(3)).contains("failed 3 times"));
    assert!(sandbox.run(&["doctor", "--json"]).stdout.contains("`/pace/tokens` in a run's state"));
}

#[test]
fn every_version_of_a_teams_database_has_a_dump() {
    for version in 1..=files(&repository("crates/team/migrations")).len() {
        assert!(committed(&format!("team-{version}.sql")).is_file(), "see tests/stores/README.md");
    }
}
