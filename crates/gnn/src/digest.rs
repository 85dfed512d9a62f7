//! A model's identity.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::model::Model;
use crate::tensor::squeezed;

impl Model {
    /// SHA-256, in hexadecimal, of what the model declares: its kind, variables, edges, values,
    /// parameters and time. Prose, comments, layout and the order of lines play no part.
    pub fn digest(&self) -> String {
        let mut facts = vec![json!(["kind", self.kind])];
        let variables = self.variables.iter();
        facts.extend(
            variables.map(|it| json!(["variable", it.name, it.dimensions, it.kind, it.default])),
        );
        let edges = self.connections.iter();
        facts.extend(edges.map(|it| json!(["edge", it.from, it.to, it.directed, it.label])));
        facts.extend(self.assignments.iter().map(|it| {
            let bits: Vec<u64> =
                it.literal.numbers.iter().map(|number| (number + 0.0).to_bits()).collect();
            // In three axes the style of a literal can decide how it is read.
            let shape = it.literal.shape.as_ref();
            let style =
                shape.map(|all| (squeezed(all), (all.len() == 3).then_some(it.literal.json)));
            json!(["value", it.name, style, bits])
        }));
        for (section, entries) in [("parameter", &self.parameters), ("time", &self.time)] {
            facts.extend(entries.iter().map(|it| {
                let items: Vec<&str> = it.value.split(',').map(str::trim).collect();
                json!([section, it.key, items])
            }));
        }
        let mut lines: Vec<String> = facts.iter().map(|fact| fact.to_string()).collect();
        lines.sort();
        format!("{:x}", Sha256::digest(lines.join("\n")))
    }
}
