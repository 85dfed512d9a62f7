//! Model-written cases, each with its version, validity and fields.

use sakshi_notation::Record;
use serde_json::{Map, Value};

pub(crate) fn cases() -> impl Iterator<Item = Map<String, Value>> {
    include_str!("vectors.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

/// The keys that are compared, with `1` and `1.0` made the same.
fn comparable(mut report: Map<String, Value>) -> Map<String, Value> {
    report.retain(|key, _| !["why", "faults", "warnings"].contains(&key.as_str()));
    for value in report.values_mut() {
        if let Some(number) = value.as_f64() {
            *value = number.into();
        }
    }
    report
}

#[test]
fn every_vector_gives_exactly_its_report() {
    assert_eq!(cases().count(), 62);
    for case in cases() {
        let record = Record::parse(case["text"].as_str().unwrap());
        let Value::Object(report) = serde_json::to_value(record.report()).unwrap() else {
            panic!("a report is an object");
        };
        assert_eq!(comparable(report), comparable(case));
    }
}
