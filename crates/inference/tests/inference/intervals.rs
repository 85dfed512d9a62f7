//! The interval procedures. Reference values are from SciPy 1.17.1, by the function named.

use sakshi_inference::InferenceError;
use sakshi_inference::intervals::{
    Bounds, Confidence, Decision, Draws, FastDraws, Interval, JointPlan, Sample, Status,
    clopper_pearson, holm,
};

use crate::assert_near;

const USUAL: Confidence = Confidence::USUAL;
const SMALL: [f64; 10] = [0.3, -0.1, 0.4, 0.2, 0.5, 0.1, 0.6, 0.3, -0.25, 0.05];
const WIDE: [f64; 6] = [1.5, -2.0, 3.25, 0.5, -0.75, 4.0];

fn sample(values: &[f64]) -> Sample {
    Sample::new(vec![values.to_vec()]).unwrap()
}

fn wins(wins: usize, of: usize) -> Sample {
    sample(&[vec![1.0; wins], vec![-1.0; of - wins], vec![0.0; 7]].concat())
}

fn skewed() -> Vec<f64> {
    (0..40).map(|at| (f64::from(at).sin() * 2.0).exp() - 1.0).collect()
}

#[track_caller]
fn assert_ends(found: Interval, low: f64, high: f64, tolerance: f64) {
    assert_near(found.low, low, tolerance);
    assert_near(found.high, high, tolerance);
}

/// Hands out the given indices, round and round.
struct Scripted(std::iter::Cycle<std::vec::IntoIter<u32>>);

impl Draws for Scripted {
    fn indices(&mut self, _: u32, out: &mut [u32]) {
        out.iter_mut().zip(&mut self.0).for_each(|(to, index)| *to = index);
    }
}

fn scripted(indices: Vec<u32>) -> Scripted {
    Scripted(indices.into_iter().cycle())
}

#[test]
fn welch_agrees_with_ttest_1samp_and_ttest_ind() {
    assert_ends(sample(&SMALL).welch(USUAL), 0.020134460194346143, 0.39986553980565376, 1e-12);
    // Two strata are two independent samples, each scaled by its weight and one negated.
    let strata = Sample::new(vec![SMALL.to_vec(), WIDE.to_vec()]).unwrap();
    let ninety = strata.welch(Confidence::new(0.9).unwrap());
    assert_ends(ninety, -0.17492990636188044, 1.2499299063618803, 1e-11);
}

#[test]
fn student_quantiles_agree_with_t_isf_from_two_units_to_a_million() {
    for (units, quantiles) in [
        (2, [1.0, 12.706204736174705, 6366.197671315936]),
        (3, [0.8164965809277261, 4.302652729749464, 99.99249984374454]),
        (60, [0.6786707778017197, 2.000995378088268, 4.173572020183206]),
        (61, [0.6786007206481355, 2.0002978220142604, 4.168565017864592]),
        (1000, [0.6747354103467192, 1.9623414611334498, 3.9063595611022115]),
        (1_000_000, [0.6744899955313326, 1.9599663568164796, 3.890607581818761]),
    ] {
        let sample = sample(&(0..units).map(f64::from).collect::<Vec<_>>());
        for (share, expected) in [0.5, 0.95, 0.9999].into_iter().zip(quantiles) {
            let reach = sample.welch(Confidence::new(share).unwrap()).high - sample.mean();
            assert_near(reach / sample.standard_error() / expected, 1.0, 1e-6);
        }
    }
}

#[test]
fn resampled_intervals_agree_with_a_million_resamples_in_scipy_and_numpy() {
    let found = sample(&skewed()).bootstrap(USUAL, 200_000, &mut FastDraws::new(3)).unwrap();
    assert_ends(found.percentile, 0.6179, 2.1709, 0.012);
    assert_ends(found.studentised.unwrap(), 0.6286, 2.2957, 0.012);
}

#[test]
fn quantiles_are_interpolated_and_one_constant_resample_withholds_bootstrap_t() {
    // The resampled means are 0, 2, 2 and 4.
    let mut draws = scripted(vec![0, 0, 0, 1, 1, 0, 1, 1]);
    let found = sample(&[0.0, 4.0]).bootstrap(USUAL, 4, &mut draws).unwrap();
    assert_ends(found.percentile, 0.15, 3.85, 1e-12);
    assert_eq!((found.studentised, found.degenerate), (None, 2));
}

#[test]
fn a_resample_is_degenerate_only_when_every_stratum_is_constant() {
    let decimals = [vec![-0.1; 63], vec![0.9]].concat();
    let count = |strata, indices| {
        Sample::new(strata).unwrap().bootstrap(USUAL, 5, &mut scripted(indices)).unwrap().degenerate
    };
    assert_eq!(count(vec![decimals.clone()], (0..63).collect()), 5);
    assert_eq!(count(vec![decimals, vec![1.0, 2.0]], vec![0, 1]), 0);
}

#[test]
fn a_small_spread_on_a_large_value_keeps_its_digits() {
    let spread: Vec<f64> = (0..50).map(|at| f64::from(at % 7) / 1024.0).collect();
    let moved: Vec<f64> = spread.iter().map(|value| value + 1e12).collect();
    assert_eq!(sample(&moved).standard_error(), sample(&spread).standard_error());
}

#[test]
fn estimated_exact_and_unavailable_are_three_statuses() {
    let nearly = sample(&[0.1, 0.1 + 1e-15, 0.1]);
    let (constant, exact) = (sample(&[0.1; 3]), nearly.known_to_be(0.1).unwrap());
    let statuses = [&nearly, &exact, &constant].map(Sample::status);
    assert_eq!(statuses, [Status::Estimated, Status::Exact, Status::Unavailable]);
    assert_ends(constant.welch(USUAL), 0.1, 0.1, 0.0);
    assert!(matches!(sample(&SMALL).known_to_be(0.3), Err(InferenceError::NotExact { .. })));

    let plan = JointPlan::new(USUAL, 99, USUAL).unwrap();
    let maxima = plan.maxima([&nearly, &exact, &constant], &mut FastDraws::new(1)).unwrap();
    let region = plan.region(&[maxima]).unwrap();
    assert!(matches!(region.bounds(&nearly), Bounds::Estimated(_)));
    assert_eq!(region.bounds(&exact), Bounds::Exact(0.1));
    assert_eq!(region.bounds(&constant), Bounds::Unavailable);
}

#[test]
fn exact_sign_flips_agree_with_permutation_test_and_binomtest() {
    let p = |sample: Sample| sample.exact_sign_flip().unwrap().p();
    assert_eq!(p(sample(&[1.0, 2.0, 3.0])), 0.25);
    assert_eq!(p(sample(&SMALL)), 0.04296875);
    assert_eq!(p(sample(&[&SMALL[..], &WIDE].concat())), 0.16644287109375);
    assert_eq!(p(sample(&[0.1, 0.2, -0.3])), 1.0);
    assert_eq!(p(sample(&[0.0, 0.0])), 1.0);
    assert_near(p(wins(20, 27)), 0.0191572904586792, 1e-12);
    assert_near(p(wins(40, 100)), 0.05688793364098089, 1e-12);
    assert_near(p(wins(250_500, 500_000)), 0.15771466081674676, 1e-7);
    assert_near(p(wins(250_010, 500_000)), 0.9785633789660559, 1e-4);
    assert_eq!(sample(&skewed()).exact_sign_flip(), None);
}

#[test]
fn a_simulated_sign_flip_approaches_the_exact_one_and_is_never_zero() {
    let p = |sample: Sample, flips| sample.sign_flip(flips, &mut FastDraws::new(9)).unwrap().p();
    assert_near(p(sample(&SMALL), 400_000), 0.04296875, 0.0012);
    assert_near(p(wins(60, 100), 400_000), 0.05688793364098089, 0.0014);
    assert_eq!(p(wins(100, 100), 1023), 1.0 / 1024.0);
}

#[test]
fn clopper_pearson_agrees_with_proportion_ci() {
    for (hits, trials, low, high) in [
        (0, 8191, 0.0, 0.00045025624725544334),
        (3, 10, 0.06673951117773447, 0.652452850060008),
        (4000, 8191, 0.47746049934001195, 0.49922952408459936),
        (8191, 8191, 0.9995497437527445, 1.0),
        (500_000, 1_000_000, 0.4990195191953118, 0.5009804808046883),
    ] {
        assert_ends(clopper_pearson(hits, trials, USUAL).unwrap(), low, high, 1e-9);
    }
}

#[test]
fn holm_steps_down_and_leaves_a_close_simulated_test_unresolved() {
    // Their p-values are 2/2⁵, 2/2⁹ and 2/2⁷.
    let exact = [5, 9, 7].map(|count| wins(count, count).exact_sign_flip().unwrap());
    let found: Vec<_> = holm(&exact, USUAL).iter().map(|test| (test.p, test.decision)).collect();
    let (reject, retain) = (Decision::Reject, Decision::Retain);
    assert_eq!(found, [(1.0 / 16.0, retain), (3.0 / 256.0, reject), (1.0 / 32.0, reject)]);

    let decide = |flips| {
        let test = sample(&SMALL).sign_flip(flips, &mut FastDraws::new(2)).unwrap();
        holm(&[test], USUAL)[0].decision
    };
    assert_eq!([decide(200), decide(100_000)], [Decision::Unresolved, reject]);
}

#[test]
fn the_ranks_of_a_region_agree_with_binom_ppf() {
    let ranks =
        |count| JointPlan::new(USUAL, count, Confidence::new(0.99).unwrap()).unwrap().ranks();
    assert_eq!(ranks(20), [16, 19, 21]);
    assert_eq!(ranks(1023), [953, 972, 990]);
    assert_eq!(ranks(16383), [15491, 15564, 15636]);
    assert_eq!(ranks(1_000_000), [949_438, 950_000, 950_562]);
}

#[test]
fn copies_cost_a_region_nothing_and_independent_blocks_widen_it() {
    let plan = JointPlan::new(USUAL, 20_000, USUAL).unwrap();
    let values: Vec<f64> = (0..500).map(|at| f64::from(at).sin()).collect();
    let (column, opposite) =
        (sample(&values), sample(&values.iter().map(|v| -v).collect::<Vec<_>>()));
    let block = |columns: &[&Sample], seed| {
        plan.maxima(columns.iter().copied(), &mut FastDraws::new(seed)).unwrap()
    };
    let alone = plan.region(&[block(&[&column], 1)]).unwrap();
    assert_near(alone.critical, 1.96, 0.05);
    assert!(alone.bracket.low < alone.critical && alone.critical < alone.bracket.high);
    assert_eq!(plan.region(&[block(&[&column, &opposite].repeat(5), 1)]).unwrap(), alone);
    // Šidák's value for two independent means.
    let two = plan.region(&[block(&[&column], 1), block(&[&column], 2)]).unwrap();
    assert_near(two.critical, 2.236, 0.05);
}

#[test]
fn fast_indices_are_uniform_and_unrelated_to_their_neighbours() {
    for bound in [7, 16] {
        let mut indices = vec![0; 400_003];
        FastDraws::new(4).indices(bound, &mut indices);
        // The next lane, the next byte of a word, and the next step.
        for lag in [1, 16, 64] {
            let mut cells = vec![0.0_f64; (bound * bound) as usize];
            indices
                .iter()
                .zip(&indices[lag..])
                .for_each(|(a, b)| cells[(a * bound + b) as usize] += 1.0);
            let (freedom, expected) = (cells.len() as f64, 400_000.0 / cells.len() as f64);
            let chi_squared: f64 =
                cells.iter().map(|seen| (seen - expected).powi(2) / expected).sum();
            assert_near(chi_squared, freedom, 5.0 * (2.0 * freedom).sqrt());
        }
    }
}

#[test]
fn bad_samples_and_budgets_are_refused() {
    for strata in [vec![], vec![vec![1.0]], vec![vec![1.0, f64::NAN]], vec![vec![1.0, 1e200]]] {
        assert!(Sample::new(strata).is_err());
    }
    let mut draws = FastDraws::new(0);
    assert!(sample(&SMALL).bootstrap(USUAL, 0, &mut draws).is_err());
    assert!(sample(&SMALL).sign_flip(usize::MAX, &mut draws).is_err());
    let plan = JointPlan::new(USUAL, 9, USUAL).unwrap();
    assert!(plan.maxima([&sample(&SMALL), &sample(&WIDE)], &mut draws).is_err());
    assert!(Confidence::new(95.0).is_err() && clopper_pearson(3, 2, USUAL).is_err());
}
