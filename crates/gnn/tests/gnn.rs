//! Reading and admitting models, through the public API.
#![cfg(test)]

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_gnn::{Model, parse};

/// The declarations start on line 8.
fn file(variables: &str, edges: &str, values: &str) -> String {
    format!(
        "## GNNSection\nActInfPOMDP\n## GNNVersionAndFlags\nGNN v1.1\n## ModelName\nKettle\n\
         ## StateSpaceBlock\n{variables}\n## Connections\n{edges}\n## InitialParameterization\n{values}\n"
    )
}

fn model(variables: &str, values: &str) -> Model {
    parse(&file(variables, "", values)).unwrap().remove(0)
}

fn numbers(variables: &str, values: &str, name: &str) -> Vec<f64> {
    model(variables, values).admit().unwrap().tensor(name).unwrap().numbers().to_vec()
}

fn full() -> String {
    let variables =
        "A[2, states, type=float] # boils?\nπ[2]\ns_t+1[π,1,type=int]\nD[2,default=uniform]\nγ[1]";
    let edges = "### a comment\n(π, D)>s_t+1:moves\nA-π\nA->D\nA|ghost";
    let values = "A={\n  (0.9, 0.25), # whistle\n\n  (1e-1, +.75),\n}\nγ={(2.0)}";
    format!(
        "A preface\n---\n{}## ModelParameters\nstates: 2 # hot, cold\n",
        file(variables, edges, values)
    )
}

#[test]
fn the_standard_is_read_with_groups_named_dimensions_and_comments() {
    let model = parse(&full().replace('\n', "\r\n")).unwrap().remove(0);
    let edges: Vec<_> =
        model.connections.iter().map(|it| (&*it.from, &*it.to, it.directed)).collect();
    assert_eq!(
        edges[..4],
        [("π", "s_t+1", true), ("D", "s_t+1", true), ("A", "π", false), ("A", "D", true)]
    );
    assert_eq!(model.warnings[0].to_string(), "line 20: `ghost` is not declared");
    let admitted = model.admit().unwrap();
    let value = |name| admitted.tensor(name).unwrap().numbers();
    assert_eq!(
        [value("A"), value("D"), value("γ")],
        [&[0.9, 0.25, 0.1, 0.75][..], &[0.5, 0.5], &[2.0]]
    );
}

#[test]
fn the_dialect_has_json_literals_and_settings() {
    let settings =
        r#"settings=[{"claim_boundary":"no # or ] ends it","parameters":{"luck":[0.1,0.9]}}] # ok"#;
    let model = model("A[2,2,type=float]", &format!("A=[[0.8,0.3],[0.2,0.7]]\n{settings}"));
    assert_eq!(model.parameter("claim_boundary").unwrap().value, "no # or ] ends it");
    assert_eq!(model.parameter("luck").unwrap().value, "[0.1,0.9]");
    assert!(model.warnings.is_empty() && model.admit().is_ok());
}

#[test]
fn a_transition_is_always_next_previous_action() {
    // Action 0 leads to state 0 from anywhere, and action 1 swaps the states.
    let expected = [1.0, 0.0, 1.0, 1.0, 0.0, 1.0, 0.0, 0.0];
    let read = |literal: &str, order: &str| {
        numbers("B[2,2,2]", &format!("B={literal}\n## ModelParameters\n{order}"), "B")
    };
    assert_eq!(read("{((1,0),(1,0)),((0,1),(1,0))}", ""), expected);
    assert_eq!(read("[[[1,0],[1,1]],[[0,1],[0,0]]]", ""), expected);
    assert_eq!(
        read("{((1,0),(1,1)),((0,1),(0,0))}", "b_tensor_order: next_state_previous_state_action"),
        expected
    );
    assert_eq!(
        read("{((1,1),(0,0)),((0,1),(1,0))}", "b_tensor_order: action_next_state_previous_state"),
        expected
    );
    assert_eq!(numbers("B[2,2]", "B={(1,0.5),(0,0.5)}", "B"), [1.0, 0.5, 0.0, 0.5]);
    assert_eq!(numbers("B[2,2,1]", "B={((1,0),(0.5,0.5))}", "B"), [1.0, 0.5, 0.0, 0.5]);
    assert_eq!(numbers("B[2,2,2,default=eye]", "", "B"), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0]);
}

#[test]
fn what_cannot_be_read_is_refused_at_its_line() {
    let deep = format!("x={}", "(".repeat(100_000));
    for (variables, edges, values, expected) in [
        ("x[2]\nx[3]", "", "", "line 9: `x` is declared twice; see line 8"),
        ("x(2)", "", "", "line 8: `x(2)` is not a declaration"),
        ("x[-2]", "", "", "line 8: `-2` is not a dimension"),
        ("x[2,type=real]", "", "", "line 8: the type `real` is not one of"),
        ("x[2]", "x=>x", "", "line 10: `x=>x` is not an edge"),
        ("x[2]", "", "x={\n(1,\nNaN)}", "line 14: the value of `x`: `NaN` is not a finite number"),
        ("x[2]", "", "x={(1, 2)\ny=3", "line 12: the value of `x`: it is never closed"),
        ("x[2]", "", "x={(1 2)}", "line 12: the value of `x`: a comma is missing before `2`"),
        ("x[2]", "", "x={(1, 2]}", "line 12: the value of `x`: `]` is out of place"),
        ("x[2]", "", "x: 3", "line 12: `x: 3` is not of the form"),
        ("x[2]", "", &deep, "line 12: the value of `x`: it has more than 16 axes"),
        ("x[2]", "", "settings=[{\n\"a\":}]", "line 13: `settings` is not valid JSON"),
    ] {
        let found = parse(&file(variables, edges, values)).unwrap_err().to_string();
        assert!(found.starts_with(expected), "{found}");
    }
    let headless = file("", "", "").replace("## Connections", "");
    assert_eq!(
        parse(&headless).unwrap_err().to_string(),
        "line 1: the section `## Connections` is missing"
    );
}

#[test]
fn what_is_read_but_cannot_be_run_says_why() {
    for (variables, values, expected) in [
        ("D[3]", "D={(0.333,0.333,0.333)}", "line 12: `D` sums to 0.999, not 1; a sum may miss"),
        ("D[2]", "D={(1.5,-0.5)}", "line 12: `D` holds -0.5"),
        ("A_x[2,2]", "A_x={(0.9,0.1),(0.3,0.7)}", "may be transposed"),
        (
            "B[2,2,2]",
            "B={((1,1),(0,0)),((0,1),(1,0))}",
            "action_next_state_previous_state` it is sound",
        ),
        ("C[2]", "C={(1,2,3)}", "line 12: `C` is declared 2 on line 8, but its value is 3"),
        ("x[2,2]", "x={(1,2),(3)}", "line 12: the rows of `x` are not all of one length"),
        ("x[2,2]", "x={(1,2),3}", "not all of one length"),
        ("x[1,type=int]", "x=0.5", "line 12: `x` is declared int, but holds 0.5"),
        ("A[2,2]", "", "line 8: `A` has no fixed value"),
        ("A[2,2,default=eye]\nD[3,default=uniform]", "", "line 9: `D` has 3 states, but `A` has 2"),
        ("x[y]\ny[x]", "", "line 8: `x`: the dimension `y` is defined in a circle"),
        ("x[many]", "", "line 8: `x`: the dimension `many` is no whole number"),
        ("x[0]", "", "line 8: `x`: a dimension cannot be 0"),
        ("x[4294967296,4294967296,default=ones]", "", "line 8: `x`: it is too large"),
        ("x[99999999999999999999999,default=ones]", "", "line 8: `x`: it is too large"),
        ("x[4000,4000,default=ones]\ny[4000,4000]", "", "line 9: `y`: it is too large"),
    ] {
        let found = model(variables, values).admit().unwrap_err().to_string();
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn a_rule_parts_two_models() {
    let models = parse(&format!(
        "{}---\n{}---\nThe end",
        file("x[1]", "", ""),
        file("y[1]", "", "## Footer")
    ))
    .unwrap();
    assert_eq!(
        models.iter().map(|model| &*model.variables[0].name).collect::<Vec<_>>(),
        ["x", "y"]
    );
}

#[test]
fn the_digest_follows_the_content_and_not_the_layout() {
    let mut plain = model("D[2]\nx[1]", "D={(0.5,0.5)}");
    assert_eq!(plain.digest(), model("x[ 1 ] # new\nD[2,type=float]", "D=[5e-1,\n.50]").digest());
    let before = plain.digest();
    plain.set("D", "0.25, 0.75").unwrap();
    assert_eq!(plain.digest(), model("D[2]\nx[1]", "D={(0.25,0.75)}").digest());
    assert_ne!(plain.digest(), before);
    assert!(plain.set("E", "1").is_err());
}

#[test]
#[ignore = "reads the public models in SAKSHI_SHARED"]
fn every_public_model_is_read_and_the_unsound_ones_say_why() {
    let folder = std::path::Path::new(&std::env::var("SAKSHI_SHARED").unwrap()).join("data/gnn");
    let expected = [
        ("actinf_pomdp_agent", "`D` sums to 0.99999"),
        ("continuous_navigation", "`F` is declared 1"),
        ("dirichlet_likelihood_learning", ""),
        ("factorized_posterior", ""),
        ("hierarchical_pomdp", "`C_level2` is declared 2"),
        ("markov_chain", ""),
        ("pomdp_gridworld_3x3", ""),
        ("precision_weighted", "`D` sums to 0.999,"),
        ("time_varying_dynamics", "`B_t[:,2,1]` sums to 1.2"),
        ("tmaze_epistemic", "`B_loc[:,0,0]` sums to 0"),
    ];
    // The one other file lists the sources.
    assert_eq!(folder.read_dir().unwrap().count(), expected.len() + 1);
    for (name, reason) in expected {
        let text = std::fs::read_to_string(folder.join(format!("{name}.md"))).unwrap();
        let found =
            parse(&text).unwrap()[0].admit().err().map(|it| it.to_string()).unwrap_or_default();
        assert!(found.contains(reason) && found.is_empty() == reason.is_empty(), "{name}: {found}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_damage_gives_a_model_or_a_line_of_the_file(
        edits in proptest::collection::vec((any::<prop::sample::Index>(), 0..4_usize, "[\\[\\]{}(),=#>\\n\\u{a0} 0-9ABπ-]{0,3}"), 1..4),
    ) {
        let mut text: Vec<char> = full().chars().collect();
        for (at, cut, put) in edits {
            let at = at.index(text.len());
            text.splice(at..(at + cut).min(text.len()), put.chars());
        }
        let text: String = text.into_iter().collect();
        if let Err(problems) = parse(&text).and_then(|models| models[0].admit()) {
            let last = sakshi_gnn::Location::Line(text.lines().count());
            prop_assert!(problems.all().iter().all(|problem| problem.place <= last));
        }
    }
}
