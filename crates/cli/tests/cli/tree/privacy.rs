//! What snapshots hold stays in their own folder.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::Shop;

/// In files that no call prints or writes, so that only snapshots have seen them.
const MARKS: [&str; 3] = ["only-on-this-laptop", "ledger.reverse", "FOOD_RATE"];

/// A run that has lost the user's files, and brought them back.
fn lose_and_undo(shop: &Shop) {
    let agent = shop.agent();
    agent.run("rm .env").held_for(&[".env"]);
    agent.run_as("./tidy", "git checkout -q . && git clean -qfdx").lost(&[".env"]);
    agent.run("sakshi undo").quiet();
    agent.stop("Done.");
    shop.assert_users_work();
}

#[track_caller]
fn assert_unmarked(name: &str, bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    assert!(!MARKS.iter().any(|mark| text.contains(mark)), "{name}");
}

fn files(folder: &Path) -> Vec<std::path::PathBuf> {
    walkdir::WalkDir::new(folder)
        .into_iter()
        .map(|it| it.unwrap().into_path())
        .filter(|it| it.is_file())
        .collect()
}

#[test]
fn no_byte_of_a_snapshot_is_in_the_store_a_backup_an_export_or_a_written_page() {
    let shop = Shop::new();
    lose_and_undo(&shop);
    shop.user("mkdir ../out && cd ../out && sakshi backup all.tar.gz && tar xf all.tar.gz && rm all.tar.gz");
    let archived = files(&shop.sandbox.home().join("out"));
    assert!(archived.iter().any(|it| it.extension().is_some_and(|it| it == "db")));
    shop.user("sakshi runs session-a --events > ../out/events.jsonl && sakshi memory export > ../out/memories");
    shop.user("cd ../out && sakshi review events.jsonl --html review.html; sakshi report --html report.html; test -s review.html -a -s report.html");

    let own = shop.sandbox.sakshi_home().join("snapshots");
    let stored = files(&shop.sandbox.sakshi_home()).into_iter().filter(|it| !it.starts_with(&own));
    for file in stored.chain(files(&shop.sandbox.home().join("out"))) {
        let bytes = fs::read(&file).unwrap();
        assert_unmarked(&file.to_string_lossy(), &bytes);
        // Content is kept compressed, so a copy of the snapshots would show by its frames or its tables.
        assert!(!bytes.windows(4).any(|it| it == [0x28, 0xb5, 0x2f, 0xfd]), "{file:?}");
        assert!(!String::from_utf8_lossy(&bytes).contains("CREATE TABLE blobs"), "{file:?}");
    }
    for path in files(&own).into_iter().chain([own]) {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn an_agent_sees_no_secret_through_the_diff() {
    let shop = Shop::new();
    let agent = shop.agent();
    let token = ["ghp_", "R4nd0mR4nd0mR4nd0mR4nd0mR4nd0m123456"].concat();
    agent
        .run_as(
            "./configure",
            &format!("echo DEBUG=1 >> .env; echo 'token = \"{token}\"' >> src/tax.py"),
        )
        .quiet();
    let seen = shop.user("CLAUDECODE=1 sakshi diff");
    assert!(
        seen.contains("+token = ") && !seen.contains(&token) && !seen.contains(MARKS[0]),
        "{seen}"
    );
}

#[test]
fn deleting_a_run_or_the_snapshots_leaves_nothing_of_them() {
    let shop = Shop::new();
    lose_and_undo(&shop);
    shop.sandbox.run(&["runs", "delete", "session-a"]).ok();
    assert!(shop.json(&["snapshots"]).is_empty());
    let own = shop.sandbox.sakshi_home().join("snapshots");
    assert!(
        files(&own)
            .iter()
            .all(|it| !String::from_utf8_lossy(&fs::read(it).unwrap()).contains("session-a"))
    );
    shop.sandbox.run(&["snapshots", "delete"]).ok();
    assert!(files(&own).iter().all(|it| fs::metadata(it).unwrap().len() == 0));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_byte_of_a_snapshot_is_in_the_teams_database() {
    let (cluster, shop) = (crate::team::founded(""), Shop::new());
    shop.user("git remote add origin git@example.com:acme/shop.git");
    shop.sandbox.set_team(&cluster.url(), "timeout_seconds = 60");
    shop.sandbox.share_as("asha");
    lose_and_undo(&shop);
    shop.sandbox.run(&["team", "sync"]).ok();
    let dump = crate::team::cluster::output(&mut cluster.client("pg_dump").unwrap()).unwrap();
    assert!(dump.contains("rm .env"), "the run's question has not reached the team");
    assert_unmarked("the dump", dump.as_bytes());
    assert!(!dump.contains("28b52ffd"));
}
