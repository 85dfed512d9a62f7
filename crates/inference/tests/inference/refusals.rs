//! Bad input is refused with its cause.

use std::fmt::Debug;

use sakshi_inference::{
    Belief, Channel, CounterfactualValue, Counts, Evidence, Families, InferenceError, Learning,
    Precision,
};

use crate::{alarm, belief, channel, seen};

#[track_caller]
fn refused(result: Result<impl Debug, InferenceError>, cause: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(cause), "{message}");
}

#[test]
fn a_belief_must_be_a_distribution() {
    refused(Belief::new([0.5, 0.25]), "must sum to 1, not 0.75");
    refused(Belief::new([0.5, 0.5 + 2e-8]), "must sum to 1");
    refused(Belief::new([1.5, -0.5]), "a probability must be finite and at least 0, not -0.5");
    refused(Belief::new([f64::NAN]), "not NaN");
    refused(Belief::uniform(0), "nothing has any weight");
    refused(Belief::from_log_weights([f64::NEG_INFINITY]), "nothing has any weight");
    refused(Belief::from_log_weights([f64::NAN, 0.0]), "a log weight");
}

#[test]
fn a_faulty_column_is_named() {
    refused(Channel::from_rows(&[[0.5, 0.5], [0.5, 0.25]]), "state 1: probabilities must sum to 1");
    refused(Channel::from_rows(&[vec![1.0, 1.0], vec![0.0]]), "2 states in each row, not 1");
    refused(Channel::from_columns(&[vec![1.0], vec![0.5, 0.5]]), "state 1: expected 1 outcomes");
    refused(Channel::from_rows(&[[0.0; 0]]), "nothing has any weight");
    refused(Counts::from_rows(&[[1.0, 0.0]]), "state 1: nothing has any weight");
}

#[test]
fn an_update_needs_a_possible_outcome_of_a_matching_channel() {
    let update = |prior: &[f64], channel: &Channel, outcome| {
        belief(prior).updated(channel, seen(outcome), Precision::UNIT)
    };
    refused(update(&[0.5, 0.5], &alarm(), 2), "there is no outcome 2 among 2");
    refused(update(&[1.0], &alarm(), 0), "expected 2 states, not 1");
    refused(update(&[1.0, 0.0], &channel(&[[1.0, 0.0], [0.0, 1.0]]), 1), "impossible");
}

#[test]
fn families_need_a_retained_candidate_and_evidence_that_one_explains() {
    refused(Families::new(belief(&[1.0, 0.0]), &[1]), "nothing has any weight");
    refused(Families::new(belief(&[1.0, 0.0]), &[2]), "there is no state 2");
    let families = Families::new(belief(&[0.5, 0.5]), &[0]).unwrap();
    refused(families.compare(&Evidence::none(3)), "candidates");
    let refuted = Evidence::from_log_likelihoods([f64::NEG_INFINITY; 2]).unwrap();
    refused(families.compare(&refuted), "impossible");
}

#[test]
fn numbers_must_be_in_range() {
    refused(Precision::new(0.0), "a precision must be finite and above 0, not 0");
    refused(Learning::new(0.0, 1.0), "a learning rate");
    refused(Learning::new(1.0, 1.5), "a retention");
    refused(CounterfactualValue::new(1.1, 1.0, 0.0), "a hazard must be from 0 to 1");
    refused(CounterfactualValue::new(0.3, f64::INFINITY, 0.0), "a harm's cost");
    refused(CounterfactualValue::new(0.3, 1.0, -1.0), "an actual cost");
    refused(belief(&[1.0]).draw(1.0), "a uniform number");
}
