//! A member's own store that has gone back in time.

use super::{count, eventually_idle, founded, id, member, newcomer, spent};

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restored_member_catches_up_and_doubles_nothing() {
    let cluster = founded("");
    let (asha, ben) = (member(&cluster, "asha"), member(&cluster, "ben"));
    let (mistake, asked) = (asha.jot("A mistake"), asha.pose("Before?", &[]));
    asha.sync();
    let file = asha.back_up(&[]);
    asha.jot("Hers, since");
    asha.alone(&["memory", "forget", &mistake]).ok();
    ben.jot("His, since");
    ben.run(&["answer", id(&asked), "No"]).ok();
    [&ben, &asha].iter().for_each(|home| drop(home.sync()));

    assert!(asha.restore(&file, &[])["team_left"].is_null());
    for home in [&asha, &ben] {
        home.sync();
        assert_eq!(home.current_texts(), ["Hers, since", "His, since"]);
        assert!(home.waiting_asks().is_empty());
    }
    assert_eq!((count(&cluster, "asks"), spent(&cluster)), (1, 1));
    eventually_idle(&[&asha, &ben]);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_backup_shares_nothing_again_and_makes_no_second_machine_the_same_member() {
    let cluster = founded("");
    let (asha, clone) = (member(&cluster, "asha"), newcomer(&cluster.url()));
    let file = asha.back_up(&[]);
    asha.run(&["team", "share", "--stop"]).ok();
    asha.restore(&file, &[]);
    asha.jot("Not for the team");
    asha.sync();
    assert_eq!(count(&cluster, "memories"), 0);

    assert!(clone.restore(&file, &[])["team_left"].is_string());
    assert_eq!(clone.run(&["team", "sync"]).code, Some(1));
    clone.share_as("asha");
    let select = "SELECT value ->> 'member' FROM team WHERE book = 'member'";
    let [one, other]: [String; 2] =
        [&asha, &clone].map(|it| it.database().query_row(select, [], |row| row.get(0)).unwrap());
    assert_ne!(one, other);
    eventually_idle(&[&asha, &clone]);
}
