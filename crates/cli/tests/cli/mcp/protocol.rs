//! The server outlives whatever it is sent, and ends with its input.

use std::process::Command;

use serde_json::{Value, json};

use super::Client;
use crate::live::folder;
use crate::sandbox::{Sandbox, repository};

fn tools(client: &mut Client) -> Vec<Value> {
    serde_json::from_value(client.request("tools/list", json!({}))["result"]["tools"].take())
        .unwrap()
}

fn database(sandbox: &Sandbox) -> rusqlite::Connection {
    let connection = rusqlite::Connection::open(sandbox.sakshi_home().join("sakshi.db")).unwrap();
    connection.busy_timeout(std::time::Duration::ZERO).unwrap();
    connection
}

#[test]
#[ignore = "needs the official SDK"]
fn the_official_client_calls_every_tool() {
    let sandbox = Sandbox::new();
    let mut client = Command::new(folder("SAKSHI_MCP_PYTHON"));
    client.env_clear().arg(repository("crates/mcp/tests/sdk_client.py"));
    client.arg(env!("CARGO_BIN_EXE_sakshi")).arg(sandbox.project());
    let ran = sandbox.finish(client, "").ok();
    assert_eq!(ran.stdout.matches("called every tool").count(), 2, "{ran}");
}

#[test]
fn the_list_is_small_and_tools_that_say_they_only_read_make_no_store() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    let tools = tools(&mut client);
    let bytes = json!(tools).to_string().len();
    assert!(bytes <= 8000, "{bytes} bytes");
    let reading: Vec<_> =
        tools.iter().filter(|it| it["annotations"]["readOnlyHint"] == true).collect();
    assert_eq!(reading.len(), 5);
    for tool in reading {
        let arguments = match tool["name"].as_str().unwrap() {
            "recall" => json!({"query": "anything"}),
            "deliberate" => json!({"actions": [{"name": "wait"}]}),
            _ => json!({}),
        };
        client.data(tool["name"].as_str().unwrap(), arguments);
    }
    assert!(!sandbox.sakshi_home().exists());
}

#[test]
fn rubbish_and_unknown_methods_are_outlived_before_and_after_the_greeting() {
    let sandbox = Sandbox::new();
    let mut client = Client::start(sandbox.command(&["mcp"]));
    assert_eq!(client.request("server/discover", json!({}))["error"]["code"], -32601);
    for is_greeted in [false, true] {
        let stray = br#"{"jsonrpc":"2.0","id":9,"result":{}}"#;
        for line in
            [&b"not json"[..], b"", b"\xff\xfe\x00", b"[1]", b"{\"a\":", stray, &[b'['; 5000]]
        {
            client.write(line);
        }
        assert_eq!(client.request("no/such", json!({}))["error"]["code"], -32601);
        client = if is_greeted { client } else { client.greet("test") };
    }
    assert_eq!(client.request("tools/call", json!({"name": "answer"}))["error"]["code"], -32602);
    assert_eq!(client.data("reflect", json!({"wait_for_previous": true}))["steps"], 0);
}

#[test]
fn malformed_arguments_are_a_tool_error_that_names_the_key() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    for tool in tools(&mut client) {
        let name = tool["name"].as_str().unwrap();
        assert!(client.error(name, json!({"bogus": 1})).contains("`bogus`"));
        for shapeless in [json!([1]), json!("text"), json!(7)] {
            assert!(client.error(name, shapeless).contains("JSON object"));
        }
        for key in tool["inputSchema"]["properties"].as_object().unwrap().keys() {
            assert!(client.error(name, json!({key: [[true]]})).contains(&format!("`{key}")));
        }
    }
    let report = |key: &str, value: Value| {
        let mut report =
            json!({"what": "x", "gate": "eye", "outcome": "neutral", "nature": "assumed"});
        report[key] = value;
        report
    };
    for (tool, arguments, cause) in [
        ("appraise", report("intensity", json!(2)), "`intensity`: it is from 0 to 1"),
        ("appraise", report("nature", json!("sure")), "`nature`"),
        ("appraise", report("gate", json!("x".repeat(1 << 20))), "`gate`"),
        ("transform", json!({"affliction": "diligence"}), "restlessness"),
        ("deliberate", json!({"actions": []}), "`actions` is empty"),
        ("deliberate", json!({"actions": [{"name": "a", "affinity": {"speed": 1}}]}), "inquiry"),
        (
            "deliberate",
            json!({"actions": [{"name": "a", "affinity": {"harm": 9}}]}),
            "affinity.harm",
        ),
        ("ask", json!({"question": "Which?", "options": ["one"]}), "2 to 4"),
        (
            "ask",
            json!({"question": "Which?", "options": ["a", "b"], "wait_seconds": -1}),
            "`wait_seconds`",
        ),
        ("remember", json!({"text": " "}), "needs some text"),
        ("recall", json!({"query": "a", "limit": 0}), "`limit`"),
        ("revise", json!({"id": "none", "text": "a"}), "no memory `none`"),
    ] {
        let error = client.error(tool, arguments);
        assert!(error.contains(cause) && error.len() < 2000, "{tool}: {error}");
    }
    assert_eq!(sandbox.run(&["inbox", "--json"]).ok().stdout, "");
}

#[test]
fn a_locked_store_fails_one_call_and_an_idle_server_holds_nothing() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    client.data("remember", json!({"text": "The cart rounds down"}));
    client.data("recall", json!({"query": "cart"}));

    let other = database(&sandbox);
    let checkpoint = other.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
    assert_eq!(checkpoint, Ok(false), "a reader is in the way");
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert!(client.error("remember", json!({"text": "Tax is last"})).contains("locked"));
    assert_eq!(client.data("recall", json!({"query": "cart"}))["status"], "ok");
    drop(other);
    assert_eq!(client.data("remember", json!({"text": "Tax is last"}))["new"], true);
}

#[test]
fn a_slip_in_the_policy_stops_no_tool() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "mode = ");
    let mut client = Client::new(&sandbox);
    assert!(!tools(&mut client).is_empty());
    client.data("reflect", json!({}));
}

#[test]
fn it_answers_what_it_was_sent_in_order_and_ends_with_its_input() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["mcp"]).ok().to_string(), "");
    let hello = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let requests = [
        ("initialize", hello),
        ("tools/call", json!({"name": "remember", "arguments": {"text": "The cart rounds down"}})),
        ("tools/call", json!({"name": "recall", "arguments": {"query": "cart"}})),
    ];
    let line = |(id, (method, params))| {
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
    };
    let input = requests.into_iter().enumerate().map(line).collect::<Vec<_>>().join("\r\n");
    let ran = sandbox.feed(&["mcp"], input).ok();
    assert_eq!(ran.json_lines()[2]["result"]["structuredContent"]["status"], "ok", "{ran}");
    assert_eq!(ran.stderr, "");
}
