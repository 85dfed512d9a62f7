//! A debate. Nothing that may be chosen beats the winner.
#![no_main]

use sakshi_fuzz::through_json;
use sakshi_parliament::Debate;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(debate) = serde_json::from_str::<Debate>(text) else { return };
    let Ok(decision) = debate.decide() else { return };
    assert!(decision.actions.iter().all(|action| action.score.is_finite()));
    assert!(decision.margin.is_none_or(|margin| margin >= 0.0), "{decision:?}");
    assert_eq!(through_json(&decision), decision);
});
