//! Each mend, beside the published behaviour that it replaces.

use sakshi_appraisal::Gate::{Body, Eye, Tongue};
use sakshi_appraisal::Outcome::{Adverse, Favorable, Neutral};
use sakshi_appraisal::{Contact, Factor, Gate, Grasping, Mind, Nature, Rule, Tuning};

use crate::{DAY, MINUTE, Run, assert_near};

fn mended() -> Run {
    Run::new(Tuning::mended())
}

/// What a probe finds under the published profile and under the mended one.
fn both<T>(probe: impl Fn(&mut Run) -> T) -> [T; 2] {
    [Tuning::published(), Tuning::mended()].map(|tuning| probe(&mut Run::new(tuning)))
}

#[test]
fn the_published_profile_never_expects_a_tool_result() {
    for (gate, outcome) in
        [(Body, Adverse), (Tongue, Adverse), (Body, Favorable), (Tongue, Favorable)]
    {
        for appraisal in Run::new(Tuning::published()).repeat(500, gate, outcome) {
            assert!(!appraisal.impulse.fired(Rule::ExpectedFailure));
            assert!(!appraisal.impulse.fired(Rule::ExpectedSuccess));
        }
    }
}

#[test]
fn each_repeated_failure_lands_softer_down_to_the_least_share() {
    for gate in [Body, Tongue] {
        let failures = mended().repeat(5, gate, Adverse);
        assert!(failures.windows(2).all(|pair| pair[1].felt < pair[0].felt));
        assert_eq!(failures[0].felt_share, 1.0);
        assert!(failures[3].felt_share < 0.6);
        assert!((failures[4].felt_share - 0.45).abs() < 1e-3);
    }
}

#[test]
fn a_predicted_failure_stirs_resignation_in_place_of_anger() {
    let mut run = mended();
    for nth in 1..=6 {
        // Kept out of streaks, which stir resignation too.
        let contact = run.contact(Body, Adverse, "shell:make").with_streak(0);
        let stirred = run.take(&contact).impulse.factors;
        let any = |factors: [Factor; 2]| factors.map(|factor| stirred[factor] > 0.0);
        assert_eq!(any([Factor::Kausidya, Factor::Upeksa]), [nth >= 4; 2], "failure {nth}");
        assert_eq!(any([Factor::Pratigha, Factor::Krodha]), [nth < 4; 2], "failure {nth}");
    }
}

#[test]
fn a_predicted_success_is_quiet() {
    for intensity in [0.4, 0.6] {
        let mut run = mended();
        let pass =
            |nth: i64| run.take(&Contact::new(nth * 5000, Tongue, Favorable, intensity, "t"));
        let [first, .., fifth] = [1, 2, 3, 4, 5].map(pass);
        assert!(fifth.tone.arousal < first.tone.arousal / 2.0);
        assert!(fifth.impulse.fired(Rule::ExpectedSuccess) && !fifth.impulse.fired(Rule::News));
        assert!(fifth.impulse.factors[Factor::Upeksa] > 0.0);
        assert!(fifth.impulse.factors[Factor::Samadhi] > 0.0);
    }
}

#[test]
fn a_contradicted_prediction_lands_in_full() {
    for (usual, upset, news) in
        [(Favorable, Adverse, Rule::BadNews), (Adverse, Favorable, Rule::GoodNews)]
    {
        let [published, mended] = both(|run| {
            run.repeat(3, Tongue, upset);
            run.repeat(6, Tongue, usual);
            run.meet(Tongue, upset, "shell:make")
        });
        assert!(published.felt_share < 0.8);
        assert!(mended.expectation.confidence > 0.99);
        assert_eq!((mended.felt_share, mended.felt), (1.0, 0.6));
        assert!(mended.impulse.fired(news));
    }
}

#[test]
fn the_forecast_follows_a_change_however_long_the_history() {
    let [published, mended] = both(|run| {
        run.repeat(200, Tongue, Favorable);
        run.repeat(4, Tongue, Adverse).remove(3)
    });
    assert!(published.expectation.lean > 0.0);
    assert!(mended.impulse.fired(Rule::ExpectedFailure));
}

#[test]
fn alternating_outcomes_are_never_expected() {
    let mut run = mended();
    for outcome in [Favorable, Adverse].repeat(20) {
        assert_eq!(run.meet(Tongue, outcome, "flaky").surprise, 1.0);
    }
}

#[test]
fn neutral_contacts_add_no_confidence_and_entrench_nothing() {
    let [published, mended] = both(|run| {
        run.meet(Body, Adverse, "shell:make");
        run.repeat(10, Body, Neutral);
        run.meet(Body, Adverse, "shell:make")
    });
    assert!(published.expectation.confidence > 0.9 && published.impulse.fired(Rule::Entrenched));
    assert!(mended.expectation.confidence <= 0.25 && !mended.impulse.fired(Rule::Entrenched));
}

#[test]
fn confidence_fades_with_the_seed_and_a_neutral_contact_does_not_restore_it() {
    let mut run = mended();
    run.repeat(20, Body, Adverse);
    for outcome in [Neutral, Adverse] {
        let contact = Contact::new(run.now_ms + 14 * DAY, Body, outcome, 0.6, "shell:make");
        assert_near(run.take(&contact).expectation.confidence, 0.5);
    }
}

#[test]
fn valence_fades_with_arousal() {
    let [published, mended] = both(|run| {
        run.meet(Body, Adverse, "a");
        run.mind.at(&run.tuning, run.now_ms + 5 * MINUTE).tone()
    });
    assert_near(published.valence, -0.36);
    assert_near(mended.valence, -0.18);
    assert_near(mended.arousal, 0.3);
}

#[test]
fn a_streak_lapses_after_a_pause_even_if_the_mind_is_stirred_meanwhile() {
    let after = |minutes: i64| {
        both(|run| {
            run.repeat(3, Body, Adverse);
            run.mind.stir(&run.tuning, run.now_ms + 20 * MINUTE, Factor::Smrti, 0.5);
            run.now_ms += minutes * MINUTE;
            run.meet(Body, Adverse, "a");
            run.mind.streaks().adverse
        })
    };
    assert_eq!(after(29), [4, 4]);
    assert_eq!(after(30), [4, 1]);
}

#[test]
fn a_backward_timestamp_decays_no_interval_twice() {
    let [published, mended] = both(|run| {
        run.tuning.decay.least_gap_ms = 0;
        let late = 14 * DAY;
        run.take(&Contact::new(late, Body, Adverse, 0.6, "a"));
        run.take(&Contact::new(0, Eye, Neutral, 0.0, "a"));
        let seed = run.seeds.get("a").unwrap();
        let anger = run.mind.at(&run.tuning, late).level(Factor::Krodha);
        (anger, seed.potency_at(&run.tuning, late) / seed.potency)
    });
    assert_eq!(published, (0.0, 0.5));
    assert_eq!(mended, (0.35 * 0.6, 1.0));
}

#[test]
fn only_a_check_lowers_self_delusion() {
    for gate in Gate::ALL {
        for nature in [None, Some(Nature::Parinispanna)] {
            let [published, mended] = both(|run| {
                run.mind.shift(&run.tuning, 0, Grasping::Moha, 0.5);
                let mut contact = Contact::new(0, gate, Favorable, 0.6, "a");
                contact.nature = nature;
                run.take(&contact);
                run.mind.level(Grasping::Moha)
            });
            assert_eq!(published < 0.5, matches!(gate, Tongue | Body) || nature.is_some());
            assert_near(mended, if gate == Tongue { published } else { 0.5 });
        }
    }
}

#[test]
fn declaring_a_guess_costs_no_more_than_saying_nothing() {
    let after = |nature| -> [Mind; 2] {
        both(|run| {
            let mut contact = run.contact(Eye, Favorable, "a");
            contact.nature = nature;
            run.take(&contact);
            run.mind.clone()
        })
    };
    let ([published, mended], silent) = (after(Some(Nature::Parikalpita)), after(None));
    assert!(published.grip() > silent[0].grip());
    assert_eq!(mended, silent[1]);
}

#[test]
fn quick_contacts_leave_room_in_every_factor() {
    let [published, mended] = both(|run| {
        for n in 0..500 {
            run.take(&Contact::new(n * 100, Body, Favorable, 0.3, "a").with_streak(0));
        }
        run.mind.level(Factor::Virya)
    });
    assert!(published > 0.99 && mended < 0.8, "{published} {mended}");
}
