//! Whatever a mind is given, under whatever tuning, every level stays in range.

use proptest::prelude::*;
use proptest::sample::select;
use sakshi_appraisal::{
    Contact, Factor, Gate, Grasping, Mind, Nature, Outcome, Rule, Seeds, Target, Tone, Tuning,
};

use crate::{Run, seeded};

#[derive(Clone, Debug)]
enum Step {
    Meet(Contact),
    Stir(i64, Factor, f64),
    Shift(i64, Grasping, f64),
    Turn(i64, Target),
}

fn number() -> impl Strategy<Value = f64> {
    const ODD: &[f64] = &[f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, 5e-324, -0.0, 1.0];
    prop_oneof![4 => 0.0..=1.0, 1 => -3.0..3.0, 1 => select(ODD)]
}

fn time() -> impl Strategy<Value = i64> {
    prop_oneof![12 => 0..200_000_i64, 1 => any::<i64>(), 1 => select(&[i64::MIN, i64::MAX][..])]
}

fn step() -> impl Strategy<Value = Step> {
    let (factor, grasping) = (|| select(&Factor::ALL[..]), || select(&Grasping::ALL[..]));
    let situation = select(&["a", "sh:a", "sh:b", "self:a", ":", ""][..]);
    let extras = (
        prop::option::of(select(&Nature::ALL[..])),
        prop::option::of(select(&[0, 1, 7, u32::MAX][..])),
    );
    let event = (select(&Gate::ALL[..]), select(&Outcome::ALL[..]), number(), situation);
    let contact = (time(), event, extras).prop_map(|(at_ms, event, extras)| {
        let mut contact = Contact::new(at_ms, event.0, event.1, event.2, event.3);
        (contact.nature, contact.streak) = extras;
        Step::Meet(contact)
    });
    let target = prop_oneof![factor().prop_map(Target::from), grasping().prop_map(Target::from)];
    prop_oneof![
        6 => contact,
        1 => (time(), factor(), number()).prop_map(|it| Step::Stir(it.0, it.1, it.2)),
        1 => (time(), grasping(), number()).prop_map(|it| Step::Shift(it.0, it.1, it.2)),
        1 => (time(), target).prop_map(|it| Step::Turn(it.0, it.1)),
    ]
}

/// A profile, half the time with numbers that `validate` would refuse.
fn tuning() -> impl Strategy<Value = Tuning> {
    let damage = prop::option::of((prop::array::uniform16(number()), 0..3_u32));
    (any::<bool>(), damage).prop_map(|(mended, damage)| {
        let mut it = if mended { Tuning::mended() } else { Tuning::published() };
        let Some((numbers, count)) = damage else { return it };
        let [weight, delta, cap, share, rest @ ..] = numbers;
        it.rules[Rule::EveryContact].factors.set(Factor::Krodha, weight);
        it.rules[Rule::EveryContact].grasping.set(Grasping::Mana, delta);
        it.rules[Rule::AdverseStreak].factor_caps.set(Factor::Auddhatya, cap);
        it.resignation_replaces.set(Factor::Krodha, share);
        [
            it.decay.floor,
            it.decay.grasping_slower,
            it.expectation.recency,
            it.expectation.felt_when_expected,
            it.valence.duhkha,
            it.thresholds.expected,
            it.seeds.gain,
            it.seeds.gain_per_intensity,
            it.recall.mood,
            it.turning.grasping_kept,
            it.turning.factor_kept,
            it.turning.antidote,
        ] = rest;
        (it.expectation.confident_after, it.thresholds.adverse_streak) = (count, count);
        (it.seeds.most, it.turning.logged) = (count as usize, count as usize);
        (it.decay.factor_half_life_ms, it.decay.seed_half_life_ms) = (count.into(), count.into());
        it
    })
}

#[track_caller]
fn assert_in_range(units: impl IntoIterator<Item = f64>, tone: Tone) {
    for level in units.into_iter().chain([tone.arousal, tone.valence.abs()]) {
        assert!((0.0..=1.0).contains(&level), "{level}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_level_stays_in_range_and_survives_storage(
        tuning in tuning(),
        steps in prop::collection::vec(step(), 1..60),
        read_at_ms in time(),
    ) {
        let mut run = Run::new(tuning);
        for step in steps {
            match step {
                Step::Meet(contact) => {
                    let it = run.take(&contact);
                    let own = [it.surprise, it.felt_share, it.felt, it.expectation.confidence];
                    let stirred = Factor::ALL.map(|factor| it.impulse.factors[factor]);
                    assert_in_range(own.into_iter().chain(stirred), it.tone);
                }
                Step::Stir(at_ms, factor, by) => run.mind.stir(&run.tuning, at_ms, factor, by),
                Step::Shift(at_ms, grasping, by) => run.mind.shift(&run.tuning, at_ms, grasping, by),
                Step::Turn(at_ms, target) => drop(run.mind.turn(&run.tuning, at_ms, target, None)),
            }
            for mind in [&run.mind, &run.mind.at(&run.tuning, read_at_ms)] {
                assert_in_range(Factor::ALL.map(|it| mind.level(it)), mind.tone());
                assert_in_range(Grasping::ALL.map(|it| mind.level(it)), mind.tone());
            }
            for (_, it) in run.seeds.iter() {
                let later = it.potency_at(&run.tuning, read_at_ms);
                let levels = [it.potency, later, it.evidence, it.valence.abs(), it.forecast.abs()];
                assert_in_range(levels, Tone::NEUTRAL);
            }
            prop_assert!(run.seeds.len() <= run.tuning.seeds.most);
        }
        let recalled = run.seeds.manifest(&run.tuning, &run.mind, read_at_ms, "sh:a");
        prop_assert!(recalled.iter().all(|it| it.situation.starts_with("sh:")));
        let stored = serde_json::to_string(&(&run.mind, &run.seeds)).unwrap();
        let (mind, seeds): (Mind, Seeds) = serde_json::from_str(&stored).unwrap();
        prop_assert_eq!((mind, seeds), (run.mind, run.seeds));
    }
}
