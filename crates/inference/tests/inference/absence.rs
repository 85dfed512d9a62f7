//! The paper's absence results (p. 57).

use sakshi_inference::{CounterfactualValue, Observation, Precision};

use crate::{alarm, assert_all_near, assert_near, belief, channel, seen};

#[test]
fn an_observed_absence_is_worth_a_quarter_of_a_bit() {
    let prior = belief(&[0.6, 0.4]);
    let posterior = prior.updated(&alarm(), seen(0), Precision::UNIT).unwrap();
    assert_all_near(posterior.probabilities(), &[27.0 / 31.0, 4.0 / 31.0]);
    assert_near(posterior.divergence_from(&prior).unwrap().bits(), 0.2577, 5e-5);
}

#[test]
fn a_missing_observation_is_worth_nothing() {
    let prior = belief(&[0.6, 0.4]);
    let posterior = prior.updated(&alarm(), Observation::Missing, Precision::UNIT).unwrap();
    assert_eq!(posterior, prior);
    assert_eq!(posterior.divergence_from(&prior).unwrap().bits(), 0.0);
}

#[test]
fn so_is_a_look_through_a_blind_channel() {
    let prior = belief(&[0.6, 0.4]);
    let posterior = prior.updated(&channel(&[[0.5; 2]; 2]), seen(0), Precision::UNIT).unwrap();
    assert_near(posterior.divergence_from(&prior).unwrap().bits(), 0.0, 1e-15);
}

#[test]
fn precision_powers_the_likelihood_without_renormalising_it() {
    let twice = Precision::new(2.0).unwrap();
    let posterior = belief(&[0.6, 0.4]).updated(&alarm(), seen(0), twice).unwrap();
    assert_all_near(posterior.probabilities(), &[0.486 / 0.502, 0.016 / 0.502]);
}

#[test]
fn an_extreme_precision_picks_the_best_state_that_is_possible() {
    let channel = channel(&[[0.9, 1e-9, 1e-12], [0.1, 1.0 - 1e-9, 1.0 - 1e-12]]);
    let extreme = Precision::new(f64::MAX).unwrap();
    let posterior = belief(&[0.0, 0.5, 0.5]).updated(&channel, seen(0), extreme).unwrap();
    assert_eq!(posterior.probabilities(), [0.0, 1.0, 0.0]);
}

#[test]
fn swapping_the_states_swaps_the_posterior_and_keeps_the_prediction() {
    let (prior, swapped) = (belief(&[0.4, 0.6]), channel(&[[0.2, 0.9], [0.8, 0.1]]));
    let posterior = prior.updated(&swapped, seen(0), Precision::UNIT).unwrap();
    assert_all_near(posterior.probabilities(), &[4.0 / 31.0, 27.0 / 31.0]);
    assert_all_near(
        swapped.predict(&prior).unwrap().probabilities(),
        alarm().predict(&belief(&[0.6, 0.4])).unwrap().probabilities(),
    );
}

#[test]
fn counterfactual_value_is_harm_avoided_less_cost() {
    let value = |hazard, harm, cost| CounterfactualValue::new(hazard, harm, cost).unwrap().get();
    assert_eq!(value(0.3, 1.0, 0.0), 0.3);
    assert_eq!((value(0.0, 1.0, 0.0), value(0.3, 0.0, 0.0)), (0.0, 0.0));
    assert_eq!(value(0.25, 2.0, 1.0), -0.5);
}

#[test]
fn garbling_raises_the_risk_up_to_a_guess() {
    let (prior, original) = (belief(&[0.5, 0.5]), channel(&[[0.8, 0.2], [0.2, 0.8]]));
    for (kept, risk) in [(1.0, 0.2), (0.85, 0.29), (0.7, 0.38), (0.6, 0.44), (0.5, 0.5), (0.0, 0.2)]
    {
        let garbling = channel(&[[kept, 1.0 - kept], [1.0 - kept, kept]]);
        let garbled = original.followed_by(&garbling).unwrap();
        assert_near(garbled.bayes_risk(&prior).unwrap(), risk, 1e-12);
    }
}
