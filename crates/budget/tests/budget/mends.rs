//! What is off until it is asked for, and the values that are refused.

use sakshi_budget::{Item, Policy, Scope, Screened, Settings, Status, Unit, reference};
use serde_json::json;

use crate::support::{batch, column, doubtful};

#[test]
fn an_item_brings_its_own_question_which_stands_in_for_a_payload() {
    let own = json!({"id": "a", "payload": "", "model_confidence": 0,
        "question": "Which?", "options": ["x", "y", "z"], "recommended": 2});
    let input = json!({"items": [own, doubtful("b", 0.8)]});
    assert_eq!(column(&input, "question"), json!(["Which?", "What should be done about b?"]));
    assert_eq!(column(&input, "options")[0], json!(["x", "y", "z"]));
    assert_eq!(column(&input, "recommended"), json!([2, 0]));
}

#[test]
fn a_malformed_question_is_an_invalid_ask_and_the_check_names_its_key() {
    let item = || Item::new("a", "p").with_always_ask(true);
    let mut star_alone = item();
    star_alone.recommended = Some(0);
    let malformed = [
        (item().with_options(["x"], 0), "options"),
        (item().with_options(["1", "2", "3", "4", "5"], 0), "options"),
        (item().with_options(["x", " "], 0), "options[1]"),
        (item().with_options(["x", "y", "x"], 0), "options[2]"),
        (item().with_options(["x", "y"], 2), "recommended"),
        (item().with_question("\n"), "question"),
        (star_alone, "recommended"),
    ];
    let policy = reference::pack();
    for (item, key) in malformed {
        assert_eq!(item.check().unwrap_err().key, key);
        let kernel = reference::kernel(&policy);
        let screened = kernel.screen(kernel.condition(&item), None);
        assert!(matches!(screened, Screened::Settled(it) if it.status() == Status::InvalidAsk));
    }
}

#[test]
fn no_confidence_swallows_an_always_ask_but_the_bar_still_paces_it() {
    let sure = |stakes: f64, flag: bool| json!({"id": "a", "payload": "p", "stakes": stakes, "always_ask": flag});
    let items = [sure(0.0, true), sure(0.0, true), sure(0.79, false), sure(0.8, false)];
    let input = json!({"items": items, "policy": {"judgment": {"always_ask_stakes": 0.8}}});
    assert_eq!(
        column(&input, "status"),
        json!(["ESCALATED", "DENIED", "MODEL_HANDLED", "ESCALATED"])
    );
    assert_eq!(column(&input, "cause"), json!(["always_ask", "always_ask", null, "always_ask"]));
}

#[test]
fn the_hard_cap_holds_against_high_stakes_across_siblings() {
    let stream = |id| json!({"id": id, "items": [doubtful("x", 1.0), doubtful("y", 1.0)]});
    let policy = json!({"budget": {"hard_cap": 3}});
    let input = json!({"streams": [stream("a"), stream("b")], "partition": true, "policy": policy});
    let high = "high_stakes";
    assert_eq!(column(&input, "reason"), json!([null, high, high, null, high, "hard_cap"]));
}

#[test]
fn a_quiet_time_holds_everything_back_and_charges_nothing() {
    let input = json!({"items": [doubtful("a", 1.0), doubtful("b", 0.6)], "quiet": true});
    assert_eq!(column(&input, "reason"), json!(["quiet", "quiet"]));
    let (store, inbox) = batch(&input).unwrap().run(|_| {});
    assert!(store.counters().is_empty() && inbox.delivered.is_empty());
}

#[test]
fn a_cosmetic_run_must_be_long_enough_and_follow_real_work() {
    let mut settings = Settings::default();
    settings.convergence.cosmetic_run = Some(2);
    let policy = Policy::new(settings).unwrap();
    let converges = |history: &str| {
        let kind = |letter| match letter {
            's' => "substantive",
            'c' => "cosmetic",
            't' => "transient_failure",
            _ => "unlisted",
        };
        policy.has_converged(&history.chars().map(kind).map(String::from).collect::<Vec<_>>())
    };
    assert_eq!(["scc", "sccc", "stctct", "s?cc"].map(converges), [true; 4]);
    assert_eq!(["", "ccc", "sc", "ccsc", "sc?c", "sccs"].map(converges), [false; 6]);
}

#[test]
fn enforced_rounds_hand_unfinished_work_to_a_person() {
    let work = |kind| json!({"id": "a", "payload": "p", "changes": [kind]});
    let causes = |rounds: u32, enforce: bool| {
        let items = [work("substantive"), work("transient_failure"), work("polish")];
        let policy = json!({"convergence": {"enforce_rounds": enforce}});
        column(&json!({"items": items, "policy": policy, "rounds_remaining": rounds}), "cause")
    };
    assert_eq!(causes(0, true), json!(["out_of_rounds", "out_of_rounds", null]));
    assert_eq!(causes(1, true), json!([null, null, null]));
    assert_eq!(causes(0, false), json!([null, null, null]));
}

#[test]
fn a_gauge_reads_each_figure_of_a_scope() {
    let scopes = json!({"root/a": {"ceiling": 4}, "root/a/b": {"weight": 0.75}});
    let budget = json!({"daily_interrupts": 8, "base": 0, "cap": 1, "scopes": scopes});
    let policy: Policy = serde_json::from_value(json!({"budget": budget})).unwrap();
    let gauge = policy.gauge(&Scope::new("root/a/b"), |key| if key == "root" { 6 } else { 1 });
    let wanted = json!({"spent": 1, "local": 6, "effective": 4, "ramp": 0.25, "bar": 0.75});
    assert_eq!(json!(gauge), wanted);
    assert_eq!(serde_json::from_value::<Policy>(json!(policy)).unwrap(), policy);
}

#[test]
fn a_unit_is_from_zero_to_one() {
    for text in ["7", "-3", "NaN", "inf", "1.0000001", "high", ""] {
        assert!(text.parse::<Unit>().unwrap_err().to_string().contains(text));
    }
    assert_eq!("0.25".parse::<Unit>().map(Unit::get), Ok(0.25));
    assert!(Unit::new(-0.0).unwrap() < Unit::new(1e-300).unwrap());
    assert_eq!([f64::NAN, -1.0, 2.0].map(Unit::clamped), [Unit::ZERO, Unit::ZERO, Unit::ONE]);
}

#[test]
fn settings_built_in_code_are_checked_too() {
    let refused = |spoil: fn(&mut Settings)| {
        let mut settings = Settings::default();
        spoil(&mut settings);
        Policy::new(settings).unwrap_err().key
    };
    assert_eq!(refused(|it| it.judgment.threshold = f64::NAN), "judgment.threshold");
    assert_eq!(
        refused(|it| it.effort.routes[1].min_stakes = f64::NAN),
        "effort.routes[1].min_stakes"
    );
    assert_eq!(refused(|it| it.effort.routes.clear()), "effort.routes");
    assert_eq!(refused(|it| it.effort.levels.clear()), "effort.levels");
    assert_eq!(refused(|it| it.convergence.cosmetic_run = Some(0)), "convergence.cosmetic_run");
}
