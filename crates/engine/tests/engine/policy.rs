use sakshi_checks::Outcome;
use sakshi_model::Action::{Advise, Proceed};
use sakshi_model::Silence;
use sakshi_policy::{Layers, Mode, Trust};

use crate::script::*;

#[test]
fn a_threshold_moves_the_finding() {
    let verdicts = play_under(&policy("loop.failures = 2"), &times(2, &[red()]));
    assert_eq!(actions(&verdicts), [Proceed, Advise]);
}

#[test]
fn the_vote_decides_so_a_bold_temperament_keeps_quiet() {
    let verdict = &play_under(&policy("voices.trust.base = 5"), &times(3, &[red()]))[2];
    assert_eq!((verdict.action, verdict.findings.len()), (Proceed, 1));
    assert_eq!(verdict.reasons.as_ref().unwrap().silence, Some(Silence::Outvoted));
}

#[test]
fn the_mind_sets_the_voices_so_a_finding_that_stirs_nothing_is_outvoted() {
    let numb = policy("[triggers.loop.factors]\nmusitasmrti = 0\nauddhatya = 0");
    assert_eq!(actions(&play_under(&numb, &times(3, &[red()]))), [Proceed; 3]);
}

#[test]
fn a_veto_holds_against_any_boldness() {
    let bold = "voices.trust.base = 50\n";
    let push = [call("git push -f")];
    assert_eq!(play_under(&policy(bold), &push)[0].action, Proceed);
    assert_ne!(
        play_under(&policy(&format!("{bold}voices.care.veto = 0.5")), &push)[0].action,
        Proceed
    );
}

#[test]
fn a_project_can_name_its_checks() {
    let gate = [shell("./bin/gate --fast", "", 0)];
    assert_eq!(play(&gate)[0].outcome, None);
    assert_eq!(
        play_under(&policy("checks.commands = ['bin/gate']"), &gate)[0].outcome,
        Some(Outcome::Pass)
    );
}

#[test]
fn a_repository_can_tune_thresholds_and_nothing_else() {
    let mut layers = sakshi_detectors::policy_layers();
    let text = "mode = 'watch'\n[loop]\nfailures = 4\n[voices.care]\nvalence = 1\n[checks]\ncommands = ['git']";
    let ignored = layers.add_file(".sakshi.toml", text, Trust::Repository).unwrap();
    let ignored: Vec<_> = ignored.iter().map(ToString::to_string).collect();
    assert!(ignored[0].starts_with(".sakshi.toml:1: `mode` is ignored"), "{ignored:?}");
    assert!(ignored[1].starts_with(".sakshi.toml:4: `voices` is ignored"), "{ignored:?}");
    assert_eq!(layers.policy().mode(), Mode::Guide);
    assert_eq!(actions(&play_under(layers.policy(), &times(4, &[red()])))[2..], [Proceed, Advise]);
    assert_ne!(play_under(layers.policy(), &[call("git push -f")])[0].action, Proceed);
}

#[test]
fn a_fault_names_its_line_and_key_and_changes_nothing() {
    for (text, expected) in [
        ("\nmode = 'loud'", "p:2: `mode`: unknown variant `loud`"),
        ("[loop]\nfailurs = 3", "p:2: `loop.failurs`: unknown field `failurs`"),
        ("[loop]\n\nfailures = 1", "p:3: `loop.failures`: must be from 2"),
        ("[voices.care]\nvalence = nan", "p:2: `voices.care.valence`: must be from -1 to 1"),
        ("[voices.mine]\nvalence = 1", "p:1: `voices.mine`: missing field `archetype`"),
        ("[voices.care.factors]\nrage = 1", "p:2: `voices.care.factors.rage`"),
        ("[appraisal.decay]\nfloor = -1", "p:2: `appraisal.decay.floor`"),
        ("mode = 'watch'\nloop = [", "p:2: "),
    ] {
        let mut layers = sakshi_detectors::policy_layers();
        let error = layers.add_file("p", text, Trust::User).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
        assert_eq!(layers.settings(), sakshi_detectors::policy_layers().settings());
    }
}

#[test]
fn a_fault_costs_only_its_own_key_or_statement() {
    for (text, meant) in [
        ("[loop]\nfailurs = 3\nlooks = 9", "loop.looks = 9"),
        ("[loop]\nfailures = 'x'\nlooks = 9\n[churn]\nundos = 0", "loop.looks = 9"),
        ("[lop]\na = 1\nb = 2\n[loop]\nlooks = 9", "loop.looks = 9"),
        ("[budget]\nalways_ask = ['a', 3, '', 'b']", "budget.always_ask = ['a', 'b']"),
        ("[budget]\nbase = 0.99\nhard_cap = 9", "budget.hard_cap = 9"),
        ("[voices.mine]\nvalence = 1\n[voices.care]\nveto = 0.5", "voices.care.veto = 0.5"),
        ("[budget]\nbase = 0,5\nhard_cap = 9\n// a note", "budget.hard_cap = 9"),
        (
            "[budget\nalways_ask = [“a” 'b',\n 'c'\nhard_cap = 9",
            "[budget]\nalways_ask = ['a', 'b', 'c']\nhard_cap = 9",
        ),
        ("[loop]\nlooks = 9\n[ch urn]\nfailures = 7", "loop.looks = 9"),
        ("[loop]\nlooks = 8\n[loop]\nfailures = 7", "loop.looks = 8\nloop.failures = 7"),
        (
            "oops\nchecks.commands = ['''\nmode = 'watch'\n''']",
            r#"checks.commands = ["mode = 'watch'\n"]"#,
        ),
    ] {
        let (mut read, mut sound) =
            (sakshi_detectors::policy_layers(), sakshi_detectors::policy_layers());
        assert!(!read.add_sound_parts("p", text, Trust::User).faults.is_empty(), "{text}");
        sound.add_file("p", meant, Trust::User).unwrap();
        let set = |layers: Layers| {
            let own = layers.settings().into_iter().filter(|it| it.place.is_some());
            Vec::from_iter(own.map(|it| (it.key, it.value)))
        };
        assert_eq!(set(read), set(sound), "{text}");
    }
}

#[test]
fn a_star_in_an_always_ask_rule_stands_for_any_text() {
    for (rule, held, free) in [
        (
            "make deploy*",
            &["make deploy", "make deploy-prod X=1", "sudo make -s deploy2"][..],
            "make redeploy",
        ),
        ("make deploy *", &["make deploy", "make deploy now"], "make deploys"),
        ("Bash(npm run ship:*)", &["npm run ship", "npm run ship:eu"], "npm run shipment"),
        ("kubectl * apply", &["kubectl -n shop apply -f x"], "kubectl -n shop get pods"),
        (
            "./bin/release-*.sh",
            &["bin/release-eu.sh 2", "./bin/release-us.sh"],
            "cat bin/release-eu.sh",
        ),
    ] {
        let policy = policy(&format!("budget.always_ask = ['{rule}']"));
        let is_held = |command| play_under(&policy, &[call(command)])[0].action != Proceed;
        assert!(held.iter().all(|it| is_held(it)) && !is_held(free), "{rule}");
    }
}

#[test]
fn a_policy_with_a_rule_out_of_range_is_refused() {
    let refusal = sakshi_detectors::policy_layers().add_file(
        "mine.toml",
        "[inquiry]\nfade = 0.0",
        Trust::User,
    );
    let message = refusal.unwrap_err().to_string();
    assert!(message.contains("inquiry.fade") && message.contains("from 0.01 to 1"), "{message}");
}
