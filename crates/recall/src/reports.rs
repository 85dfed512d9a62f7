//! The JSON that commands and tools answer with.

use jiff::Timestamp;
use sakshi_git::Project;
use serde_json::{Value, json};

use crate::parsed::ParsedText;
use crate::{Memory, Recalled, distinct, realm_of};

impl Memory {
    /// Its keys in an export, and `content`, `realm`, `confidence`, `strength`, `ts_ms`, `version`,
    /// `derived_from`, `triplets`, `bans`, `enforces` and `advises`.
    pub fn report(&self, project: Option<&Project>, now: Timestamp) -> Value {
        let mut report = json!(self);
        report["content"] = json!(self.text);
        report["tags"] = json!(self.tags);
        report["realm"] = json!(self.realm(project));
        report["confidence"] = json!(self.confidence());
        report["strength"] = json!(self.strength(now));
        report["ts_ms"] = json!(self.at.as_millisecond());
        report["version"] = json!(ParsedText::of(&self.text).version());
        report["derived_from"] = json!(self.derived_from());
        let bans = sakshi_memory::bans(&self.text);
        report["bans"] = json!(bans);
        (report["enforces"], report["advises"]) = (json!(bans.enforces), json!(bans.advises));
        report["triplets"] = json!(self.edges());
        report
    }
}

impl Recalled {
    /// `results`, `realm`, `status`, `abstain`, `max_relevance`, and as `atoms` the triplets that
    /// the hits state.
    pub fn report(&self, project: Option<&Project>) -> Value {
        let results = self.hits.iter().map(|hit| {
            let memory = &hit.memory;
            let mut result = json!({
                "id": memory.id,
                "text": memory.text,
                "type": memory.kind,
                "realm": memory.realm(project),
                "relevance": hit.relevance,
                "similarity": hit.similarity,
                "confidence": memory.confidence(),
                "confirmed": memory.confirmed,
                "ts_ms": memory.at.as_millisecond(),
                "tags": memory.tags,
            });
            memory.affect.iter().for_each(|affect| result["affect"] = json!(affect));
            memory.teammate.iter().for_each(|teammate| result["teammate"] = json!(teammate));
            memory.heading.iter().for_each(|heading| result["heading"] = json!(heading));
            result
        });
        let atoms = self.hits.iter().flat_map(|hit| ParsedText::of(&hit.memory.text).stated());
        json!({
            "results": results.collect::<Vec<_>>(),
            "realm": realm_of(project),
            "status": self.status(),
            "abstain": self.abstain(),
            "max_relevance": self.max_relevance(),
            "atoms": distinct(atoms),
        })
    }
}
