use std::collections::HashSet;

use sakshi_appraisal::{Category, Factor, Feeling, Gate, Grasping, Nature, Outcome, Rule, Wisdom};

#[test]
fn the_factors_fall_into_the_classical_groups() {
    let size = |category| Factor::ALL.iter().filter(|it| it.category() == category).count();
    assert_eq!(Category::ALL.map(size), [5, 5, 11, 6, 20, 4]);
}

#[test]
fn the_afflictions_and_two_others_have_an_antidote_that_is_no_affliction() {
    for factor in Factor::ALL {
        let curable = factor.category().is_affliction()
            || [Factor::Kaukrtya, Factor::Middha].contains(&factor);
        assert_eq!((factor.antidote().is_some(), factor.wisdom().is_some()), (curable, curable));
        assert!(factor.antidote().is_none_or(|it| it.antidote().is_none()), "{factor}");
    }
}

#[test]
fn no_two_factors_share_a_name() {
    for name in [Factor::id, Factor::plain, Factor::sanskrit, Factor::chinese] {
        assert_eq!(HashSet::from(Factor::ALL.map(name)).len(), 51);
    }
}

#[test]
fn every_term_goes_to_its_id_and_back() {
    macro_rules! check {
        ($($kind:ident),+) => {$(for term in $kind::ALL {
            assert_eq!(term.to_string().parse(), Ok(term));
            assert_eq!(serde_json::to_value(term).unwrap(), term.id());
            assert_eq!(serde_json::from_value::<$kind>(term.id().into()).unwrap(), term);
        })+};
    }
    check!(Category, Factor, Feeling, Gate, Grasping, Nature, Outcome, Rule, Wisdom);
}

#[test]
fn an_unknown_id_is_answered_with_the_known_ones() {
    assert_eq!(
        "favourable".parse::<Outcome>().unwrap_err().to_string(),
        r#"unknown outcome "favourable"; expected one of favorable, adverse, neutral"#
    );
}
