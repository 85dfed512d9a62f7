//! A database that has gone back in time, moved, or been made anew.

use std::process::Command;

use super::cluster::{Cluster, output};
use super::{count, found, founded, id, member, spent};

/// `restore` puts back what `back_up` has kept, and the team has worked in between.
fn survives(back_up: impl Fn(&mut Cluster), restore: impl Fn(&mut Cluster)) {
    let mut cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let pass_time = |cluster: &Cluster| {
        cluster.sql(&"SELECT pg_current_xact_id();".repeat(300)).unwrap();
    };
    pass_time(&cluster);
    let mistake = asha.jot("A mistake");
    asha.jot("Before");
    let answered = asha.pose("Before?", &[]);
    asha.sync();
    ben.sync();
    back_up(&mut cluster);

    pass_time(&cluster);
    ben.jot("Between");
    ben.alone(&["memory", "forget", &mistake]).ok();
    ben.pose("Between?", &[]);
    ben.run(&["answer", id(&answered), "No"]).ok();
    ben.sync();
    asha.sync();
    super::eventually_idle(&[&asha, &ben]);
    restore(&mut cluster);

    asha.jot("After");
    assert_eq!([&asha, &ben].map(|home| home.sync()["started_over"].take()), [true, true]);
    ben.jot("Later still");
    assert_eq!([&ben, &asha].map(|home| home.sync()["started_over"].take()), [false, false]);
    for home in [&asha, &ben, &member(&cluster, "chen")] {
        assert_eq!(home.current_texts(), ["After", "Before", "Between", "Later still"]);
        assert_eq!(
            Vec::from_iter(home.waiting_asks().iter().map(|it| &it["question"])),
            ["Between?"]
        );
    }
    assert_eq!((count(&cluster, "asks"), spent(&cluster)), (2, 2));
}

fn dump(cluster: &mut Cluster) {
    output(cluster.client("pg_dump").unwrap().arg("-Fc").arg("-f").arg(cluster.path("dump")))
        .unwrap();
}

fn load_into_a_new_server(cluster: &mut Cluster) {
    cluster.kill().unwrap();
    std::fs::remove_dir_all(cluster.path("data")).unwrap();
    cluster.make().and_then(|()| cluster.start()).unwrap();
    let mut restore = cluster.client("pg_restore").unwrap();
    output(restore.args(["--create", "--dbname=postgres"]).arg(cluster.path("dump"))).unwrap();
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_old_dump_in_a_new_server() {
    survives(dump, load_into_a_new_server);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_move_by_a_dump_that_lacks_nothing() {
    survives(
        |_| {},
        |cluster| {
            dump(cluster);
            load_into_a_new_server(cluster);
        },
    );
}

#[test]
#[ignore = "needs PostgreSQL"]
fn an_old_copy_of_the_servers_files() {
    let copy = |cluster: &mut Cluster, from: &str, to: &str| {
        cluster.kill().unwrap();
        std::fs::remove_dir_all(cluster.path(to)).ok();
        output(Command::new("cp").arg("-a").arg(cluster.path(from)).arg(cluster.path(to))).unwrap();
        cluster.start().unwrap();
    };
    survives(|cluster| copy(cluster, "data", "copy"), |cluster| copy(cluster, "copy", "data"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn no_backup_at_all() {
    survives(
        |_| {},
        |cluster| {
            cluster.sql("SET client_min_messages = error; DROP SCHEMA sakshi CASCADE").unwrap();
            found(cluster, "");
        },
    );
}
