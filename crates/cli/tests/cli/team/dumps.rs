//! A team's database of each schema version, as the sakshi of its day wrote it.

use std::fs;

use serde_json::json;

use super::cluster::{Cluster, output};
use super::{count, eventually_idle, found, founded, id, member};
use crate::stores::{committed, is_keeping};

fn dump_of_a_team() -> String {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    let (lesson, mistake) = (asha.jot("The cart rounds down"), asha.jot("A mistake"));
    asha.alone(&["memory", "tag", &lesson, "--add", "money"]).ok();
    asha.sync();
    asha.alone(&["memory", "update", &lesson, "The cart rounds to even"]).ok();
    asha.alone(&["memory", "forget", &mistake]).ok();
    asha.pose("Drop fax?", &[]);
    asha.run(&["answer", id(&asha.pose("Use tabs?", &[])), "No"]).ok();
    asha.run(&["budget", "exclude", "nightly", "--permanent", "--team"]).ok();
    asha.go_round();
    asha.sync();
    eventually_idle(&[&asha]);
    let dump =
        output(cluster.client("pg_dump").unwrap().args(["--no-owner", "--inserts"])).unwrap();
    // Comments and the commands of psql depend on the server's release.
    let statements = dump.lines().filter(|it| !(it.is_empty() || it.starts_with(['-', '\\'])));
    statements.map(|line| format!("{line}\n")).collect()
}

fn assert_whole(dump: &str) {
    let cluster = Cluster::new().unwrap();
    cluster.sql(dump).unwrap();
    let rows = ["memories", "asks", "answers", "runs"].map(|table| count(&cluster, table));
    assert_eq!(rows, [2, 2, 1, 1]);
    found(&cluster, "");
    let ben = member(&cluster, "ben");
    assert_eq!(ben.current_texts(), ["The cart rounds to even"]);
    let lesson = ben.memory(&["get", id(&ben.memory(&["list"]))]);
    assert_eq!([&lesson["tags"][0], &lesson["teammate"]["name"]], ["money", "asha"]);
    assert_eq!(lesson["history"][0]["text"], "The cart rounds down");
    assert!(ben.run(&["budget"]).ok().stdout.contains("nightly"));
    let waiting = ben.waiting_asks();
    assert_eq!(
        json!(Vec::from_iter(waiting.iter().map(|it| &it["question"]))),
        json!(["Drop fax?"])
    );
    ben.run(&["answer", id(&waiting[0]), "Yes"]).ok();
    eventually_idle(&[&ben]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_dump_of_every_version_opens_whole() {
    let latest =
        fs::read_dir(crate::sandbox::repository("crates/team/migrations")).unwrap().count();
    let place = |version| committed(&format!("team-{version}.sql"));
    let fresh = dump_of_a_team();
    if is_keeping() && !place(latest).exists() {
        fs::write(place(latest), &fresh).unwrap();
    }
    assert_whole(&fresh);
    (1..=latest).for_each(|version| assert_whole(&fs::read_to_string(place(version)).unwrap()));
}
