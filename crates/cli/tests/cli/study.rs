use std::fs;

use insta::assert_snapshot;

use crate::sandbox::{Ran, Sandbox};

fn value(ran: Ran, key: &str) -> f64 {
    ran.ok().json_lines().iter().find(|line| line["key"] == key).unwrap()["value"].as_f64().unwrap()
}

#[test]
fn a_study_is_shown_beside_the_published_values() {
    assert_snapshot!(Sandbox::new().run(&["study", "attention"]).ok());
}

#[test]
fn a_printed_declaration_can_be_changed_and_run_as_a_flag_would_change_it() {
    let sandbox = Sandbox::new();
    let declared = sandbox.run(&["study", "absence", "--print"]).ok().stdout;
    sandbox.write("mine.md", declared.replace("D={(0.6, 0.4)}", "D={(0.5, 0.5)}"));
    let key = "kl-bits.observed-absence";
    let edited = value(sandbox.run(&["study", "--model", "mine.md", "--json"]), key);
    // The posterior is (9/11, 2/11).
    assert!((edited - 0.315_961_564_4).abs() < 1e-9, "{edited}");
    assert_eq!(
        value(sandbox.run(&["study", "absence", "--set", "D=0.5,0.5", "--json"]), key),
        edited
    );
    let shown = sandbox.run(&["study", "--model", "mine.md"]).ok().stdout;
    assert!(
        shown.contains("0.3160     0.2577  differs") && shown.contains("changed declaration"),
        "{shown}"
    );
}

/// Settings under which all the studies take a moment.
pub(crate) const SMALL: [&str; 5] = [
    "replicates=4",
    "sensitivity_replicates=1",
    "experiments=20",
    "resamples=100",
    "joint_resamples=100",
];

#[test]
fn any_number_of_threads_writes_the_same_bytes() {
    let sandbox = Sandbox::new();
    let on = |threads: &str| {
        let mut args = vec!["study", "all", "--json", "--threads", threads, "--out", threads];
        args.extend(SMALL.into_iter().flat_map(|setting| ["--set", setting]));
        let json = sandbox.run(&args).ok().stdout;
        let written =
            |name| fs::read_to_string(sandbox.project().join(threads).join(name)).unwrap();
        [json, written("report.html"), written("values.csv"), written("scene-joint-region.csv")]
    };
    let alone = on("1");
    assert!(alone == on("5"));
    for part in [
        "no claim about people",
        "CC BY 4.0",
        "Not reproduced",
        "Scan paths",
        "Coverage",
        "replicates is set to 4",
    ] {
        assert!(alone[1].contains(part), "{part}");
    }
}

#[test]
fn mistakes_are_refused_with_the_way_out() {
    let sandbox = Sandbox::new();
    let refusals = [
        &["study", "recal"][..],
        &["study", "attention", "--set", "precison=2"],
        &["study", "transfer", "--set", "replicates=8"],
        &["study", "recall", "--set", "replicates=99999999999"],
        &["study", "absence", "--set", "scene.steps=2"],
        &["study", "absence", "--set", "A=[[1,0],[0]]"],
        &["study", "absence", "--set", "A=(0,0),(1,1)"],
    ];
    assert_snapshot!(refusals.map(|args| sandbox.run(args).to_string()).join("\n"));
}

#[test]
fn slips_are_answered_with_what_was_meant() {
    let sandbox = Sandbox::new();
    let text = sandbox.run(&["study", "absence", "--print"]).ok().stdout;
    let line = 1 + text.lines().position(|line| line.starts_with("hazard:")).unwrap();
    sandbox.write("b.md", text.replace("hazard:", "hazrd:"));
    let typo = format!("b.md:{line}: `hazard` is missing from the parameters; is `hazrd` a typo");
    for (args, hint) in [
        (&["study", "--model", "b.md"][..], &*typo),
        (&["study", "b.md"], "--model b.md"),
        (&["study", "absence", "--threads", "0"], "1..=255"),
    ] {
        let ran = sandbox.run(args);
        assert!(ran.code != Some(0) && ran.stderr.contains(hint), "{ran}");
    }
}
