//! The stored forms. Databases hold these, so a change that fails here needs a migration.

use sakshi_appraisal::{Mind, Seed, Seeds};

const MIND: &str = concat!(
    r#"{"at_ms":9,"contacts":2,"feeling":{"id":"duhkha","valence":-0.36,"arousal":0.6},"#,
    r#""factors":{"advesa":0.3,"krodha":0.07},"#,
    r#""grasping":{"moha":0.0,"drsti":0.1,"mana":0.0,"sneha":0.0},"#,
    r#""streaks":{"favorable":0,"adverse":2,"at_ms":5},"#,
    r#""turnings":[{"at_ms":9,"target":"krodha","before":0.2,"after":0.07,"#,
    r#""antidote":"advesa","wisdom":"samata","commitment":"slow down"}]}"#
);

const SEED: &str = concat!(
    r#"{"potency":0.46,"count":2,"valence":-0.18,"trials":1,"forecast":-1.0,"evidence":0.25,"#,
    r#""gate":"body","tags":["pratigha","krodha"],"lesson":"configure first","#,
    r#""first_at_ms":1,"last_at_ms":5}"#
);

#[test]
fn a_stored_mind_and_seed_are_written_back_as_they_were() {
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Mind>(MIND).unwrap()).unwrap(), MIND);
    assert_eq!(serde_json::to_string(&serde_json::from_str::<Seed>(SEED).unwrap()).unwrap(), SEED);
}

#[test]
fn a_store_keeps_its_order() {
    let stored = format!(r#"{{"z":{SEED},"a":{SEED},"m":{SEED}}}"#);
    let seeds: Seeds = serde_json::from_str(&stored).unwrap();
    assert_eq!(serde_json::to_string(&seeds).unwrap(), stored);
}

#[test]
fn a_stored_level_out_of_range_is_refused() {
    for (sound, damaged) in
        [("-0.36", "-3"), (":0.6}", ":6}"), (":0.3,", ":3,"), (":0.1,", ":-0.1,")]
    {
        let error = serde_json::from_str::<Mind>(&MIND.replace(sound, damaged)).unwrap_err();
        assert!(error.to_string().contains("is not from"), "{error}");
    }
    for (sound, damaged) in [("0.46", "46"), ("-0.18", "-18"), ("-1.0", "2"), ("0.25", "-1")] {
        let error = serde_json::from_str::<Seed>(&SEED.replace(sound, damaged)).unwrap_err();
        assert!(error.to_string().contains("is not from"), "{error}");
    }
}
