use sakshi_parliament::{Debate, Decision, Voice};

use crate::{action, assert_near, cliff, debate, voice};

fn traitor() -> Debate {
    serde_json::from_str(include_str!("traitor.json")).unwrap()
}

fn chosen(debate: &Debate) -> Option<String> {
    debate.decide().unwrap().chosen
}

#[test]
fn justice_backs_the_attack_while_trauma_and_logic_oppose_it() {
    let decision = traitor().decide().unwrap();
    let attack = &decision.actions[0];
    let expected = [
        ("Moral alignment", 0.8 * 0.9),
        ("Risk to safety", 0.9 * -0.8),
        ("Likelihood of success", 0.6 * 0.7 * -0.5),
    ];
    assert_eq!(attack.arguments.len(), expected.len(), "the belief about courts is silent");
    for (argument, (criterion, weight)) in attack.arguments.iter().zip(expected) {
        assert_eq!(argument.criterion.as_deref(), Some(criterion));
        assert_near(argument.weight, weight);
    }
    assert_near(attack.score, -0.21);
    assert_eq!(decision.winner().unwrap().name, "Bring him to trial");
    assert_near(decision.margin.unwrap(), 0.402 - -0.096);
}

#[test]
fn a_healed_wound_lets_the_attack_win() {
    let mut debate = traitor();
    debate.voices[1].strength = 0.1;
    assert_eq!(chosen(&debate).unwrap(), "Attack the traitor");
}

#[test]
fn relevance_scales_a_voice_and_zero_silences_it() {
    let base = debate([voice("a", 2.0)], [action("x", &[("a", 0.5)])]);
    let tally = |debate: Debate| debate.decide().unwrap().actions.remove(0);
    assert_eq!(tally(base.clone()).score, 1.0);
    assert_eq!(tally(base.clone().with_relevance("a", 0.25)).score, 0.25);
    assert_eq!(tally(base.with_relevance("a", 0.0)).arguments, []);
}

#[test]
fn an_aversion_backs_an_action_that_offends_its_archetype() {
    let fear = Voice::belief("fear", "violence", -0.5, 1.0);
    let debate = debate([fear], [action("idle", &[]), action("disarm", &[("violence", -1.0)])]);
    assert_eq!(chosen(&debate).unwrap(), "disarm");
}

#[test]
fn a_tie_goes_to_the_first_listed_even_through_rounding() {
    let voices = [voice("a", 0.1), voice("b", 0.2), voice("c", 0.3)];
    let (sum, whole) = (action("sum", &[("a", 1.0), ("b", 1.0)]), action("whole", &[("c", 1.0)]));
    for actions in [[sum.clone(), whole.clone()], [whole, sum]] {
        let decision = debate(voices.clone(), actions.clone()).decide().unwrap();
        assert_eq!(decision.chosen.as_ref(), Some(&actions[0].name));
        assert_eq!(decision.margin, Some(0.0));
    }
}

#[test]
fn a_lone_action_wins_without_voices_or_margin() {
    let decision = debate([], [action("only", &[])]).decide().unwrap();
    assert_eq!(decision.chosen.unwrap(), "only");
    assert_eq!((decision.runner_up, decision.margin, decision.flip), (None, None, None));
}

#[test]
fn a_veto_falls_from_its_threshold_on_whatever_the_score() {
    assert_eq!(chosen(&cliff(0.49)).unwrap(), "leap");
    let decision = cliff(0.5).decide().unwrap();
    assert_eq!(decision.chosen.unwrap(), "wait");
    assert_eq!(decision.actions[0].vetoed_by, ["caution"]);
    assert_eq!(decision.actions[0].score, 9.5);
    assert_eq!(decision.margin, None, "a vetoed action is no runner-up");
}

#[test]
fn rounding_does_not_lift_a_veto() {
    let guard = voice("guard", 0.7).with_veto(0.07);
    assert_eq!(chosen(&debate([guard], [action("x", &[("guard", -0.1)])])), None);
}

#[test]
fn nothing_is_chosen_when_everything_is_vetoed() {
    let mut debate = cliff(1.0);
    debate.actions.pop();
    let decision = debate.decide().unwrap();
    assert_eq!((decision.winner(), decision.margin), (None, None));
    assert_eq!(decision.dissenters, []);
}

#[test]
fn commitment_holds_against_a_small_lead_but_not_a_large_one_or_a_veto() {
    let base = debate([voice("a", 1.0)], [action("new", &[("a", 0.25)]), action("old", &[])]);
    let held = base.clone().with_commitment("old", 0.5).decide().unwrap();
    assert_eq!((held.winner().unwrap().bonus, held.margin), (0.5, Some(0.25)));
    assert_eq!(chosen(&base.with_commitment("old", 0.1)).unwrap(), "new");
    assert_eq!(chosen(&cliff(1.0).with_commitment("leap", 100.0)).unwrap(), "wait");
}

#[test]
fn dissenters_are_those_who_lost_the_most_aggrieved_first() {
    let voices =
        [voice("mild", 1.0), voice("glum", 2.0), voice("victor", 9.0), voice("aloof", 1.0)];
    let actions = [
        action("x", &[("victor", 1.0), ("mild", 0.25), ("glum", -0.5)]),
        action("y", &[("mild", 0.5), ("glum", -1.0)]),
    ];
    let dissenters = debate(voices, actions).decide().unwrap().dissenters;
    let told: Vec<_> =
        dissenters.iter().map(|it| (&*it.voice, it.prefers.as_deref(), it.by)).collect();
    assert_eq!(told, [("glum", None, 1.0), ("mild", Some("y"), 0.25)]);
}

#[test]
fn debates_and_decisions_survive_storage() {
    for debate in [traitor().with_commitment("Walk away", 0.1), cliff(0.7)] {
        let stored = serde_json::to_string(&debate).unwrap();
        assert_eq!(serde_json::from_str::<Debate>(&stored).unwrap(), debate);
        let decision = debate.decide().unwrap();
        let stored = serde_json::to_string(&decision).unwrap();
        assert_eq!(serde_json::from_str::<Decision>(&stored).unwrap(), decision);
    }
}
