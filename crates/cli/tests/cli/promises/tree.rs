//! The commands and routes of the working tree, in a run that has done a little of everything to it.

use serde_json::json;

use super::Shapes;
use crate::tree::Shop;
use crate::ui::Ui;

/// The shop, and the id of its first snapshot. An undo to that meets a conflict and a large file.
fn scenario() -> (Shop, String) {
    let shop = Shop::new();
    shop.user("truncate -s 9M model.bin kept.bin");
    let agent = shop.agent();
    let first = shop.json(&["snapshots"])[0]["id"].as_str().unwrap().to_owned();
    agent.fix();
    agent.run("rm .env");
    agent.run_as("./tidy", "rm src/wip.py model.bin; echo A=1 >> .env; echo 'X = 1' > x.py");
    shop.user("echo 'X = 2' > x.py");
    agent.run_as_abandoned("echo 'Y = 1' > y.py");
    agent.stop("Done.");
    (shop, first)
}

pub(super) fn commands(shapes: &mut Shapes) {
    let (shop, first) = scenario();
    for command in ["snapshots", "diff", "receipt"] {
        shapes.run(&shop.sandbox, command, &[]);
    }
    shapes.run(&shop.sandbox, "undo", &["--to", &first]);
    shapes.run(&shop.sandbox, "undo", &[]);
    shapes.run(&shop.sandbox, "snapshots delete", &[]);
}

pub(super) fn routes(shapes: &mut Shapes) {
    let (shop, first) = scenario();
    let ui = Ui::start(&shop.sandbox);
    for path in ["snapshots?run=session-a&limit=9", "diff?run=session-a"] {
        shapes.get(&ui, path);
    }
    shapes.fetch(&ui, "POST /api/undo", &json!({"run": "session-a", "to": first, "dry_run": true}));
    shapes.fetch(&ui, "POST /api/undo", &json!({"run": "session-a"}));
}
