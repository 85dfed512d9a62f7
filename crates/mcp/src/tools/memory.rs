//! The tools that write memories, all through the store's way in for agents.

use sakshi_store::memory::{Affect, Author, Change, Edge, Memory, Remembered};
use sakshi_supervisor::{Policy, redact};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{bare, recall};
use crate::Failure;
use crate::call::Call;
use crate::reply::{Reply, code};
use crate::tool::{Effect, Tool};

fn redaction(given: &str) -> Option<String> {
    (redact(given) != given).then(|| "What looked like a secret was stored as REDACTED.".to_owned())
}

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
    const NAME: &str = "remember";
    const EFFECT: Effect = Effect::Adds;

    fn description(_: &Policy) -> String {
        "Keep a lesson for later runs in this project.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let mut memory = Memory::new(&self.text, Author::Agent, call.now);
        (memory.kind, memory.tags) = (self.r#type.unwrap_or_default(), self.tags);
        let outcome = call.write(|store| {
            memory.source = Some(call.caller(Some(store))?.session);
            store.scribe(&call.project, call.now).remember(memory)
        })?;
        let kept = outcome.kept()?;
        let is_new = matches!(outcome, Remembered::Stored(_));
        let line = match is_new {
            true => format!("Stored as {}. It only advises until the user confirms it.", kept.id),
            false => format!("That is known already, as {}.", code(&kept.id)),
        };
        let data =
            json!({"id": kept.id, "type": kept.kind, "new": is_new, "confirmed": kept.confirmed});
        Ok(Reply::new(vec![line], data, redaction(&self.text)))
    }
}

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
    const NAME: &str = "revise";
    const EFFECT: Effect = Effect::Replaces;

    fn description(_: &Policy) -> String {
        "Change or supersede a memory that the user has not confirmed.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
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
        changes.extend(self.superseded_by.map(|it| Change::SupersededBy(Some(bare(&it).into()))));
        if changes.is_empty() {
            return Err("give `text`, `tag`, `untag`, `valence` or `superseded_by`".into());
        }
        let memory = call
            .write(|store| store.scribe(&call.project, call.now).revise(bare(&self.id), changes))?;
        let (line, data) = recall::tell(&memory, recall::GLIMPSE);
        Ok(Reply::new(vec![format!("Revised: {line}")], data, note))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Connect {
    subject: String,
    /// Such as uses, causes or abstracted_from
    predicate: String,
    object: String,
}

impl Tool for Connect {
    const NAME: &str = "connect";
    /// The predicate `supersedes` takes its object out of recall.
    const EFFECT: Effect = Effect::Replaces;

    fn description(_: &Policy) -> String {
        "Add an edge between memory ids or names.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let edge = Edge::new(&self.subject, &self.predicate, &self.object);
        let edge = call.write(|store| store.scribe(&call.project, call.now).connect(edge))?;
        let (line, data) = recall::tell_edge(&edge);
        Ok(Reply::new(vec![format!("Connected: {line}")], data, None))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Forget {
    id: String,
}

impl Tool for Forget {
    const NAME: &str = "forget";
    const EFFECT: Effect = Effect::Replaces;

    fn description(_: &Policy) -> String {
        "Remove for good a memory that the user has not confirmed.".into()
    }

    fn run(self, call: &Call<'_>) -> Result<Reply, Failure> {
        let memory =
            call.write(|store| store.scribe(&call.project, call.now).forget(bare(&self.id)))?;
        Ok(Reply::new(
            vec![format!("Forgot {}.", code(&memory.id))],
            json!({"forgot": memory.id}),
            None,
        ))
    }
}
