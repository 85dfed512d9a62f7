//! SARIF 2.1.0, with the properties that GitHub's code scanning requires.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sakshi_app::audit::{Accepted, AcceptedBy, Audited, Finding};
use sakshi_audit::Rule;
use serde_json::{Value, json};

use super::{HOW_TO_ACCEPT, accepted_by, all_findings, not_read};

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn sarif(audited: &Audited) -> Value {
    let rules = Vec::from_iter(Rule::ALL.iter().copied().map(rule));
    let warnings = audited.unread.iter().map(not_read).chain(audited.warnings.iter().cloned());
    let warnings =
        Vec::from_iter(warnings.map(|it| json!({"level": "warning", "message": message(&it)})));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "sakshi", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": warnings}],
            "results": Vec::from_iter(all_findings(audited).map(result)),
        }],
    })
}

fn rule(rule: Rule) -> Value {
    json!({
        "id": rule,
        "shortDescription": {"text": rule.help()},
        "fullDescription": {"text": rule.help()},
        "help": {"text": format!("{}\n\n{HOW_TO_ACCEPT}", rule.help())},
        "defaultConfiguration": {"level": "error"},
    })
}

fn result((finding, acceptance): (&Finding, Option<&Accepted>)) -> Value {
    let suppression = |Accepted { reason, by, .. }: &Accepted| {
        let kind = if *by == AcceptedBy::Comment { "inSource" } else { "external" };
        json!({"kind": kind, "status": "accepted", "justification": reason})
    };
    // Not every reader heeds a suppression, so the level and the message tell of it too.
    let (level, text) = match acceptance {
        Some(it) => ("note", format!("{}\n{}: {}", finding.detail, accepted_by(it.by), it.reason)),
        None => ("error", finding.detail.clone()),
    };
    json!({
        "ruleId": finding.rule,
        "level": level,
        "message": message(&text),
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(&finding.path, ESCAPED_IN_URI).to_string()},
            "region": {"startLine": finding.line.max(1)},
        }}],
        "suppressions": Vec::from_iter(acceptance.map(suppression)),
        "properties": {"kind": finding.kind},
    })
}

/// In a message, bare brackets would make a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")})
}
