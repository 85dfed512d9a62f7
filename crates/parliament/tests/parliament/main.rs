//! The library, through its public API.
#![cfg(test)]

mod flip;
mod validation;
mod vote;

use sakshi_parliament::{Action, Debate, Voice};

/// A voice with valence 1 whose archetype is its own name.
fn voice(name: &str, strength: f64) -> Voice {
    Voice::new(name, name, 1.0, strength)
}

fn action(name: &str, affinities: &[(&str, f64)]) -> Action {
    let add = |action: Action, &(archetype, affinity)| action.with_affinity(archetype, affinity);
    affinities.iter().fold(Action::new(name), add)
}

fn debate(voices: impl Into<Vec<Voice>>, actions: impl Into<Vec<Action>>) -> Debate {
    let mut debate = Debate::new();
    (debate.voices, debate.actions) = (voices.into(), actions.into());
    debate
}

/// Zeal wants to leap, and caution can forbid it.
fn cliff(caution: f64) -> Debate {
    debate(
        [voice("zeal", 10.0), voice("caution", caution).with_veto(0.5)],
        [action("leap", &[("zeal", 1.0), ("caution", -1.0)]), action("wait", &[])],
    )
}

#[track_caller]
fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-9, "{actual} is not {expected}");
}
