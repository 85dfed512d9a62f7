use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sakshi_parliament::{Action, Debate, Flip, Voice};

use crate::{action, assert_near, cliff, debate, voice};

fn flip(debate: &Debate) -> Flip {
    debate.decide().unwrap().flip.unwrap()
}

/// The result of the debate, held again with one strength changed.
fn rerun(debate: &Debate, voice: usize, strength: f64) -> Option<String> {
    let mut changed = debate.clone();
    changed.voices[voice].strength = strength;
    changed.decide().unwrap().chosen
}

#[test]
fn an_earlier_rival_needs_only_to_draw_level_and_a_later_one_to_pass() {
    let voices = [voice("a", 1.0), voice("b", 3.0)];
    let (x, y) = (action("x", &[("a", 1.0)]), action("y", &[("b", 0.5)]));
    assert_eq!(flip(&debate(voices.clone(), [x.clone(), y.clone()])).to, 1.5);
    let passing = flip(&debate(voices, [y, x])).to;
    assert!(passing > 1.5);
    assert_near(passing, 1.5);
}

#[test]
fn strength_may_fall_to_zero_but_not_below() {
    let (idle, keen) = (action("idle", &[]), action("keen", &[("a", 1.0)]));
    assert_eq!(flip(&debate([voice("a", 0.3)], [idle.clone(), keen.clone()])).to, 0.0);
    assert_eq!(debate([voice("a", 0.3)], [keen, idle]).decide().unwrap().flip, None);
}

#[test]
fn imposing_or_lifting_a_veto_is_a_flip() {
    let imposed = flip(&cliff(0.25));
    assert_eq!(
        (&*imposed.voice, imposed.to, imposed.chosen.as_deref()),
        ("caution", 0.5, Some("wait"))
    );
    let lifted = flip(&cliff(2.0));
    assert_eq!(lifted.chosen.unwrap(), "leap");
    assert!(lifted.to < 0.5);
    assert_near(lifted.to, 0.5);
}

#[test]
fn an_action_under_two_vetoes_is_beyond_any_one_voice() {
    let mut debate = cliff(1.0).with_voice(Voice::new("duty", "caution", 1.0, 1.0).with_veto(0.5));
    assert_eq!(debate.decide().unwrap().flip, None);
    debate.voices[2].veto = None;
    assert_eq!(flip(&debate).voice, "caution");
}

#[test]
fn scores_that_converge_slowly_flip_where_they_first_tie() {
    let actions = [action("gaining", &[("a", 0.500_000_01)]), action("held", &[("a", 0.5)])];
    let debate = debate([voice("a", 0.0)], actions).with_commitment("held", 0.25);
    let to = flip(&debate).to;
    assert_eq!(rerun(&debate, 0, to).unwrap(), "gaining");
    assert_eq!(rerun(&debate, 0, to * (1.0 - 1e-7)).unwrap(), "held");
}

const EXTREMES: &[f64] = &[5e-324, 1e-300, 1e17, 2e299];

/// Quarters make exact ties common, and tenths make ties that rounding blurs.
fn number(least: i32, most: i32) -> impl Strategy<Value = f64> + Clone {
    prop_oneof![
        (least * 4..=most * 4).prop_map(|it| f64::from(it) / 4.0),
        (least * 10..=most * 10).prop_map(|it| f64::from(it) / 10.0),
        f64::from(least)..=f64::from(most),
    ]
}

fn debates(strength: impl Strategy<Value = f64>) -> impl Strategy<Value = Debate> {
    use prop::{collection::vec, option};
    let archetype = select(&["p", "q", "r"][..]);
    let veto = option::weighted(0.4, select(&[0.1, 0.25, 0.5][..]));
    let voices = vec((archetype.clone(), number(-1, 1), strength, veto), 0..5);
    let actions = vec(vec((archetype, number(-1, 1)), 0..4), 1..5);
    let extras = (number(0, 1), option::of((any::<prop::sample::Index>(), number(0, 1))));
    (voices, actions, extras).prop_map(|(voices, actions, (relevance, commitment))| {
        let mut debate = Debate::new().with_relevance("p", relevance);
        for (index, (archetype, valence, strength, veto)) in voices.into_iter().enumerate() {
            let mut voice = Voice::new(format!("v{index}"), archetype, valence, strength);
            voice.veto = veto;
            debate.voices.push(voice);
        }
        let named = |(index, it): (usize, &Vec<_>)| action(&format!("a{index}"), it);
        debate.actions = actions.iter().enumerate().map(named).collect::<Vec<Action>>();
        match commitment {
            Some((index, bonus)) => {
                debate.with_commitment(format!("a{}", index.index(actions.len())), bonus)
            }
            None => debate,
        }
    })
}

/// Every strength of one voice at which anything can change: where two scores cross, where a veto
/// starts, and 0. Between two of them the result is constant. It shares no code with the library.
fn turning_points(debate: &Debate, index: usize) -> Vec<f64> {
    let stance = |voice: &Voice, action: &Action| {
        let relevance = debate.relevance.get(&voice.archetype).unwrap_or(&1.0);
        relevance * voice.valence * action.affinity.get(&voice.archetype).unwrap_or(&0.0)
    };
    let line = |action: &Action| {
        let others = debate.voices.iter().enumerate().filter(|(other, _)| *other != index);
        let bonus =
            debate.commitment.iter().filter(|it| it.action == action.name).map(|it| it.bonus);
        let rest: f64 = others.map(|(_, it)| it.strength * stance(it, action)).chain(bonus).sum();
        (rest, stance(&debate.voices[index], action))
    };
    let lines: Vec<_> = debate.actions.iter().map(line).collect();
    let mut points = vec![0.0];
    for (rest, slope) in &lines {
        points.extend(debate.voices[index].veto.map(|veto| veto / -slope));
        points.extend(lines.iter().map(|(other, steep)| (other - rest) / (slope - steep)));
    }
    points
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_smaller_change_flips_the_vote(debate in debates(number(0, 2))) {
        let decision = debate.decide().unwrap();
        let reported = decision.flip.map_or(f64::INFINITY, |it| (it.to - it.from).abs());
        for (index, voice) in debate.voices.iter().enumerate() {
            let around = |point: f64| [point, point - 1e-7, point + 1e-7];
            for strength in turning_points(&debate, index).into_iter().flat_map(around) {
                let smaller = (strength - voice.strength).abs() < reported - 1e-9 * (1.0 + strength);
                if smaller && (0.0..1e6).contains(&strength) {
                    let result = rerun(&debate, index, strength);
                    prop_assert_eq!(&result, &decision.chosen, "{} at {}", voice.name, strength);
                }
            }
        }
    }

    #[test]
    fn the_reported_change_flips_the_vote_at_any_scale(
        debate in debates(prop_oneof![8 => number(0, 2), 1 => select(EXTREMES)])
    ) {
        let decision = debate.decide().unwrap();
        prop_assert!(decision.actions.iter().all(|tally| tally.score.is_finite()));
        prop_assert!(decision.margin.is_none_or(|margin| margin.is_finite() && margin >= 0.0));
        if let Some(flip) = decision.flip {
            let index = debate.voices.iter().position(|voice| voice.name == flip.voice).unwrap();
            prop_assert_ne!(&flip.chosen, &decision.chosen);
            prop_assert_eq!(rerun(&debate, index, flip.to), flip.chosen);
        }
    }
}
