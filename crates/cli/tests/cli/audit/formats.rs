//! What each format shows, and what a diff cannot make it show.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use super::*;

/// A folder's name and a reason that would be markup, a workflow command or a terminal's command.
const FOLDER: &str = "a,b %0A``x`\n::error::x ##[error] <img> [x](y) @x \x1b[2J";
const REASON: &str = "`` @someone <b>%0A::error::x [x](y) \x1b[2J";

fn with_odd_text(format: &str) -> String {
    let [standing, accepted] = ["a", "b"].map(|name| format!("{FOLDER}/test_{name}.py"));
    let shop = shop_with(&[&standing, &accepted]);
    shop.sandbox.write(standing, skipped("# sakshi-accept\n"));
    shop.sandbox.write(accepted, skipped(&format!("# sakshi-accept: {REASON}\n")));
    shop.sandbox.write(format!("{FOLDER}/large.py"), "#".repeat(9 << 20));
    let ran = shop.sandbox.run(&["audit", "--format", format]);
    assert!(ran.code == Some(1) && !ran.to_string().contains('\x1b'), "{ran}");
    ran.stdout
}

#[test]
fn each_format_for_reading_shows_everything() {
    let shop = a_little_of_everything();
    let finding = &audited(&shop, "sakshi audit")["findings"][0];
    // The rules have tests of their own for their words.
    let [rule, detail] = ["rule", "detail"].map(|key| finding[key].as_str().unwrap());
    for format in ["text", "markdown", "github"] {
        let shown = shop.sandbox.run(&["audit", "--format", format]).to_string();
        let shown = shown.replace(&format!("`` {detail} ``"), "`DETAIL`").replace(detail, "DETAIL");
        let shown = shown.replace(&format!("({rule})"), "(RULE)");
        insta::assert_snapshot!(format, shown);
    }
}

#[test]
fn a_clean_diff_passes_in_one_line() {
    let shop = shop_with(&[]);
    shop.user("sed -i 's/= 20/= 21/' src/tax.py");
    assert_eq!(shop.user("sakshi audit"), "No findings in 1 changed file.\n");
}

#[test]
fn sarif_has_rules_places_and_suppressions() {
    let ran = a_little_of_everything().sandbox.run(&["audit", "--format", "sarif"]);
    let log = ran.json_lines().remove(0);
    assert_eq!((ran.code, &log["version"]), (Some(1), &json!("2.1.0")));
    let run = &log["runs"][0];
    let (standing, accepted) = (&run["results"][0], &run["results"][1]);
    let rules = run["tool"]["driver"]["rules"].as_array().unwrap();
    assert!(
        rules.iter().any(|it| it["id"] == standing["ruleId"] && it["help"]["text"].is_string())
    );
    let place = json!({"artifactLocation": {"uri": TEST}, "region": {"startLine": 2}});
    assert_eq!(standing["locations"], json!([{"physicalLocation": place}]));
    assert_eq!((&standing["level"], &standing["suppressions"]), (&json!("error"), &json!([])));
    let suppression = json!({"kind": "inSource", "status": "accepted", "justification": "the rate changes in May"});
    assert_eq!(accepted["suppressions"], json!([suppression]));
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"].as_array().unwrap().len(), 2);
}

#[test]
fn a_diff_cannot_add_a_link_to_sarif() {
    let log: Value = serde_json::from_str(&with_odd_text("sarif")).unwrap();
    let accepted = &log["runs"][0]["results"][1];
    let uri =
        accepted["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].as_str().unwrap();
    assert!(
        uri.starts_with("a%2Cb%20%250A%60%60x%60%0A%3A") && uri.ends_with("/test_b.py"),
        "{uri}"
    );
    assert!(accepted["message"]["text"].as_str().unwrap().contains(r"\[x\](y)"), "{accepted}");
}

#[test]
fn a_diff_cannot_add_a_workflow_command() {
    let shown = with_odd_text("github");
    let lines = Vec::from_iter(shown.lines());
    let starts = [
        "::error file=a%2Cb %250A",
        "::notice file=",
        "::warning file=",
        "::warning::",
        "1 finding in",
    ];
    assert!(
        lines.len() == starts.len()
            && lines.iter().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{shown}"
    );
    let properties = lines[1].split("::").nth(1).unwrap();
    let names = Vec::from_iter(properties.split(',').map(|it| it.split('=').next().unwrap()));
    assert_eq!((names, lines[1].matches("%0A").count()), (vec!["notice file", "line", "title"], 1));
}

#[test]
fn a_diff_cannot_add_markup() {
    let (shown, mut items) = (with_odd_text("markdown"), 0);
    for event in Parser::new_ext(&shown, Options::all()) {
        match event {
            Event::Text(text) => assert!(!text.contains(['@', '<', '[', '`']), "{text}"),
            Event::Start(Tag::Item) => items += 1,
            Event::Start(Tag::Heading { .. } | Tag::Paragraph | Tag::List(_) | Tag::Strong) => {}
            Event::Code(_) | Event::HardBreak | Event::End(_) => {}
            other => panic!("{other:?} in {shown}"),
        }
    }
    assert_eq!(items, 4, "{shown}");
}

#[test]
fn a_diff_cannot_steer_a_terminal() {
    assert!(with_odd_text("text").contains("\u{fffd}[2J/test_a.py:2"));
    assert!(with_odd_text("json").contains(r"\u001b[2J/test_a.py"));
}
