use sakshi_appraisal::Gate::Body;
use sakshi_appraisal::Outcome::Adverse;
use sakshi_appraisal::{Factor, Rule, Tuning};
use serde_json::{Value, json};

use crate::{Run, assert_near};

/// The published profile with one dotted key set, as a merged override would leave it.
fn with(key: &str, value: Value) -> serde_json::Result<Tuning> {
    let mut tuning = serde_json::to_value(Tuning::published()).unwrap();
    *key.split('.').fold(&mut tuning, |table, name| &mut table[name]) = value;
    serde_json::from_value(tuning)
}

/// The dotted key of every number. Anything but tables and numbers fails the test.
fn keys(value: &Value) -> Vec<String> {
    let under = |(name, value): (&String, &Value)| match value {
        Value::Number(_) => vec![name.clone()],
        table => keys(table).iter().map(|key| format!("{name}.{key}")).collect(),
    };
    value.as_object().unwrap().iter().flat_map(under).collect()
}

#[test]
fn both_profiles_are_valid_and_survive_toml() {
    for tuning in [Tuning::published(), Tuning::mended()] {
        assert_eq!(tuning.validate(), Ok(()));
        assert_eq!(toml::from_str::<Tuning>(&toml::to_string(&tuning).unwrap()).unwrap(), tuning);
    }
}

#[test]
fn every_number_has_a_range_and_is_named_when_outside_it() {
    let keys = keys(&serde_json::to_value(Tuning::mended()).unwrap());
    assert!(keys.len() > 100);
    for key in keys {
        // Whole numbers and switches refuse this by their type.
        if let Ok(tuning) = with(&key, json!(-1.5)) {
            assert_eq!(tuning.validate().unwrap_err().key, key);
        }
    }
    let error = with("decay.factor_half_life_ms", json!(5)).unwrap().validate().unwrap_err();
    assert_eq!(error.to_string(), "`decay.factor_half_life_ms` is 5; it must be 1000 or more");

    let mut tuning = Tuning::published();
    tuning.rules[Rule::News].factors.set(Factor::Maya, f64::NAN);
    assert_eq!(tuning.validate().unwrap_err().key, "rules.news.factors.maya");
}

#[test]
fn an_unknown_key_is_refused_at_every_depth() {
    for table in
        ["", "decay.", "rules.", "rules.news.", "rules.news.factors.", "rules.news.grasping."]
    {
        let error = with(&format!("{table}typo"), json!(0.5)).unwrap_err().to_string();
        assert!(error.contains("unknown") && error.contains("typo"), "{error}");
    }
}

#[test]
fn a_missing_rule_and_a_switch_beyond_one_are_refused() {
    assert!(with("rules", json!({})).unwrap_err().to_string().contains("every_contact"));
    assert!(with("decay.forward_only", json!(2)).unwrap_err().to_string().contains("0 (off) or 1"));
}

#[test]
fn a_factor_can_be_added_to_a_rule_or_silenced_in_it() {
    let stirred = |key, weight| {
        let mut run = Run::new(with(key, json!(weight)).unwrap());
        run.meet(Body, Adverse, "a").impulse.factors
    };
    let added = stirred("rules.body_adverse.factors.vihimsa", 0.5);
    assert_near(added[Factor::Vihimsa], 0.3);
    assert_near(added[Factor::Krodha], 0.21);
    assert_eq!(stirred("rules.body_adverse.factors.krodha", 0.0)[Factor::Krodha], 0.0);
}

#[test]
fn a_factor_added_to_a_streak_rule_grows_with_the_streak() {
    let mut run = Run::new(with("rules.adverse_streak.factors.viksepa", json!(0.1)).unwrap());
    let fourth = run.repeat(4, Body, Adverse).remove(3);
    assert_near(fourth.impulse.factors[Factor::Viksepa], 0.3 * fourth.felt);
}
