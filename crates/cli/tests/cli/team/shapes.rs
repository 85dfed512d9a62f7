//! The JSON of `sakshi team`, and of other commands and the page where a team adds to it.

use super::cluster::Cluster;
use super::{eventually_idle, id, member, newcomer};
use crate::promises::{Shapes, look_at_the_page};
use crate::ui::Ui;

#[test]
#[ignore = "needs PostgreSQL"]
fn the_json_of_a_team_keeps_its_promise() {
    let (mut shapes, mut cluster) = (Shapes::default(), Cluster::new().unwrap());
    let asha = newcomer(&cluster.url());
    shapes.run(&asha, "team init", &["--name", "asha"]);
    shapes.run(&asha, "team join", &[]);
    shapes.run(&asha, "team share", &[]);
    let ben = member(&cluster, "ben");
    let lesson = ben.jot("The cart rounds down");
    ben.go_round();
    ben.pose("Drop fax?", &["--run", "s1"]);
    let other = ben.pose("Use tabs?", &[]);
    ben.run(&["budget", "exclude", "nightly", "--team"]).ok();
    eventually_idle(&[&ben]);
    ben.sync();
    shapes.run(&asha, "team sync", &[]);
    shapes.run(&asha, "ask", &["--question", "Drop fax?", "--option", "Yes", "--option", "No"]);
    shapes.run(&asha, "answer", &[id(&other), "No"]);
    for command in ["team status", "runs", "budget", "memory list"] {
        shapes.run(&asha, command, &[]);
    }
    shapes.run(&asha, "inbox", &["--all"]);
    shapes.run(&ben, "inbox", &["--all"]);
    shapes.run(&asha, "memory get", &[&lesson]);
    shapes.run(&asha, "memory recall", &["cart"]);
    look_at_the_page(&mut shapes, &asha, &Ui::start(&asha));
    shapes.run(&newcomer(&cluster.url()), "restore", &[&asha.back_up(&[])]);

    eventually_idle(&[&asha, &ben]);
    cluster.kill().unwrap();
    shapes.run(&asha, "team status", &[]);
    shapes.run(&asha, "team share --stop", &[]);
    shapes.run(&asha, "team leave", &[]);
    shapes.run(&asha, "team status", &[]);
    shapes.hold("team");
}
