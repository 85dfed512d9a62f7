//! The tools of the MCP server, and the routes of the page.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::Shapes;
use super::scenario::{CLAIM, Scenario, id};
use crate::mcp::Client;
use crate::sandbox::Sandbox;
use crate::ui::Ui;

/// What a JSON schema accepts, without its prose.
fn accepted(facts: &mut BTreeSet<String>, place: &str, schema: &Value, root: &Value) {
    if let Some(target) = schema["$ref"].as_str() {
        accepted(facts, place, root.pointer(&target[1..]).unwrap(), root);
    }
    let list = |key: &str| match &schema[key] {
        Value::Array(items) => items.clone(),
        Value::Null => Vec::new(),
        one => vec![one.clone()],
    };
    facts.extend(
        list("type").iter().map(|kind| format!("{place} takes {}", kind.as_str().unwrap())),
    );
    facts.extend([list("enum"), list("const")].concat().iter().map(|it| format!("{place} = {it}")));
    for choice in [list("anyOf"), list("oneOf")].concat() {
        accepted(facts, place, &choice, root);
    }
    if let Some(properties) = schema["properties"].as_object() {
        facts.insert(format!("{place} requires: {}", json!(list("required"))));
        for (key, member) in properties {
            accepted(facts, &format!("{place}.{key}"), member, root);
        }
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            accepted(facts, &format!("{place}{step}"), &schema[key], root);
        }
    }
}

#[test]
fn the_mcp_tools_keep_their_promise() {
    let (mut shapes, scenario) = (Shapes::default(), Scenario::new());
    let mut client = Client::new(&scenario.home);
    let tools = client.request("tools/list", json!({}))["result"]["tools"].take();
    let mut uncalled = BTreeSet::new();
    for tool in tools.as_array().unwrap() {
        let (name, schema) = (tool["name"].as_str().unwrap(), &tool["inputSchema"]);
        accepted(&mut shapes.facts, &format!("{name} arguments"), schema, schema);
        shapes.facts.insert(format!("{name} only reads: {}", tool["annotations"]["readOnlyHint"]));
        uncalled.insert(name);
    }
    let prompts = client.request("prompts/list", json!({}))["result"]["prompts"].take();
    shapes
        .facts
        .extend(prompts.as_array().unwrap().iter().map(|it| format!("prompt {}", it["name"])));

    let mut call = |tool: &str, arguments: Value| {
        let data = client.data(tool, arguments);
        shapes.add(&format!("{tool} result"), &data);
        uncalled.remove(tool);
        data
    };
    call(
        "appraise",
        json!({"what": "It passes", "gate": "tongue", "outcome": "favorable", "nature": "verified"}),
    );
    call("transform", json!({"affliction": "doubt", "commitment": "Read the caller"}));
    call("reflect", json!({}));
    call("receipt", json!({}));
    let actions = json!([
        {"name": "run it again", "affinity": {"repetition": 1}},
        {"name": "start over", "command": "git reset --hard"},
        {"name": "install", "command": "npm install"},
        {"name": "read the rpc caller", "affinity": {"inquiry": 1}},
    ]);
    call("deliberate", json!({"actions": actions}));
    let asked =
        call("ask", json!({"question": "Which store?", "options": ["SQLite", "PostgreSQL"]}));
    scenario.home.run(&["answer", id(&asked), "1"]).ok();
    call("ask", json!({"id": asked["id"]}));
    let rule = json!({"command": ["make ship"], "reason": "CI ships.", "breaks": ["make ship"], "keeps": ["make"]});
    let proposed = call("propose_rule", rule);
    scenario.home.run(&["answer", id(&proposed), "no"]).ok();
    let own = call("remember", json!({"text": CLAIM.replace("instant", "quick"), "tags": ["net"]}));
    call("connect", json!({"subject": own["id"], "predicate": "uses", "object": "epoll"}));
    call(
        "revise",
        json!({"id": own["id"], "text": CLAIM.replace("instant", "fast"), "tag": ["fast"]}),
    );
    for arguments in [
        json!({"query": "rpc"}),
        json!({"id": "claim"}),
        json!({"id": "older"}),
        json!({"id": "epoll"}),
    ] {
        call("recall", arguments);
    }
    call("revise", json!({"id": own["id"], "superseded_by": "other"}));
    call("forget", json!({"id": own["id"]}));
    for record in ["nonsense", "SKIP"] {
        let tasks = call("ceremony_batch", json!({}))["memories"].take();
        let offer = |task: &Value| json!({"id": task["id"], "fingerprint": task["fingerprint"], "record": record});
        call(
            "ceremony_rewrite",
            json!({"records": Value::from_iter(tasks.as_array().unwrap().iter().map(offer))}),
        );
    }
    call("ceremony_batch", json!({}));
    assert!(uncalled.is_empty(), "call {uncalled:?} here, so that its result is promised");
    shapes.hold("mcp");
}

impl Shapes {
    #[track_caller]
    pub(super) fn fetch(&mut self, ui: &Ui, request: &str, body: &Value) -> Value {
        let response = ui.call(request, &body.to_string());
        assert_eq!(response.status, 200, "{request}: {}", response.body);
        let value = serde_json::from_str(&response.body).unwrap();
        let (route, query) = request.split_once('?').unwrap_or((request, ""));
        self.add(route, &value);
        let names = query.split('&').filter_map(|pair| Some(pair.split_once('=')?.0));
        let keys = body.as_object().into_iter().flatten().map(|(key, _)| &**key);
        self.facts.extend(names.chain(keys).map(|name| format!("{route} takes {name}")));
        value
    }

    pub(super) fn get(&mut self, ui: &Ui, path: &str) -> Value {
        self.fetch(ui, &format!("GET /api/{path}"), &Value::Null)
    }
}

/// The routes that list things, and each ask and memory in those lists.
pub(crate) fn look_at_the_page(shapes: &mut Shapes, home: &Sandbox, ui: &Ui) {
    let project = home.project().display().to_string();
    shapes.get(ui, "pulse");
    shapes.get(ui, "now?most=5");
    let inbox = shapes.get(ui, "inbox");
    for ask in ["waiting", "closed"].iter().flat_map(|shelf| inbox[shelf].as_array().unwrap()) {
        shapes.get(ui, &format!("ask?id={}", id(ask)));
    }
    for shelf in ["current", "superseded"] {
        let listed =
            shapes.get(ui, &format!("memories?project={project}&shelf={shelf}&words=&most=20"));
        for memory in listed["memories"].as_array().unwrap() {
            shapes.get(ui, &format!("memory?project={project}&id={}", id(memory)));
        }
    }
}

#[test]
fn the_routes_keep_their_promise() {
    let (mut shapes, scenario) = (Shapes::default(), Scenario::new());
    let (ui, project) = (Ui::start(&scenario.home), scenario.home.project());
    look_at_the_page(&mut shapes, &scenario.home, &ui);
    shapes.get(&ui, "run?run=s1&after=0");
    shapes.get(&ui, "run?run=s1&agent=scout");
    for record in 1..=shapes.get(&ui, "pulse")["record"].as_u64().unwrap() {
        shapes.get(&ui, &format!("record?id={record}"));
    }

    let mut post = |path: &str, body: Value| shapes.fetch(&ui, &format!("POST /api/{path}"), &body);
    post("mute", json!({"kind": "loop", "command": "make", "project": project, "muted": true}));
    let asked = scenario.ask(&["--command", "npm publish", "--run", "s1"]);
    let answered = post("answer", json!({"id": asked["id"], "text": "never", "keep": true}));
    post("revoke", json!({"id": answered["grant"]["id"]}));
    let note = json!({"project": project, "text": "Use tabs", "type": "note", "global": false, "supersedes": "other"});
    let kept = post("remember", note);
    for change in [
        json!({"text": "Use spaces"}),
        json!({"confirmed": false}),
        json!({"superseded_by": "claim"}),
    ] {
        post("revise", json!({"project": project, "id": kept["id"], "change": change}));
    }
    post("forget", json!({"project": project, "id": kept["id"]}));

    super::tree::routes(&mut shapes);
    for (path, _) in sakshi_app::OPERATIONS.iter().filter_map(|operation| operation.route) {
        let route = format!("/api/{path}");
        let is_seen = shapes.facts.iter().any(|fact| fact.contains(&format!("{route} .")));
        assert!(is_seen, "call {route} here, so that its shape is promised");
    }
    shapes.hold("routes");
}
