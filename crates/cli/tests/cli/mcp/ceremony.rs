//! The ceremony, performed through the tools.

use serde_json::{Value, json};

use super::Client;
use crate::sandbox::Sandbox;

fn batch(client: &mut Client, arguments: Value) -> Vec<Value> {
    serde_json::from_value(client.data("ceremony_batch", arguments)["memories"].take()).unwrap()
}

fn offer(client: &mut Client, task: &Value, record: Option<&str>) -> String {
    let offer = json!({"id": task["id"], "fingerprint": task["fingerprint"], "record": record});
    client.text("ceremony_rewrite", json!({"records": [offer]}))
}

#[test]
fn parts_share_the_work_and_the_report_counts_each_memory_once() {
    let sandbox = Sandbox::new();
    let mut client = Client::new(&sandbox);
    for number in 10..30 {
        client.data(
            "remember",
            json!({"text": format!("We give up on the mirror after {number} tries.")}),
        );
    }
    let older = "[DECISION] [rpc] eventfd-wake>polling|instant-return A:+0.6,0.5\n[TRIPLET] rpc uses eventfd";
    client.data("remember", json!({"text": older}));
    let mut handled = 0;
    for part in 1..=3 {
        loop {
            let tasks = batch(&mut client, json!({"part": part, "of": 3}));
            assert!(tasks.len() <= 8);
            let Some(task) = tasks.first() else { break };
            let tries = task["text"].as_str().unwrap().split(' ').nth(7).unwrap_or_default();
            let record = match tries {
                _ if task["mechanical"] == true => None,
                "10" => Some("SKIP".to_owned()),
                _ => Some(format!(
                    "[net] {tries} tries→give up G:0 A:0,0\n[TRIPLET] mirror has limit"
                )),
            };
            let told = offer(&mut client, task, record.as_deref());
            assert!(!told.contains("refused"), "{told}");
            handled += 1;
        }
        assert_eq!(
            handled == 21,
            part == 3 || client.data("ceremony_batch", json!({}))["remaining"] == 0
        );
    }
    let report = client.text("ceremony_batch", json!({}));
    let rows = "v0.3→v0.4 | 1 |\n| Converted v0.2→v0.4 | 0 |\n| Converted legacy→v0.4 | 19 |\n\
        | Already v0.4 | 0 |\n| Skipped | 1 |\n| Remaining | 0 |";
    assert!(report.ends_with(rows), "{report}");
}

#[test]
fn a_rewrite_of_a_rule_must_keep_all_that_it_holds_and_be_of_its_present_text() {
    let sandbox = Sandbox::new();
    let rule = "Never run `npm install` here. Always run the tests, up to 3 times.";
    sandbox.run(&["memory", "remember", rule, "--type", "preference"]).ok();
    let mut client = Client::new(&sandbox);
    let task = batch(&mut client, json!({})).remove(0);
    let record = |words: &str| {
        format!("[PREFERENCE] [js] !`npm install`|{words} G:0 A:0,0\n[TRIPLET] user wants checks")
    };
    for (words, reason) in [
        ("run the tests up to 30 times", "3"),
        ("check up to 3 times", "`run the test`; keep them"),
        ("run the tests up to 3 times+never ask", "`never ask`; add nothing"),
    ] {
        let told = offer(&mut client, &task, Some(&record(words)));
        assert!(
            told.split_once(": refused").is_some_and(|(_, why)| why.contains(reason)),
            "{told}"
        );
    }
    let good = record("run the tests up to 3 times");
    let told = offer(&mut client, &task, Some(&good));
    assert!(told.ends_with(": converted"), "{told}");
    assert!(offer(&mut client, &task, Some(&good)).contains("has changed since"));
    assert!(sandbox.hook(sandbox.before(1, "npm install")).contains("deny"));
}
