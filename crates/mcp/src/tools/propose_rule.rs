//! `propose_rule`: a rule for the user to agree to.

use std::borrow::Cow;

use sakshi_app::propose_rule::{self, Proposed};
use sakshi_rules::Rule;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::reply::{Failure, Reply};
use crate::tool::{Client, Tool};

const DESCRIPTION: &str = "Propose a rule for what the user or a rule file demands, in any language. \
    It does nothing until the user agrees. Give one of: command (banned: \"git push --force\", \
    \"make deploy*\"; with instead, or needs: a flag that makes it right), tool (names), \
    edit/create/read/commit (paths: \"gen/\", \"*.lock\"), content (text not to add), branch (with on), \
    dependency (\"*\" is any), require (commands, or tests/lint/types/format/build; with before). \
    paths and except limit it to files; unless exempts. breaks and keeps are examples that must and \
    must not match: command lines, or paths, lines or names for those kinds.";
const LISTS: &str = "command instead needs tool edit create read commit content branch dependency \
    require paths except unless breaks keeps";

#[derive(Deserialize)]
pub(super) struct ProposeRule {
    #[serde(default)]
    stands_for: String,
    #[serde(flatten)]
    rule: Map<String, Value>,
}

/// Every agent reads it in every session, so the description teaches the keys, and not each its own.
impl JsonSchema for ProposeRule {
    fn schema_name() -> Cow<'static, str> {
        "ProposeRule".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let one_of = |words: &[&str]| json!({"type": "string", "enum": words});
        let list = |items: Value| json!({"type": "array", "items": items});
        let mut properties = json!({
            "on": list(one_of(&["commit", "push", "force-push", "create", "delete"])),
            "before": list(one_of(&["stop", "commit", "push"])),
            "within": one_of(&["anywhere", "code", "comments"]),
            "effect": one_of(&["deny", "ask", "advise"]),
            "reason": {"type": "string"},
            "stands_for": {"type": "string", "description": "The user's words, or the file's line"},
        });
        LISTS.split(' ').for_each(|key| properties[key] = list(json!({"type": "string"})));
        json_schema!({
            "type": "object",
            "description": DESCRIPTION,
            "properties": properties,
            "required": ["reason", "breaks", "keeps"],
        })
    }
}

impl Tool for ProposeRule {
    type Operation = propose_rule::ProposeRule;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let rule: Rule =
            sakshi_app::parse_arguments(sakshi_app::Arguments::Json(self.rule.into()))?;
        let demand = rule.describe();
        let Proposed { ask, is_new } =
            client.call(propose_rule::ProposeRule { rule, stands_for: self.stands_for })?;
        let lead = if is_new { "Proposed" } else { "That was proposed already" };
        Ok(Reply::new(
            vec![format!("{lead}, as ask {}: {demand}", ask.id)],
            json!({"id": ask.id, "new": is_new, "rule": demand}),
            Some(ask.guidance().to_owned()),
        ))
    }
}
