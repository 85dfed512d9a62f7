//! The published profile against states that dsh-yogacara 0.2.0 (MIT) computed.

use sakshi_appraisal::{Contact, Mind, Seeds, Tuning};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Scenario {
    name: String,
    contacts: Vec<Contact>,
    expect: Vec<Value>,
}

fn scenarios() -> Vec<Scenario> {
    let lines = include_str!("vectors.jsonl").lines();
    let scenarios: Vec<_> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(scenarios.len(), 57);
    scenarios
}

fn assert_matches(actual: &Value, expected: &Value, path: &str) {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            assert_eq!(actual.len(), expected.len(), "{path}: {actual:?} is not {expected:?}");
            for (key, expected) in expected {
                let actual = actual.get(key).unwrap_or(&Value::Null);
                assert_matches(actual, expected, &format!("{path}.{key}"));
            }
        }
        (Value::Number(actual), Value::Number(expected)) => {
            let error = (actual.as_f64().unwrap() - expected.as_f64().unwrap()).abs();
            assert!(error <= 1e-9, "{path}: {actual} is not {expected}");
        }
        _ => assert_eq!(actual, expected, "{path}"),
    }
}

#[test]
fn every_state_matches() {
    let tuning = Tuning::default();
    for Scenario { name, contacts, expect } in scenarios() {
        assert_eq!(contacts.len(), expect.len());
        let (mut mind, mut seeds) = (Mind::new(contacts[0].at_ms), Seeds::new());
        for (step, (contact, expected)) in contacts.iter().zip(&expect).enumerate() {
            let appraisal = mind.meet(&tuning, contact, &mut seeds);
            let actual = json!({
                "surprise": appraisal.surprise,
                "feeling": mind.tone(),
                "factors": mind.factors(),
                "grasping": mind.grasping(),
                "seed": appraisal.seed,
            });
            assert_matches(&actual, expected, &format!("{name}[{step}]"));
        }
    }
}

/// What a short-lived process does: load the mind and one seed, meet one contact, save both.
#[test]
fn saving_and_loading_around_each_contact_changes_nothing() {
    for tuning in [Tuning::published(), Tuning::mended()] {
        for Scenario { name, contacts, .. } in scenarios() {
            let (mut resident, mut all_seeds) = (Mind::new(contacts[0].at_ms), Seeds::new());
            let mut saved_mind = serde_json::to_string(&resident).unwrap();
            let mut saved_seeds = std::collections::HashMap::<&str, String>::new();
            for contact in &contacts {
                let key = contact.situation.as_str();
                let mut mind: Mind = serde_json::from_str(&saved_mind).unwrap();
                let seed = saved_seeds.get(key).map(|it| (key, serde_json::from_str(it).unwrap()));
                let mut one_seed: Seeds = seed.into_iter().collect();

                let appraisal = mind.meet(&tuning, contact, &mut one_seed);
                assert_eq!(appraisal, resident.meet(&tuning, contact, &mut all_seeds), "{name}");
                assert_eq!((&mind, one_seed.get(key)), (&resident, all_seeds.get(key)), "{name}");

                saved_mind = serde_json::to_string(&mind).unwrap();
                saved_seeds.insert(key, serde_json::to_string(&one_seed.get(key)).unwrap());
            }
        }
    }
}
