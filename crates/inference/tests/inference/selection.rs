//! The choice of a family, against the paper's count oracle (pp. 46 and 47).

use sakshi_inference::{Belief, Channel, Evidence, Families, Family};

use crate::{assert_all_near, assert_near, belief, channel, seen};

const DRAWS: u32 = 24;

fn candidates() -> Channel {
    channel(&[[0.85, 0.55, 0.15], [0.15, 0.45, 0.85]])
}

fn families() -> Families {
    Families::new(Belief::uniform(3).unwrap(), &[0, 1]).unwrap()
}

fn evidence(count: u32) -> Evidence {
    Evidence::from_counts(&candidates(), &[count, DRAWS - count]).unwrap()
}

fn open_counts() -> Vec<u32> {
    let opens = |count: &u32| families().compare(&evidence(*count)).unwrap().selected();
    (0..=DRAWS).filter(|count| opens(count) == Family::Open).collect()
}

#[test]
fn the_open_family_wins_for_counts_0_to_8_of_24() {
    assert_eq!(open_counts(), Vec::from_iter(0..=8));
}

#[test]
fn the_log_ratio_agrees_with_whole_numbers() {
    for count in 0..=DRAWS {
        let [a, b, c] = [17_u128, 11, 3].map(|n| n.pow(count) * (20 - n).pow(DRAWS - count));
        let comparison = families().compare(&evidence(count)).unwrap();
        assert_eq!(comparison.selected() == Family::Open, 2 * c > a + b);
        let ratio = (2 * (a + b + c)) as f64 / (3 * (a + b)) as f64;
        assert_near(comparison.log_ratio(), ratio.ln(), 1e-12);
        assert_near(comparison.gain(), ratio.ln().max(0.0), 1e-12);
    }
}

/// The chance of opening, and the expected change in log loss, when outcome 0 has chance `truth`.
fn operating_point(truth: f64) -> (f64, f64) {
    let loss = |count, family| {
        let posterior = evidence(count).posterior(families().prior(family)).unwrap();
        let forecast = candidates().predict(&posterior).unwrap().probabilities()[0];
        -truth * forecast.ln() - (1.0 - truth) * (1.0 - forecast).ln()
    };
    open_counts().into_iter().fold((0.0, 0.0), |(chance, change), count| {
        let ways: f64 = (0..count).map(|i| f64::from(DRAWS - i) / f64::from(i + 1)).product();
        let mass = ways * truth.powf(count.into()) * (1.0 - truth).powf((DRAWS - count).into());
        let difference = loss(count, Family::Open) - loss(count, Family::Restricted);
        (chance + mass, change + mass * difference)
    })
}

#[test]
fn opening_helps_in_a_reversed_world_and_hardly_harms_in_a_steady_one() {
    let (chance, change) = operating_point(0.15);
    assert_near(chance, 0.994126513, 5e-10);
    assert_near(change, -0.341492404, 5e-10);
    let (chance, change) = operating_point(0.85);
    assert_near(chance, 1.43362441e-8, 5e-17);
    assert_near(change, 4.59820882e-9, 5e-18);
}

#[test]
fn a_tie_retains_even_when_rounding_differs() {
    // The same three factors, multiplied in another order.
    let mirrored = channel(&[[0.1, 0.7], [0.2, 0.2], [0.7, 0.1]]);
    for retained in 0..2 {
        let families = Families::new(belief(&[0.3, 0.7]), &[retained]).unwrap();
        for count in 0..200 {
            let evidence = Evidence::from_counts(&mirrored, &[count, 7, count]).unwrap();
            let comparison = families.compare(&evidence).unwrap();
            assert_eq!((comparison.selected(), comparison.log_ratio()), (Family::Restricted, 0.0));
        }
    }
}

#[test]
fn a_refuted_restriction_opens() {
    let channel = channel(&[[1.0, 0.5], [0.0, 0.5]]);
    let families = Families::new(belief(&[0.5, 0.5]), &[0]).unwrap();
    let compare = |counts| families.compare(&Evidence::from_counts(&channel, counts).unwrap());
    assert_eq!(compare(&[3, 0]).unwrap().selected(), Family::Restricted);
    let refuted = compare(&[3, 1]).unwrap();
    assert_eq!((refuted.selected(), refuted.log_ratio()), (Family::Open, f64::INFINITY));
}

#[test]
fn a_candidate_without_prior_weight_cannot_open_the_family() {
    let families = Families::new(belief(&[0.5, 0.5, 0.0]), &[0, 1]).unwrap();
    assert_eq!(families.compare(&evidence(0)).unwrap().selected(), Family::Restricted);
}

#[test]
fn long_records_do_not_underflow() {
    let evidence = Evidence::from_counts(&candidates(), &[150_000, 850_000]).unwrap();
    let comparison = families().compare(&evidence).unwrap();
    assert!(comparison.selected() == Family::Open && comparison.log_ratio().is_finite());
    let restricted = evidence.posterior(families().prior(Family::Restricted)).unwrap();
    assert_eq!(restricted.probabilities(), [0.0, 1.0, 0.0]);
}

#[test]
fn fading_takes_the_posterior_part_of_the_way_back_to_the_prior() {
    let prior = belief(&[0.6, 0.4]);
    let mut evidence = Evidence::none(2);
    evidence.observe(&channel(&[[1.0, 0.0], [0.0, 1.0]]), seen(0)).unwrap();
    evidence.fade(&prior, 0.25).unwrap();
    assert_all_near(evidence.posterior(&prior).unwrap().probabilities(), &[0.9, 0.1]);
}
