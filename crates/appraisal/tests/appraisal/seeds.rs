//! Perfuming beyond what the vectors pin, recall and pruning.

use proptest::prelude::*;
use sakshi_appraisal::Gate::{Body, Ear, Eye};
use sakshi_appraisal::Outcome::{Adverse, Favorable, Neutral};
use sakshi_appraisal::{Contact, Factor, Mind, Recalled, Seeds, Tuning};

use crate::{DAY, Run, assert_near, seeded};

/// A run that met each situation once, neutrally, at the given time and intensity.
fn planted(situations: &[(&str, i64, f64)]) -> Run {
    let mut run = Run::new(Tuning::default());
    for &(situation, at_ms, intensity) in situations {
        run.take(&Contact::new(at_ms, Eye, Neutral, intensity, situation));
    }
    run
}

fn names<'a>(recalled: &[Recalled<'a>]) -> Vec<&'a str> {
    recalled.iter().map(|it| it.situation).collect()
}

fn stored(seeds: &Seeds) -> Vec<&str> {
    seeds.iter().map(|(situation, _)| situation).collect()
}

#[test]
fn tags_are_the_three_strongest_stirs_then_the_old_ones_up_to_five() {
    use Factor::*;
    let mut run = Run::new(Tuning::default());
    let mut tags_after = |gate, outcome| {
        run.meet(gate, outcome, "a");
        run.seeds.get("a").unwrap().tags().collect::<Vec<_>>()
    };
    // Restlessness and doubt tie for third place, and restlessness was stirred first.
    assert_eq!(tags_after(Body, Adverse), [Pratigha, Krodha, Auddhatya]);
    assert_eq!(tags_after(Ear, Favorable), [Sraddha, Prasrabdhi, Pratigha, Krodha, Auddhatya]);
    assert_eq!(tags_after(Body, Favorable), [Prasrabdhi, Virya, Sraddha, Pratigha, Krodha]);
}

#[test]
fn a_seed_keeps_its_latest_gate_and_note_and_its_first_time() {
    let mut run = Run::new(Tuning::default());
    run.take(&Contact::new(1, Eye, Neutral, 0.5, "a").with_note("old"));
    run.take(&Contact::new(2, Eye, Neutral, 0.5, "a").with_note("é".repeat(600)));
    run.take(&Contact::new(3, Ear, Neutral, 0.5, "a"));
    let seed = run.seeds.get("a").unwrap();
    assert_eq!((seed.gate, seed.first_at_ms, seed.last_at_ms), (Ear, 1, 3));
    assert_eq!(seed.lesson, Some("é".repeat(500)));
}

#[test]
fn recall_ranks_the_situation_over_its_kind_and_ties_by_age() {
    let keys = ["sh:z", "read:a", "sh:y", "shell:a", "sh:a", "sh:x"];
    let run = planted(&keys.map(|key| (key, 0, 1.0)));
    let recalled = run.seeds.manifest(&run.tuning, &run.mind, 14 * DAY, "sh:a");
    assert_eq!(names(&recalled), ["sh:a", "sh:z", "sh:y"]);
    assert_near(recalled[0].score, 0.6 / 2.0);
    assert_near(recalled[1].score, 0.6 / 4.0);
}

#[test]
fn a_key_without_a_kind_recalls_only_itself() {
    let run = planted(&["make", "make:all", ":a", ":b"].map(|key| (key, 0, 1.0)));
    for key in ["make", ":a"] {
        assert_eq!(names(&run.seeds.manifest(&run.tuning, &run.mind, 0, key)), [key]);
    }
}

#[test]
fn recall_favours_seeds_that_match_a_mood_while_it_lasts() {
    let mut run = Run::new(Tuning::default());
    run.take(&Contact::new(0, Ear, Favorable, 1.0, "chat:praise"));
    run.mind = Mind::new(0);
    run.take(&Contact::new(0, Ear, Adverse, 1.0, "chat:rebuke"));
    let recall = |at_ms| run.seeds.manifest(&run.tuning, &run.mind, at_ms, "chat:new");
    assert_eq!(names(&recall(0)), ["chat:rebuke", "chat:praise"]);
    assert_near(recall(0)[0].score, 0.6 * 0.5 * (1.0 + 0.3 * 0.8 * 0.8));
    assert_eq!(names(&recall(DAY)), ["chat:praise", "chat:rebuke"]);
}

#[test]
fn a_faded_seed_is_kept_and_listed_but_does_not_come_to_mind() {
    let run = planted(&[("a", 0, 1.0)]);
    assert_eq!(run.seeds.manifest(&run.tuning, &run.mind, 100 * DAY, "a"), []);
    assert_eq!(names(&run.seeds.strongest(&run.tuning, 100 * DAY)), ["a"]);
}

#[test]
fn without_a_situation_the_five_most_potent_are_recalled() {
    let run = planted(&[
        ("old", 0, 1.0),
        ("a", 28 * DAY, 0.1),
        ("b", 28 * DAY, 0.5),
        ("c", 28 * DAY, 0.3),
        ("d", 28 * DAY, 0.2),
        ("e", 28 * DAY, 0.4),
    ]);
    assert_eq!(names(&run.seeds.strongest(&run.tuning, 28 * DAY)), ["b", "e", "c", "d", "a"]);
}

#[test]
fn pruning_removes_the_weakest_after_decay() {
    let mut run = planted(&[("old", 0, 1.0), ("firm", 28 * DAY, 0.9), ("faint", 28 * DAY, 0.1)]);
    assert_eq!(run.seeds.prune(&run.tuning), [""; 0]);
    run.tuning.seeds.most = 1;
    assert_eq!(run.seeds.prune(&run.tuning), ["old", "faint"]);
    assert_eq!(stored(&run.seeds), ["firm"]);
}

#[test]
fn a_forgotten_situation_is_news_again() {
    let mut run = Run::new(Tuning::mended());
    run.repeat(5, Body, Adverse);
    assert_eq!(run.seeds.forget("shell:make").unwrap().count, 5);
    assert!(run.seeds.is_empty() && run.seeds.forget("shell:make").is_none());
    assert_eq!(run.meet(Body, Adverse, "shell:make").surprise, 1.0);
}

proptest! {
    #![proptest_config(seeded())]

    /// The store's queue against a search of every seed, through all that can outdate the queue.
    #[test]
    fn a_full_store_always_drops_its_weakest_seed(
        steps in prop::collection::vec((0..12, -20..40_i64, 0.0..1.0, 0..12), 1..80)
    ) {
        let (mut run, mut roomy) = (Run::new(Tuning::default()), Tuning::default());
        run.tuning.seeds.most = 4;
        for (key, days, intensity, twist) in steps {
            let situation = format!("s:{key}");
            match (twist, run.seeds.get(&situation).cloned()) {
                (0, _) => drop(run.seeds.forget(&situation)),
                (1, Some(mut seed)) => {
                    seed.potency /= 50.0;
                    run.seeds.insert(&situation, seed);
                }
                (2, _) => {
                    roomy.decay.seed_half_life_ms = (days + 50) as u64 * DAY as u64;
                    run.tuning.decay = roomy.decay.clone();
                }
                _ => {}
            }
            run.now_ms += days * DAY + 1;
            let contact = Contact::new(run.now_ms, Eye, Neutral, intensity, situation);
            let mut expected = run.seeds.clone();
            run.mind.clone().meet(&roomy, &contact, &mut expected);
            if expected.len() > 4 {
                let latest = expected.iter().map(|(_, seed)| seed.last_at_ms).max().unwrap();
                let potencies = expected.iter().map(|(key, it)| (key, it.potency_at(&roomy, latest)));
                let weakest = potencies.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0.to_owned();
                expected.forget(&weakest);
            }
            run.take(&contact);
            prop_assert_eq!(&run.seeds, &expected);
        }
    }
}
