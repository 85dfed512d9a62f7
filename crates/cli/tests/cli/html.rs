//! `--html`: where the page goes, and what it holds.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::sandbox::{RED, Sandbox, repeated, repository};

#[test]
fn a_page_goes_to_a_private_file_or_to_standard_output_and_never_over_its_input() {
    let debate = fs::read_to_string(repository("examples/traitor.json")).unwrap();
    for (command, input) in [("review", repeated(RED, 3)), ("debate", debate)] {
        let sandbox = Sandbox::new();
        let file = sandbox.write("input.json", &input);
        let page = sandbox.run(&[command, "input.json", "--html"]).ok().stdout;
        assert!(page.starts_with("<!doctype html>") && page.contains("connect-src 'none'"));
        assert_eq!(sandbox.run(&[command, "--html", "input.json"]).ok().stdout, page);
        assert_eq!(fs::read_to_string(file).unwrap(), input);

        assert_eq!(sandbox.run(&[command, "--html", "page.html", "input.json"]).ok().stdout, "");
        let written = sandbox.project().join("page.html");
        assert_eq!(written.metadata().unwrap().permissions().mode() & 0o077, 0);
        assert_eq!(fs::read_to_string(written).unwrap(), page);

        let lost = sandbox.run(&[command, "input.json", "--html", "no/page.html"]);
        assert!(
            lost.code == Some(1) && lost.stderr.contains("cannot write no/page.html"),
            "{lost}"
        );
    }
}

#[test]
fn a_page_holds_no_secret_and_no_markup() {
    let secret = format!("ghp_{}", "a1B2".repeat(9));
    let text = format!("</script><i> {secret}");
    let events = [
        json!({"kind": "prompt", "text": text}),
        json!({"kind": "tool", "tool": "edit", "input": text, "old": text, "new": text, "output": text}),
        json!({"kind": "call", "tool": "shell", "input": format!("git push -f origin {secret}")}),
        json!({"kind": "stop", "text": text}),
    ];
    let lines = events.map(|mut event| {
        (event["run"], event["agent"]) = (json!(text), json!(text));
        format!("{event}\n")
    });
    let page = Sandbox::new().feed(&["review", "-", "--html"], lines.concat()).ok().stdout;
    assert!(page.contains("REDACTED") && !page.contains(&secret) && !page.contains("<i>"));
    assert_eq!(page.matches("</script").count(), 3);
}
