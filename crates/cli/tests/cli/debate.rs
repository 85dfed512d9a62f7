use std::fs;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, repository};

fn traitor() -> String {
    fs::read_to_string(repository("examples/traitor.json")).unwrap()
}

fn draw(debate: impl AsRef<[u8]>, columns: &str) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("debate.json", debate);
    let mut command = sandbox.command(&["debate", "debate.json"]);
    command.env("COLUMNS", columns);
    sandbox.finish(command, "")
}

fn guarded(actions: &Value) -> String {
    let voices = json!([
        {"name": "Zeal", "archetype": "glory", "valence": 1, "strength": 3},
        {"name": "Caution", "archetype": "risk", "valence": -1, "strength": 1, "veto": 0.5},
        {"name": "Thrift", "archetype": "money", "valence": -1, "strength": 1},
    ]);
    let commitment = json!({"action": "Charge", "bonus": 0.2});
    json!({"voices": voices, "actions": actions, "commitment": commitment}).to_string()
}

#[test]
fn the_traitor_scene_is_drawn() {
    assert_snapshot!(draw(traitor(), "80").ok());
}

#[test]
fn a_narrow_terminal_keeps_every_criterion() {
    assert_snapshot!(draw(traitor(), "44"));
}

#[test]
fn vetoes_commitment_ties_and_silence_are_spelled_out() {
    let charge = json!({"name": "Charge", "affinity": {"glory": 1, "risk": 1, "cost": 1}});
    let tied = draw(guarded(&json!([charge, {"name": "Hold"}, {"name": "Wait"}])), "80");
    assert_snapshot!("tied", tied);
    assert_snapshot!("deadlocked", draw(guarded(&json!([charge])), "80"));
}

#[test]
fn json_lists_the_actions_in_input_order_with_their_arguments() {
    let lines = Sandbox::new().feed(&["debate", "--json"], traitor()).ok().json_lines();
    let [decision] = &lines[..] else { panic!("{lines:?}") };
    let actions = decision["actions"].as_array().unwrap();
    let names: Vec<_> = actions.iter().map(|action| &action["name"]).collect();
    assert_eq!(names, ["Attack the traitor", "Bring him to trial", "Walk away"]);
    assert_eq!(&decision["chosen"], names[1]);

    let number = |value: &Value| value.as_f64().unwrap();
    for action in actions {
        let weights =
            action["arguments"].as_array().unwrap().iter().map(|it| number(&it["weight"]));
        assert_eq!(weights.sum::<f64>(), number(&action["score"]));
    }
    let lead = number(&actions[1]["score"]) - number(&actions[2]["score"]);
    assert_eq!(number(&decision["margin"]), lead);
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = format!("\u{feff}{}", traitor().replace('\n', "\r\n"));
    assert_eq!(draw(windows, "80"), draw(traitor(), "80").ok());
}

#[test]
fn names_cannot_drive_the_terminal() {
    let drawn = draw(traitor().replace("Walk away", r"Walk\u001b[2J\naway"), "80").ok();
    assert!(drawn.stdout.contains("Walk\u{fffd}[2J away"), "{drawn}");
}

#[test]
fn a_misspelt_key_draws_a_warning() {
    let drawn = draw(traitor().replace(r#""kind""#, r#""vetoe": 1, "kind""#), "80").ok();
    assert_snapshot!(drawn.stderr, @"warning: debate.json:7: `voices[3].vetoe` is not a known key and is ignored");
}

#[test]
fn errors_name_the_file_the_line_and_the_key() {
    let scene = traitor();
    let spoilt = [
        scene.replace("-0.8", "-8"),
        scene.replace("0.7", r#""high""#),
        scene.replace(r#""strength": 0.9, "#, ""),
        scene.replace(r#""Logic""#, r#""Justice""#),
        scene.replace(r#""law": 1"#, r#""law.old": 2"#),
        scene.replace("0.6, \"criterion", "1e308, \"criterion"),
        scene.replace("0.9", "NaN"),
        scene.lines().take(5).collect::<Vec<_>>().join("\n"),
        r#"{"voices": [], "actions": []}"#.to_owned(),
        "7".to_owned(),
        " \n".to_owned(),
    ];
    let refusals = spoilt.map(|debate| {
        let ran = draw(debate, "80");
        assert_eq!((ran.code, &*ran.stdout), (Some(1), ""));
        ran.stderr
    });
    assert_snapshot!(refusals.concat());
}

#[test]
fn an_archetype_counts_in_any_case_and_a_mistyped_one_is_named() {
    let vote = |text: String| Sandbox::new().feed(&["debate", "--json"], text).ok();
    let (text, expected) = (traitor(), vote(traitor()).json_lines().remove(0));
    let places = Vec::from_iter(text.match_indices("\"violence\"").map(|(at, _)| at + 1));
    assert!(places.len() > 1);
    for at in places {
        let with = |name: &str| vote([&text[..at], name, &text[at + "violence".len()..]].concat());
        for name in ["Violence", "VIOLENCE "] {
            assert_eq!(with(name).json_lines()[0]["actions"], expected["actions"], "{name}");
        }
        assert!(with("violnce").stderr.contains("archetype"));
    }
}
