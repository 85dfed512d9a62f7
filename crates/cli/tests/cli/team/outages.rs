//! A database that is down, hangs, or is killed in the middle of things.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;

use super::cluster::Cluster;
use super::{PUSH, count, founded, id, member, spent};
use crate::sandbox::{Sandbox, eventually};

fn is_blocked(cluster: &Cluster) -> bool {
    cluster.sql("SELECT count(*) FROM pg_locks WHERE NOT granted").unwrap() != "0"
}

#[test]
#[ignore = "needs PostgreSQL"]
fn asks_are_under_the_fallback_budget_and_catch_up_once() {
    let mut cluster = founded("[budget]\ndaily_interrupts = 3");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let shared = ben.pose("Before?", &[]);
    asha.sync();
    cluster.kill().unwrap();

    let asked = ["A?", "B?", "C?"].map(|question| asha.pose(question, &[]));
    assert_eq!(asked.each_ref().map(|it| &it["status"]), ["ESCALATED", "ESCALATED", "DENIED"]);
    assert!(asked.iter().all(|it| it["team"]["fallback"] == true));
    let inbox = asha.run(&["inbox"]).ok();
    assert!(
        inbox.stdout.contains("queued for the team") && inbox.stderr.contains("cannot be reached"),
        "{inbox}"
    );
    assert!(asha.run(&["doctor"]).stdout.contains("cannot be reached"));
    asha.alone(&["answer", id(&asked[0]), "Yes"]).ok();
    asha.alone(&["answer", id(&shared), "Too late"]).ok();
    asha.jot("Noted meanwhile");
    eventually(|| asha.background_syncs() == 0);

    cluster.start().unwrap();
    ben.run(&["answer", id(&shared), "In time"]).ok();
    for home in [&asha, &ben, &asha, &ben] {
        home.sync();
    }
    assert_eq!((count(&cluster, "asks"), spent(&cluster), count(&cluster, "memories")), (4, 3, 1));
    for home in [&asha, &ben] {
        let states = Vec::from_iter(
            home.waiting_asks().iter().map(|it| json!([it["question"], it["state"]])),
        );
        assert_eq!(states, [json!(["B?", "open"]), json!(["C?", "deferred"])]);
        let answer = |ask| {
            home.run(&["inbox", id(ask), "--json"]).ok().json_lines()[0]["answer"]["text"].take()
        };
        assert_eq!([answer(&asked[0]), answer(&shared)], ["Yes", "In time"]);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_kill_at_each_step_of_an_ask_or_a_push_loses_and_doubles_nothing() {
    let mut cluster = founded("[budget]\ndaily_interrupts = 100");
    let asha = member(&cluster, "asha");
    asha.set_team(&cluster.url(), "timeout_seconds = 60\nfallback_interrupts = 1");
    // A lock stops the sync where it writes to a table. It writes to `members` after each commit.
    let steps = [
        ("spent", true),
        ("asks", true),
        ("members", true),
        ("members", true),
        ("memories", false),
        ("members", false),
    ];
    let (mut asks, mut notes) = (0, 0);
    for (table, is_ask) in steps {
        let mut obstacle = cluster.console("team").unwrap();
        obstacle.send(&format!("BEGIN; LOCK sakshi.{table} IN EXCLUSIVE MODE")).unwrap();
        let text = format!("Number {}", asks + notes);
        let mut command = match is_ask {
            true => asha.command(&["ask", "--question", &text, "--option", "a", "--option", "b"]),
            false => asha.command(&["team", "sync"]),
        };
        *(if is_ask { &mut asks } else { &mut notes }) += 1;
        (!is_ask).then(|| asha.jot(&text));
        command.env("SAKSHI_OFF", "1").stdout(Stdio::null()).stderr(Stdio::null());
        let mut client = command.spawn().unwrap();
        eventually(|| is_blocked(&cluster));
        cluster.kill().unwrap();
        assert_eq!(client.wait().unwrap().success(), is_ask, "{table}");
        cluster.start().unwrap();
        assert_eq!(asha.sync()["started_over"], false);
        let counts =
            [count(&cluster, "asks WHERE is_open"), spent(&cluster), count(&cluster, "memories")];
        assert_eq!(counts, [asks, asks, notes], "{table}");
    }
    let ben = member(&cluster, "ben");
    assert_eq!((ben.waiting_asks().len(), ben.current_texts()), (asks, asha.current_texts()));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn kills_under_load_lose_and_double_nothing() {
    let mut cluster = founded("[budget]\ndaily_interrupts = 1000");
    let homes = ["asha", "ben", "chen"].map(|name| member(&cluster, name));
    let is_over = AtomicBool::new(false);
    let work = |home: &Sandbox| {
        let rounds = (0..).take_while(|_| !is_over.load(Ordering::Relaxed));
        let round = |number| {
            let text = format!("Number {number} of {:?}", home.home());
            home.run(&["memory", "remember", &text]).ok();
            home.pose(&text, &[]);
            home.succeed(number, &format!("ls {number}"), "");
            home.run(&["team", "sync"]);
        };
        rounds.map(round).count()
    };
    let acknowledged: usize = std::thread::scope(|scope| {
        let workers = homes.each_ref().map(|home| scope.spawn(|| work(home)));
        let killing = scope.spawn(|| {
            for _ in 0..3 {
                let before = count(&cluster, "asks");
                eventually(|| count(&cluster, "asks") > before + 3);
                cluster.kill().and_then(|()| cluster.start()).unwrap();
            }
        });
        let killed = killing.join();
        is_over.store(true, Ordering::Relaxed);
        killed.unwrap();
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    homes.iter().chain(&homes).for_each(|home| drop(home.sync()));
    let counts = [count(&cluster, "asks"), spent(&cluster), count(&cluster, "memories")];
    assert_eq!(counts, [acknowledged; 3]);
    for home in &homes {
        assert_eq!([home.current_texts().len(), home.waiting_asks().len()], [acknowledged; 2]);
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_hook_waits_for_a_server_that_stops_in_a_query_and_no_syncs_pile_up() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    let mut obstacle = cluster.console("team").unwrap();
    obstacle.send("BEGIN; LOCK sakshi.asks").unwrap();
    assert!(asha.hook(asha.before(1, PUSH)).contains("\"deny\""));
    eventually(|| is_blocked(&cluster));
    cluster.signal("STOP").unwrap();

    // The sync is still in its query after all of these, so none of them has waited for it.
    for step in 2..12 {
        asha.hook(asha.payload("Stop", json!({"last_assistant_message": format!("Step {step}")})));
        assert_eq!(asha.background_syncs(), 1);
    }
    assert!(asha.go_round().contains("failed 3 times"));
    assert_eq!(asha.background_syncs(), 1);
    cluster.signal("CONT").unwrap();
    drop(obstacle);
    eventually(|| asha.background_syncs() == 0);
    assert_eq!((count(&cluster, "asks"), spent(&cluster)), (1, 1));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_sync_ends_by_itself_whether_the_server_hangs_at_once_or_in_a_query() {
    let cluster = founded("");
    let asha = member(&cluster, "asha");
    asha.set_team(&cluster.url(), "timeout_seconds = 4");
    let mut obstacle = cluster.console("team").unwrap();
    obstacle.send("BEGIN; LOCK sakshi.asks").unwrap();
    let stop = || asha.hook(asha.payload("Stop", json!({"last_assistant_message": "Done"})));
    stop();
    eventually(|| is_blocked(&cluster));
    cluster.signal("STOP").unwrap();
    eventually(|| asha.background_syncs() == 0);

    asha.hook(asha.before(1, PUSH));
    assert_eq!(asha.background_syncs(), 1);
    eventually(|| asha.background_syncs() == 0);
    let ask = asha.alone(&["inbox", "--json"]).ok();
    assert!(ask.stderr.contains("did not answer within"), "{ask}");
    assert_eq!(
        [&ask.json_lines()[0]["state"], &ask.json_lines()[0]["team"]["fallback"]],
        [&json!("open"), &json!(true)]
    );
}
