//! Laws that hold for any model.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_inference::{Belief, Channel, Evidence, Families, Family, Precision};

use crate::{assert_all_near, assert_near, seen};

const STATES: usize = 4;
const OUTCOMES: usize = 3;

/// The first state is always possible, and any other may not be.
fn priors() -> impl Strategy<Value = Belief> {
    (0.01..1.0, vec(prop_oneof![1 => Just(0.0), 3 => 0.01..1.0], STATES - 1))
        .prop_map(|(first, rest)| Belief::from_weights([vec![first], rest].concat()).unwrap())
}

fn channels(states: usize) -> impl Strategy<Value = Channel> {
    let column = vec(0.01..1.0, OUTCOMES)
        .prop_map(|weights| Belief::from_weights(weights).unwrap().probabilities().to_vec());
    vec(column, states).prop_map(|columns| Channel::from_columns(&columns).unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1729),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn an_update_is_a_distribution_with_the_same_support(
        prior in priors(), channel in channels(STATES), outcome in 0..OUTCOMES, power in 0.01..64.0,
    ) {
        let precision = Precision::new(power).unwrap();
        let posterior = prior.updated(&channel, seen(outcome), precision).unwrap();
        assert_near(posterior.probabilities().iter().sum(), 1.0, 1e-12);
        for (before, after) in prior.probabilities().iter().zip(posterior.probabilities()) {
            prop_assert_eq!(*before == 0.0, *after == 0.0);
        }
    }

    #[test]
    fn updates_one_by_one_equal_the_evidence_of_their_counts(
        prior in priors(), channel in channels(STATES), outcomes in vec(0..OUTCOMES, 0..20),
    ) {
        let (mut belief, mut counts, mut log_chance) = (prior.clone(), [0; OUTCOMES], 0.0);
        for outcome in outcomes {
            log_chance += channel.predict(&belief).unwrap().probabilities()[outcome].ln();
            belief = belief.updated(&channel, seen(outcome), Precision::UNIT).unwrap();
            counts[outcome] += 1;
        }
        let evidence = Evidence::from_counts(&channel, &counts).unwrap();
        assert_all_near(evidence.posterior(&prior).unwrap().probabilities(), belief.probabilities());
        assert_near(evidence.log_marginal(&prior).unwrap(), log_chance, 1e-10);
    }

    #[test]
    fn information_gain_is_the_expected_divergence(prior in priors(), channel in channels(STATES)) {
        let divergences = Vec::from_iter((0..OUTCOMES).map(|outcome| {
            let posterior = prior.updated(&channel, seen(outcome), Precision::UNIT).unwrap();
            posterior.divergence_from(&prior).unwrap().nats()
        }));
        let expected = channel.predict(&prior).unwrap().expectation(&divergences).unwrap();
        assert_near(channel.information_gain(&prior).unwrap().nats(), expected, 1e-12);
    }

    #[test]
    fn garbling_never_helps(
        prior in priors(), channel in channels(STATES), garbling in channels(OUTCOMES),
    ) {
        let garbled = channel.followed_by(&garbling).unwrap();
        let gain = |channel: &Channel| channel.information_gain(&prior).unwrap().nats();
        let risk = |channel: &Channel| channel.bayes_risk(&prior).unwrap();
        prop_assert!(gain(&garbled) <= gain(&channel) + 1e-12);
        prop_assert!(risk(&garbled) >= risk(&channel) - 1e-12);
    }

    #[test]
    fn the_log_ratio_is_the_difference_of_the_two_evidences(
        prior in priors(), logs in vec(-30.0..0.0, STATES),
    ) {
        let families = Families::new(prior, &[0, 1]).unwrap();
        let evidence = Evidence::from_log_likelihoods(logs).unwrap();
        let marginal = |family| evidence.log_marginal(families.prior(family)).unwrap();
        let comparison = families.compare(&evidence).unwrap();
        let difference = marginal(Family::Open) - marginal(Family::Restricted);
        assert_near(comparison.log_ratio(), difference, 1e-10);
        prop_assert_eq!(comparison.selected() == Family::Open, comparison.log_ratio() > 0.0);
    }

    #[test]
    fn any_numbers_give_a_distribution_or_an_error(
        prior in priors(), numbers in vec(proptest::num::f64::ANY, STATES), chance in 0.0..=1.0,
    ) {
        let faded = Evidence::from_log_likelihoods(numbers.clone()).and_then(|mut evidence| {
            evidence.fade(&prior, chance)?;
            evidence.posterior(&prior)
        });
        let made = [Belief::from_weights(numbers.clone()), Belief::from_log_weights(numbers), faded];
        for belief in made.into_iter().flatten() {
            prop_assert!(Belief::new(belief.probabilities()).is_ok());
        }
    }
}
