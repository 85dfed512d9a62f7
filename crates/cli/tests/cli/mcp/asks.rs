//! The tool `ask`.

use serde_json::{Value, json};

use super::Client;
use crate::sandbox::Sandbox;

fn question() -> Value {
    json!({"question": "Which store?", "options": ["SQLite", "PostgreSQL"]})
}

/// Sends an ask that waits, and returns its id once a later call shows that it is filed.
fn start_waiting(client: &mut Client, sandbox: &Sandbox) -> String {
    let mut arguments = question();
    arguments["wait_seconds"] = 600.into();
    client.send("waiting", "tools/call", json!({"name": "ask", "arguments": arguments}));
    client.data("reflect", json!({}));
    sandbox.run(&["inbox", "--json"]).ok().json_lines()[0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn a_waiting_ask_gets_its_answer_and_no_hook_brings_it_again() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.before(1, "ls"));
    let mut client = Client::new(&sandbox);
    let id = start_waiting(&mut client, &sandbox);
    sandbox.run(&["answer", &id, "2"]).ok();
    assert_eq!(client.receive("waiting")["result"]["structuredContent"]["answer"], "PostgreSQL");
    assert_eq!(sandbox.hook(sandbox.before(2, "ls")), "");
    assert_eq!(client.data("ask", question())["answer"], "PostgreSQL");
}

#[test]
fn an_answer_that_nobody_waited_for_comes_with_the_next_hook() {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.before(1, "ls"));
    let mut client = Client::new(&sandbox);
    let asked = client.data("ask", question());
    assert_eq!(asked["state"], "open");
    sandbox.run(&["answer", asked["id"].as_str().unwrap(), "1"]).ok();
    client.data("transform", json!({"affliction": "doubt"}));
    assert!(sandbox.hook(sandbox.before(2, "ls")).contains("SQLite"));
}

#[test]
fn the_server_ends_with_its_input_in_the_middle_of_a_wait_and_the_ask_stays() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    start_waiting(&mut client, &sandbox);
    drop(client.server.stdin.take());
    assert_eq!(client.receive("waiting")["result"]["structuredContent"]["state"], "open");
    assert!(client.server.wait().unwrap().success());
    assert_eq!(sandbox.run(&["inbox", "--json"]).ok().json_lines().len(), 1);
}

#[test]
fn the_budget_rules_and_no_ask_is_a_permission() {
    let sandbox = Sandbox::new();
    let push = |id| sandbox.hook(sandbox.before(id, "git push --force"));
    assert!(push(1).contains("deny"));
    let held = sandbox.run(&["inbox", "--json"]).ok().json_lines().remove(0);
    let mut client = Client::new(&sandbox);
    let mut with = |key: &str, value: f64| {
        client.data("ask", json!({"question": key, "options": ["a", "b"], key: value}))["state"]
            .take()
    };
    assert_eq!([with("confidence", 0.95), with("stakes", 0.95)], ["handled", "open"]);

    let twin =
        client.data("ask", json!({"question": held["question"], "options": held["options"]}));
    sandbox.run(&["answer", twin["id"].as_str().unwrap(), "1"]).ok();
    assert_eq!(client.data("ask", json!({"id": held["id"]}))["state"], "open");
    assert!(client.error("ask", json!({"id": held["id"], "answer": "1"})).contains("`answer`"));
    assert!(push(2).contains("deny"));

    let mut elsewhere = sandbox.command(&["mcp"]);
    elsewhere.current_dir(sandbox.home());
    Client::start(elsewhere).greet("test").error("ask", json!({"id": held["id"]}));
}

#[test]
#[cfg(unix)]
#[ignore = "needs PostgreSQL"]
fn a_waiting_ask_is_answered_from_another_machine() {
    let cluster = crate::team::founded("");
    let [asha, ben] = ["asha", "ben"].map(|name| crate::team::member(&cluster, name));
    asha.hook(asha.before(1, "ls"));
    let mut client = Client::new(&asha);
    assert_eq!(client.data("ask", question())["state"], "open");
    let id = start_waiting(&mut client, &ben);
    ben.run(&["answer", &id, "2"]).ok();
    assert_eq!(client.receive("waiting")["result"]["structuredContent"]["answer"], "PostgreSQL");
}
