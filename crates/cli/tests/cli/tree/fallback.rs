//! Where no snapshot can be had, the text rules hold and `doctor` says so.

use std::fs;

use super::Shop;
use crate::sandbox::eventually;

fn diagnosis(shop: &Shop, folder: &str) -> String {
    let mut doctor = shop.sandbox.command(&["doctor", "--json"]);
    doctor.current_dir(shop.sandbox.project().join(folder));
    let all = shop.sandbox.finish(doctor, "").json_lines();
    String::from_iter(
        all.iter()
            .filter(|it| it["subject"] == "Snapshots")
            .map(|it| format!("{} {}\n", it["state"], it["detail"])),
    )
}

#[track_caller]
fn assert_text_rules(shop: &Shop, cause: &str) {
    let agent = shop.agent();
    agent.fix();
    agent.run("git checkout .").held_for(&["the user's included"]);
    agent.edit("src/pricing.py", "100 - pct", "99 - pct").quiet();
    agent.stop("All tests pass.").held_for(&["was edited after"]);
    let said = diagnosis(shop, ".");
    assert!(said.contains("none are taken here") && said.contains(cause), "{said}");
}

#[test]
fn turned_off() {
    let shop = Shop::clean();
    shop.sandbox.write(shop.sandbox.sakshi_home().join("policy.toml"), "snapshots.enabled = false");
    assert_text_rules(&shop, "turned off");
    assert!(!shop.sandbox.sakshi_home().join("snapshots").exists());
}

#[test]
fn more_uncommitted_content_than_there_is_room_for() {
    let shop = Shop::clean();
    shop.sandbox
        .write(shop.sandbox.sakshi_home().join("policy.toml"), "snapshots.tree_megabytes = 1");
    shop.user("head -c 1200000 /dev/urandom > data.bin");
    assert_text_rules(&shop, "tree_megabytes");
}

#[test]
fn a_folder_of_snapshots_that_cannot_be_written() {
    let shop = Shop::clean();
    shop.sandbox.write(shop.sandbox.sakshi_home().join("snapshots"), "in the way");
    assert_text_rules(&shop, "snapshots");
}

#[test]
fn a_home_folder_is_never_read() {
    let shop = Shop::clean();
    let home = shop.sandbox.home();
    let payload =
        serde_json::json!({"session_id": "s", "hook_event_name": "SessionStart", "cwd": home});
    shop.sandbox.feed(&["hook", "claude"], payload.to_string()).ok();
    assert!(!shop.sandbox.sakshi_home().join("snapshots").exists());
    assert!(diagnosis(&shop, "..").contains("home folder"));
}

#[test]
fn damaged_snapshots_are_begun_again() {
    let shop = Shop::new();
    let agent = shop.agent();
    for file in fs::read_dir(shop.sandbox.sakshi_home().join("snapshots")).unwrap() {
        fs::write(
            file.unwrap().path(),
            "not a database, though long enough to be taken for one".repeat(99),
        )
        .unwrap();
    }
    agent.run_as("./tidy", "rm src/wip.py").lost(&["src/wip.py"]);
}

#[test]
fn a_tree_that_a_hook_gave_up_on_is_read_in_the_background() {
    let shop = Shop::new();
    let agent = shop.agent();
    let folder = shop.sandbox.sakshi_home().join("snapshots");
    let database = fs::read_dir(&folder)
        .unwrap()
        .map(|it| it.unwrap().path())
        .find(|it| it.extension().unwrap() == "db")
        .unwrap();
    // Sparse files take no room, and as long to read as any.
    shop.user("mkdir big && for n in $(seq 150); do truncate -s 8M big/$n; done");
    agent.prompt("Go on with it, please.");
    assert!(database.with_extension("paused").exists());
    eventually(|| !database.with_extension("paused").exists());
    agent.run("git checkout .").held_for(&["src/tax.py"]);
}

#[test]
fn a_large_file_is_named_and_skipped() {
    let shop = Shop::new();
    shop.user("truncate -s 9M model.bin");
    let agent = shop.agent();
    assert!(
        diagnosis(&shop, ".").contains("model.bin")
            && shop.sandbox.run(&["snapshots"]).stdout.contains("model.bin")
    );
    agent.run("rm model.bin").held_for(&["model.bin"]);
    assert!(
        agent
            .run_as("./tidy", "rm model.bin src/wip.py")
            .lost(&["src/wip.py"])
            .told
            .contains("No snapshot holds `model.bin`")
    );
    let undone = shop.sandbox.run(&["undo"]);
    assert!(
        undone.code == Some(1) && undone.stdout.contains("model.bin: it is too large"),
        "{undone}"
    );
    shop.assert_users_work();
}

#[test]
fn the_guard_knows_whose_work_it_is_while_the_store_is_down() {
    let shop = Shop::new();
    let agent = shop.agent();
    let store = rusqlite::Connection::open(shop.sandbox.sakshi_home().join("sakshi.db")).unwrap();
    store.execute_batch("BEGIN IMMEDIATE").unwrap();
    agent.run("rm .env").held_for(&[".env"]);
    agent.run_as("./tidy", "rm src/wip.py");
    drop(store);
    agent.run("true && make").lost(&["src/wip.py"]);
    assert!(shop.sandbox.run(&["inbox"]).stdout.contains("rm .env"));
}

#[test]
fn a_large_file_that_is_cut_short_is_a_loss() {
    let shop = Shop::new();
    shop.user("truncate -s 9M model.bin");
    let agent = shop.agent();
    agent.run_as("./train", "truncate -s 10M model.bin").quiet();
    shop.user("truncate -s 11M model.bin");
    let heard = agent.run_as("./tidy", "truncate -s 100 model.bin");
    assert!(heard.told.contains("`model.bin`. No snapshot holds it."), "{heard:#?}");
}
