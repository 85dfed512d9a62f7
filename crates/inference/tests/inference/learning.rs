//! Counts.

use sakshi_inference::{Counts, Learning, Observation, Precision};

use crate::{alarm, assert_all_near, belief, seen};

#[test]
fn an_observation_is_shared_among_the_states_after_forgetting() {
    let mut counts = Counts::concentrated(&alarm(), 10.0).unwrap();
    counts.learn(seen(1), &belief(&[0.25, 0.75]), Learning::new(2.0, 0.5).unwrap()).unwrap();
    assert_all_near(&counts.columns().concat(), &[4.5, 1.0, 1.0, 5.5]);
    assert_all_near(counts.channel().columns()[0].probabilities(), &[4.5 / 5.5, 1.0 / 5.5]);
}

#[test]
fn a_missing_or_refused_observation_neither_teaches_nor_wears_away() {
    let before = Counts::concentrated(&alarm(), 8.0).unwrap();
    let (mut counts, learning) = (before.clone(), Learning::new(2.0, 0.5).unwrap());
    counts.learn(Observation::Missing, &belief(&[0.5, 0.5]), learning).unwrap();
    assert!(counts.learn(seen(2), &belief(&[0.5, 0.5]), learning).is_err());
    assert_eq!(counts, before);
}

/// The paper's audit (p. 82): raw counts would give 0.9 here.
#[test]
fn more_counts_do_not_make_a_state_more_likely() {
    let counts = Counts::from_rows(&[[9.0, 1.0], [9.0, 1.0], [0.0, 0.0]]).unwrap();
    let posterior = belief(&[0.5, 0.5]).updated(counts.channel(), seen(0), Precision::UNIT);
    assert_all_near(posterior.unwrap().probabilities(), &[0.5, 0.5]);
}
