//! Information gain, and the choices made with it.

use std::f64::consts::LOG2_E;

use sakshi_inference::{Appetite, Information, Precision, Prospect, best_prospect, softmax_policy};

use crate::{alarm, assert_near, belief, channel};

#[test]
fn a_perfect_look_at_a_fair_coin_gains_one_bit_and_a_known_state_none() {
    let perfect = channel(&[[1.0, 0.0], [0.0, 1.0]]);
    assert_near(perfect.information_gain(&belief(&[0.5, 0.5])).unwrap().bits(), 1.0, 1e-15);
    assert_near(alarm().information_gain(&belief(&[1.0, 0.0])).unwrap().bits(), 0.0, 1e-15);
}

#[test]
fn the_best_prospect_is_the_one_that_most_exceeds_its_cost() {
    let look = |accuracy: f64, cost| {
        let channel = channel(&[[accuracy, 1.0 - accuracy], [1.0 - accuracy, accuracy]]);
        let gain = channel.information_gain(&belief(&[0.5, 0.5])).unwrap();
        Prospect { utility: 0.0, gain, cost }
    };
    let best = |prospects: &[Prospect]| best_prospect(prospects, LOG2_E).unwrap();
    assert_eq!(best(&[look(0.9, 0.1), look(1.0, 0.1)]), Some(1));
    assert_eq!(best(&[look(0.9, 0.1), look(1.0, 0.9)]), Some(0));
    assert_eq!(best(&[look(0.9, 0.1), look(0.9, 0.1)]), Some(0));
    assert_eq!(best(&[look(0.9, 0.6), look(0.5, 0.0)]), None);
}

/// The paper's attention profiles (p. 82): five positive sites, five negative and three neutral.
#[test]
fn the_softmax_policy_gives_the_published_attention() {
    let (good, bad, flat) = ([0.7, 0.2, 0.1], [0.1, 0.2, 0.7], [1.0 / 3.0; 3]);
    let regions = [0..5, 5..10, 10..13];
    for (template, published) in [
        ([good, flat, flat], [0.987, 0.0081, 0.0049]),
        ([flat, bad, flat], [0.6218, 0.0051, 0.3731]),
    ] {
        let sites = regions.iter().zip(template).flat_map(|(sites, outcomes)| {
            let utility = belief(&outcomes).expectation(&[2.0, 0.0, -2.0]).unwrap();
            vec![Prospect { utility, gain: Information::default(), cost: 0.0 }; sites.len()]
        });
        let policy = softmax_policy(&Vec::from_iter(sites), 4.0, Precision::new(4.0).unwrap());
        let policy = policy.unwrap();
        for (sites, mass) in regions.iter().zip(published) {
            assert_near(policy.probabilities()[sites.clone()].iter().sum(), mass, 5e-5);
        }
    }
}

#[test]
fn preference_and_past_gain_make_inquiry_likelier() {
    let precision = Precision::new(6.0).unwrap();
    let keen = Appetite { precision, preference: 0.4, cost: 0.2, gain_weight: 0.1 };
    let indifferent = Appetite { preference: 0.0, ..keen };
    assert_near(keen.chance_of_inquiry(0.0).unwrap(), 0.7685, 5e-5);
    assert_near(indifferent.chance_of_inquiry(0.0).unwrap(), 0.2315, 5e-5);
    assert_near(indifferent.chance_of_inquiry(2.0).unwrap(), 0.5, 1e-15);
}

#[test]
fn a_draw_takes_the_first_state_past_the_number_and_never_an_impossible_one() {
    let belief = belief(&[0.0, 0.25, 0.75 - 1e-9, 0.0]);
    let drawn = [0.0, 0.249, 0.25, 1.0 - f64::EPSILON].map(|uniform| belief.draw(uniform).unwrap());
    assert_eq!(drawn, [1, 1, 2, 2]);
}
