//! The measures and their intervals.

use sakshi_inference::intervals::{Confidence, clopper_pearson};
use sakshi_scoring::{Contender, Flags, Noise, PolicyRun, Scorecard, Share, Trial};

fn trial(resolved: bool, steps: u64) -> Trial {
    Trial { resolved, steps, ..Trial::default() }
}

fn contender(name: &str, flags: impl IntoIterator<Item = Option<u64>>) -> Contender {
    let noise = Noise { messages: 1, ..Noise::default() };
    let policy_runs = flags.into_iter().map(|stuck_at| PolicyRun { stuck_at, noise }).collect();
    Contender { name: name.into(), policy_runs }
}

/// The first `hits` of some failed runs are caught.
fn caught(hits: usize, runs: usize, runs_a_task: usize) -> Share {
    let of_task = |at| Trial { task: Some(format!("{}", at / runs_a_task)), ..trial(false, 9) };
    let flags = contender("", (0..runs).map(|at| (at < hits).then_some(1)));
    let card = Scorecard::of(&Vec::from_iter((0..runs).map(of_task)), &[flags], None);
    card.groups[0].detectors[0].measures.caught.unwrap()
}

#[test]
fn independent_runs_get_the_exact_binomial_interval() {
    for (hits, runs) in [(0, 1), (0, 40), (3, 40), (20, 40), (40, 40)] {
        let (ours, exact) =
            (caught(hits, runs, 1), clopper_pearson(hits, runs, Confidence::USUAL).unwrap());
        let error = (ours.low - exact.low).abs().max((ours.high - exact.high).abs());
        assert!(error < 0.012, "{ours:?} {exact:?}");
    }
}

#[test]
fn five_runs_of_a_task_that_agree_weigh_as_one() {
    for hits in [0, 4] {
        let (five, one) = (caught(5 * hits, 100, 5), caught(hits, 20, 1));
        assert!((five.low - one.low).abs() + (five.high - one.high).abs() < 1e-9);
        assert!(five.high > caught(5 * hits, 100, 1).high + 0.05);
    }
}

#[test]
fn the_cap_is_the_lowest_step_that_one_resolved_run_in_twenty_reaches() {
    let from = |source: &str, trial| Trial { source: source.into(), ..trial };
    let mut trials: Vec<_> = (1..=40).map(|steps| from("a", trial(true, steps))).collect();
    trials.extend([
        from("b", trial(true, 5)),
        from("b", trial(false, 8)),
        from("c", trial(false, 42)),
    ]);
    let card = Scorecard::of(&trials, &[], None);
    assert_eq!(card.cap, Some(39));
    assert_eq!(Vec::from_iter(card.caps_by_source.into_values()), [Some(39), Some(6), None]);
    let counts = card.groups[0].detectors[2..].iter().map(|score| {
        let it = score.measures;
        (&*score.detector, [it.caught, it.false_alarms, it.saved].map(|share| share.unwrap().part))
    });
    assert_eq!(Vec::from_iter(counts), [("cap-39", [1, 2, 3]), ("cap-per-source", [1, 2, 2])]);

    let fixed = Scorecard::of(&trials, &[], Some(7));
    assert_eq!(fixed.groups[0].detectors.last().unwrap().detector, "cap-7");
    let hopeless = Scorecard::of(&trials[41..], &[], None);
    assert_eq!((hopeless.cap, hopeless.groups[0].detectors[0].measures.false_alarms), (None, None));
}

#[test]
fn the_first_contender_meets_the_best_baseline_and_the_others_meet_it() {
    let flagged = |resolved, openhands, gemini| Trial {
        flags: Flags { openhands, gemini },
        ..trial(resolved, 10)
    };
    // OpenHands' rules catch more, but with a false alarm in every resolved run.
    let trials = [
        flagged(false, Some(3), Some(5)),
        flagged(false, Some(3), None),
        flagged(true, Some(3), None),
    ];
    let contenders =
        [contender("whole", [Some(2), Some(2), None]), contender("part", [Some(2), None, None])];
    let card = Scorecard::of(&trials, &contenders, None);
    let scores = &card.groups[0].detectors;
    let differences = scores.iter().filter_map(|score| score.difference.as_ref());
    let saved = differences.map(|it| (&*it.from, it.measures.saved.unwrap().part));
    assert_eq!(Vec::from_iter(saved), [("gemini", 11), ("whole", -8)]);
    assert_eq!((scores[0].noise.unwrap().messages, scores[2].noise), (1, None));
}

#[test]
fn a_difference_is_paired_and_has_a_width_even_when_it_is_nothing() {
    let flags = contender("", (0..200).map(|at| (at % 2 == 0).then_some(1)));
    let card = Scorecard::of(&vec![trial(false, 9); 200], &[flags.clone(), flags], None);
    let difference = card.groups[0].detectors[1].difference.as_ref().unwrap();
    let Share { value, low, high, .. } = difference.measures.caught.unwrap();
    assert!(value == 0.0 && low == -high && (0.015..0.022).contains(&high), "{low} {high}");
}
