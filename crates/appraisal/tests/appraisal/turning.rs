use sakshi_appraisal::{Factor, Grasping, Mind, NoAntidote, Target, Tuning, Wisdom};

use crate::{MINUTE, assert_near};

#[test]
fn a_factor_decays_then_turns_into_its_antidote() {
    let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
    mind.stir(&tuning, 0, Factor::Mraksa, 0.8);
    mind.stir(&tuning, 0, Factor::Hri, 0.4);
    let turning = mind.turn(&tuning, 5 * MINUTE, Factor::Mraksa, Some("say so")).unwrap();

    assert_near(turning.before, 0.4);
    assert_near(turning.after, 0.4 * 0.35);
    assert_eq!(mind.level(Factor::Mraksa), turning.after);
    assert_near(mind.level(Factor::Hri), 0.2 + 0.3 * 0.8);
    assert_eq!((turning.antidote, turning.wisdom), (Factor::Hri, Wisdom::Adarsa));
    assert_eq!((&*turning.commitment, turning.at_ms), ("say so", mind.at_ms()));
    assert_eq!(mind.turnings(), [turning]);
}

#[test]
fn every_grasping_turns_through_discernment_and_has_no_floor() {
    for grasping in Grasping::ALL {
        let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
        mind.shift(&tuning, 0, grasping, 0.02);
        let turning = mind.turn(&tuning, 0, grasping, None).unwrap();
        assert_near(mind.level(grasping), 0.012);
        assert_eq!((mind.level(Factor::Prajna), turning.wisdom), (0.3, Wisdom::Samata));
    }
}

#[test]
fn a_factor_turned_below_the_floor_goes_and_an_absent_one_still_raises_its_antidote() {
    let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
    mind.stir(&tuning, 0, Factor::Krodha, 0.05);
    mind.turn(&tuning, 0, Factor::Krodha, None).unwrap();
    mind.turn(&tuning, 0, Factor::Kausidya, None).unwrap();
    assert!(mind.factors().iter().eq([(Factor::Advesa, 0.3), (Factor::Virya, 0.3)]));
}

#[test]
fn a_factor_without_an_antidote_is_refused_and_nothing_changes() {
    let mut mind = Mind::new(0);
    let refused = mind.turn(&Tuning::default(), MINUTE, Factor::Virya, None);
    assert_eq!((refused, mind), (Err(NoAntidote(Factor::Virya)), Mind::new(0)));
}

#[test]
fn the_log_keeps_the_latest_turnings_with_a_bounded_or_stock_commitment() {
    let (tuning, mut mind) = (Tuning::default(), Mind::new(0));
    let long = "悔".repeat(1500);
    for at_ms in 0..40 {
        let commitment = [Some(" "), None, Some(&*long)][at_ms as usize % 3];
        mind.turn(&tuning, at_ms, Factor::Middha, commitment).unwrap();
    }
    assert!(mind.turnings().iter().map(|turning| turning.at_ms).eq(8..40));
    assert_eq!(mind.turnings()[0].commitment.chars().count(), 1000);
    for stock in &mind.turnings()[1..3] {
        assert_eq!(stock.commitment, Wisdom::Krtyanusthana.practice());
    }
}

#[test]
fn a_target_tells_a_grasping_from_the_factor_of_the_same_name() {
    assert_eq!("moha".parse(), Ok(Target::Factor(Factor::Moha)));
    for grasping in Grasping::ALL {
        assert_eq!(format!("atma-{grasping}").parse(), Ok(Target::Grasping(grasping)));
    }
    assert!("sneha".parse::<Target>().unwrap_err().to_string().contains("atma-sneha"));
}
