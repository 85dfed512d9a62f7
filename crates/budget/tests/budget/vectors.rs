//! The reference scenarios, whose expected values come from `buddhikernel` 0.1.0.

use sakshi_budget::Status;
use serde_json::{Value, json};

use crate::support::{batch, run};

fn scenarios() -> impl Iterator<Item = Value> {
    include_str!("vectors.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn every_scenario_gives_its_rows_and_counters() {
    let mut checked = 0;
    for scenario in scenarios().filter(|scenario| scenario["error"].is_null()) {
        let name = &scenario["name"];
        let (rows, spent) = run(&batch(&scenario["input"]).unwrap());
        let expected = scenario["expect"].as_array().unwrap();
        assert_eq!((rows.len(), &spent), (expected.len(), &scenario["spent"]), "{name}");
        for (row, expected) in rows.iter().zip(expected) {
            let mut exact = vec!["id", "kind", "scope", "status", "effort", "model", "reason"];
            if row["status"] == json!(Status::Escalated) {
                exact.extend(["options", "recommended"]);
            }
            for key in exact {
                assert_eq!(row[key], expected[key], "{name}: {key} of {expected}");
            }
            for key in ["ask_confidence", "required_confidence"] {
                let [found, wanted] = [row, expected].map(|it| it[key].as_f64().unwrap_or(-1.0));
                assert!((found - wanted).abs() <= 1e-9, "{name}: {key} of {row}");
            }
        }
        checked += 1;
    }
    assert_eq!(checked, 57);
}

#[test]
fn every_invalid_policy_is_refused_by_its_key() {
    let mut checked = 0;
    for scenario in scenarios() {
        let Some(key) = scenario["error"].as_str() else { continue };
        let error = batch(&scenario["input"]).unwrap_err();
        assert!(error.contains(&format!("policy.{key}")), "{}: {error}", scenario["name"]);
        checked += 1;
    }
    assert_eq!(checked, 6);
}

#[test]
fn the_defaults_are_the_reference_values() {
    let first = scenarios().next().unwrap();
    assert_eq!(batch(&first["input"]).unwrap().policy, sakshi_budget::reference::pack());
    let reference = sakshi_budget::reference::pack();
    assert_eq!(batch(&json!({"items": []})).unwrap().policy, reference);
}
