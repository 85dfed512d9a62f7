//! The tools that write memories.

use sakshi_app::memory::{self, Kept, Realm};
use sakshi_recall::{Affect, Change, Edge};
use sakshi_secrets::redact;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::recall;
use crate::reply::{Failure, Reply, code};
use crate::tool::{Client, Tool};

fn redaction(given: &str) -> Option<String> {
    (redact(given) != given).then(|| "What looked like a secret was stored as REDACTED.".to_owned())
}

/// Keep a lesson for later runs in this project.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Remember {
    /// Plain words or SSL
    #[serde(alias = "content")]
    text: String,
    /// Such as gotcha, solution or decision
    r#type: Option<String>,
    #[serde(default)]
    tags: Vec<String>,
}

impl Tool for Remember {
    type Operation = memory::Remember;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let (note, kind) = (redaction(&self.text), self.r#type.unwrap_or_default());
        let offered =
            memory::Remember { text: self.text, kind, tags: self.tags, ..Default::default() };
        let Kept { memory: kept, is_new, .. } = client.call(offered)?;
        let line = match is_new {
            true => format!("Stored as {}. It only advises until the user confirms it.", kept.id),
            false => format!("That is known already, as {}.", code(&kept.id)),
        };
        let data =
            json!({"id": kept.id, "type": kept.kind, "new": is_new, "confirmed": kept.confirmed});
        Ok(Reply::new(vec![line], data, note))
    }
}

/// Change or supersede a memory that the user has not confirmed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Revise {
    id: String,
    #[serde(alias = "content")]
    text: Option<String>,
    #[serde(default)]
    tag: Vec<String>,
    #[serde(default)]
    untag: Vec<String>,
    /// -1 to 1, with arousal
    valence: Option<f64>,
    /// 0 to 1
    arousal: Option<f64>,
    superseded_by: Option<String>,
}

impl Tool for Revise {
    type Operation = memory::Revise;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let note = self.text.as_deref().and_then(redaction);
        let mut changes = Vec::from_iter(self.text.map(Change::Text));
        changes.extend(self.untag.into_iter().map(Change::Untag));
        changes.extend(self.tag.into_iter().map(Change::Tag));
        match (self.valence, self.arousal) {
            (Some(valence), Some(arousal)) => {
                changes.push(Change::Affect(Some(Affect { valence, arousal })));
            }
            (None, None) => {}
            _ => return Err("give `valence` and `arousal` together".into()),
        }
        changes.extend(self.superseded_by.map(|it| Change::SupersededBy(Some(it))));
        if changes.is_empty() {
            return Err("give `text`, `tag`, `untag`, `valence` or `superseded_by`".into());
        }
        let revision = memory::Revise { realm: Realm::Here, id: self.id, changes, seen: None };
        let memory = client.call(revision)?.after;
        let (line, data) = recall::describe(&memory, recall::CHARS_IN_LIST);
        Ok(Reply::new(vec![format!("Revised: {line}")], data, note))
    }
}

/// Add an edge between memory ids or names.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Connect {
    subject: String,
    /// Such as uses, causes or abstracted_from
    predicate: String,
    object: String,
}

impl Tool for Connect {
    type Operation = memory::Connect<'static>;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let edge = Edge::new(&self.subject, &self.predicate, &self.object);
        let edge = client.call(memory::Connect(&Realm::Here, edge))?;
        let (line, data) = recall::describe_edge(&edge);
        Ok(Reply::new(vec![format!("Connected: {line}")], data, None))
    }
}

/// Remove for good a memory that the user has not confirmed.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Forget {
    id: String,
}

impl Tool for Forget {
    type Operation = memory::Forget;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let id = client.call(memory::Forget { realm: Realm::Here, id: self.id })?.id;
        Ok(Reply::new(vec![format!("Forgot {}.", code(&id))], json!({"forgot": id}), None))
    }
}
