use crate::sandbox::Sandbox;

#[test]
fn each_value_names_where_it_came_from() {
    let sandbox = Sandbox::new();
    sandbox.write(
        sandbox.sakshi_home().join("policy.toml"),
        "\u{feff}[churn]\r\nfailures = 5\r\nundos = 5\r\n",
    );
    sandbox.write(".sakshi.toml", "mode = \"watch\"\nchurn.undos = 4\n");
    insta::assert_snapshot!(sandbox.run(&["policy", "churn"]), @r"
    # Your own policy: $SCRATCH/sakshi/policy.toml

    [churn]
    failures = 5                                             # $SCRATCH/sakshi/policy.toml:2
    undos = 4                                                # $SCRATCH/home/project/.sakshi.toml:2
    --- stderr
    warning: $SCRATCH/home/project/.sakshi.toml:1: `mode` is ignored: a repository's policy can only set loop, churn, stall, stuck, checks, stop, and add `[[rules]]` tables
    ");
}

#[test]
fn what_it_prints_is_a_policy_that_means_the_same() {
    let sandbox = Sandbox::new();
    let values = |args: &[&str]| -> Vec<_> {
        let settings = sandbox.run(args).ok().json_lines();
        settings.iter().map(|it| (it["key"].clone(), it["value"].clone())).collect()
    };
    for flag in ["--all", "--default"] {
        sandbox.write("printed.toml", sandbox.run(&["policy", flag]).ok().stdout);
        assert_eq!(
            values(&["policy", "--json", "--policy", "printed.toml"]),
            values(&["policy", "--json"])
        );
    }
}

#[test]
fn a_broken_policy_stops_a_review_and_names_the_line() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "[loop]\nfailures = \"three\"\n");
    let ran = sandbox.run(&["review", "-", "--policy", "mine.toml"]);
    assert!(ran.code == Some(1) && ran.stderr.contains("mine.toml:2: `loop.failures`"), "{ran}");
}

#[test]
fn an_archetype_in_another_case_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "[moves.let-be]\nMomentum = 0.1\n");
    let ran = sandbox.run(&["policy"]);
    assert!(ran.stderr.contains("must be written `momentum`"), "{ran}");
}
