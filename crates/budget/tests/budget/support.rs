//! Batches written as JSON, and what comes of them.

use sakshi_budget::reference::Batch;
use serde_json::{Value, json};

pub(crate) fn batch(input: &Value) -> Result<Batch, String> {
    let document = serde_path_to_error::deserialize(input).map_err(|error| error.to_string())?;
    Batch::new(document).map_err(|invalid| invalid.to_string())
}

/// Each outcome's record with its kind and scope, and the counters at the end.
pub(crate) fn run(batch: &Batch) -> (Vec<Value>, Value) {
    let mut rows = Vec::new();
    let (store, _) = batch.run(|visit| {
        let mut row = json!(visit.outcome);
        row["kind"] = json!(if visit.stream.is_some() { "stream" } else { "item" });
        row["scope"] = json!(visit.scope);
        rows.push(row);
    });
    (rows, json!(store.counters()))
}

/// One key of every row, as a list.
pub(crate) fn column(input: &Value, key: &str) -> Value {
    run(&batch(input).unwrap()).0.iter().map(|row| row[key].clone()).collect()
}

/// An item that the model cannot decide, whose ask has the confidence `worth`.
pub(crate) fn doubtful(id: &str, worth: f64) -> Value {
    json!({"id": id, "payload": "p", "stakes": worth, "model_confidence": 1.0 - worth})
}
