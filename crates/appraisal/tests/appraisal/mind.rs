//! What the layer above does with a mind, besides feeding it contacts.

use sakshi_appraisal::Gate::{Body, Eye, Tongue};
use sakshi_appraisal::Outcome::{Adverse, Favorable};
use sakshi_appraisal::{Factor, Grasping, Mind, Rule, Tuning};

use crate::{MINUTE, Run, assert_near};

#[test]
fn any_factor_can_be_stirred_and_stirs_saturate_after_decay() {
    let tuning = Tuning::default();
    for factor in Factor::ALL {
        let mut mind = Mind::new(0);
        mind.stir(&tuning, 0, factor, 0.8);
        mind.stir(&tuning, 5 * MINUTE, factor, 0.5);
        assert_near(mind.level(factor), 0.4 + 0.5 * 0.6);
        assert_eq!((mind.factors().iter().count(), mind.contacts()), (1, 0));
    }
}

#[test]
fn a_stir_below_the_floor_leaves_nothing() {
    let mut mind = Mind::new(0);
    mind.stir(&Tuning::default(), 0, Factor::Maya, 0.019);
    assert_eq!(mind, Mind::new(0));
}

#[test]
fn a_grasping_shifts_within_its_range_and_the_highest_is_the_grip() {
    let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
    mind.shift(&tuning, 0, Grasping::Sneha, 0.3);
    for (delta, level) in [(0.75, 0.75), (f64::NAN, 0.75), (0.75, 1.0), (-0.5, 0.5), (-9.0, 0.0)] {
        mind.shift(&tuning, 0, Grasping::Mana, delta);
        assert_eq!((mind.level(Grasping::Mana), mind.grip()), (level, f64::max(level, 0.3)));
    }
}

#[test]
fn a_later_copy_has_decayed_by_each_half_life() {
    let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
    mind.stir(&tuning, 0, Factor::Krodha, 0.8);
    mind.shift(&tuning, 0, Grasping::Drsti, 0.8);
    assert_near(mind.at(&tuning, 5 * MINUTE).level(Factor::Krodha), 0.4);
    let later = mind.at(&tuning, 50 * MINUTE);
    assert_near(later.grip(), 0.4);
    assert_eq!((later.level(Factor::Krodha), later.at_ms()), (0.0, 50 * MINUTE));
}

#[test]
fn leading_factors_leave_out_the_universal_ones() {
    let mut run = Run::new(Tuning::default());
    run.meet(Body, Adverse, "a");
    let factors = run.mind.factors();
    assert!(factors[Factor::Sparsa] > factors[Factor::Pratigha]);
    let leading: Vec<_> = factors.leading(3).into_iter().map(|(factor, _)| factor).collect();
    assert_eq!(leading, [Factor::Pratigha, Factor::Krodha, Factor::Vitarka]);
}

#[test]
fn an_appraisal_lists_the_rules_that_fired() {
    use Rule::*;
    let appraisal = Run::new(Tuning::default()).meet(Body, Adverse, "self:diff");
    let fired: Vec<_> = appraisal.impulse.rules().collect();
    assert_eq!(fired, [EveryContact, BodyAdverse, News, BadNews, OwnOutput]);
}

#[test]
fn reading_kept_out_of_streaks_breeds_no_conceit() {
    let conceit = |streak| {
        let mut run = Run::new(Tuning::mended());
        for file in 0..40 {
            let mut contact = run.contact(Eye, Favorable, &format!("read:{file}"));
            contact.streak = streak;
            run.take(&contact);
        }
        run.mind.level(Grasping::Mana)
    };
    assert_eq!([None, Some(0)].map(conceit), [1.0, 0.0]);
}

#[test]
fn a_given_streak_fires_the_rules_as_the_minds_own_would_and_leaves_that_alone() {
    let (mut counted, mut told) = (Run::new(Tuning::mended()), Run::new(Tuning::mended()));
    for failures in 1..=6 {
        counted.meet(Body, Favorable, "edit:a");
        told.meet(Body, Favorable, "edit:a");
        let own = told.mind.streaks();
        let contact = told.contact(Tongue, Adverse, "shell:make").with_streak(failures);
        let stirred = told.take(&contact).impulse;
        assert_eq!(told.mind.streaks(), own);
        assert!(!counted.meet(Tongue, Adverse, "shell:make").impulse.fired(Rule::AdverseStreak));

        let unbroken = Run::new(Tuning::mended()).repeat(failures as usize, Tongue, Adverse);
        let expected = &unbroken.last().unwrap().impulse;
        assert!(stirred.rules().eq(expected.rules()));
        assert_eq!(stirred.fired(Rule::LongAdverseStreak), failures >= 4);
    }
}
