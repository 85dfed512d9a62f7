use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox, repository};

const FAILURE: &str =
    r#"{"at_ms":0,"gate":"body","outcome":"adverse","intensity":0.6,"situation":"shell:make"}"#;

fn read(path: &str) -> String {
    fs::read_to_string(repository(path)).unwrap()
}

fn states(input: impl AsRef<[u8]>) -> Vec<Value> {
    Sandbox::new().feed(&["appraise", "--json"], input).ok().json_lines()
}

fn tuned(tuning: &str, args: &[&str]) -> Ran {
    let sandbox = Sandbox::new();
    sandbox.write("tuning.toml", tuning);
    sandbox.feed(&[&["appraise", "--tuning", "tuning.toml"], args].concat(), FAILURE)
}

/// The same keys and text throughout, and numbers within 1e-9.
fn alike(a: &Value, b: &Value) -> bool {
    match (a.as_object().zip(b.as_object()), a.as_f64().zip(b.as_f64())) {
        (Some((a, b)), _) => a.len() == b.len() && a.iter().all(|(key, it)| alike(it, &b[key])),
        (_, Some((a, b))) => (a - b).abs() <= 1e-9,
        _ => a == b,
    }
}

#[test]
fn the_reference_scenarios_come_out_in_their_own_shape() {
    let vectors = read("crates/appraisal/tests/appraisal/vectors.jsonl");
    let expectations = |line| {
        let scenario: Value = serde_json::from_str(line).unwrap();
        scenario["expect"].as_array().unwrap().clone()
    };
    let expected: Vec<_> = vectors.lines().flat_map(expectations).collect();
    let actual = states(&vectors);
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.iter().zip(&expected) {
        assert!(alike(actual, expected), "{actual} is not {expected}");
    }
}

#[test]
fn the_example_reads_in_plain_words_as_the_manual_shows_it() {
    let args = ["appraise", "--profile", "mended"];
    let shown = Sandbox::new().feed(&args, read("examples/contacts.jsonl")).ok();
    let manual = read("docs/appraisal.md");
    let excerpt = manual.split("```text\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(shown.stdout.contains(excerpt), "{shown}");
    assert_snapshot!(shown);
}

#[test]
fn every_other_step_is_told_even_in_a_narrow_terminal() {
    let scenario = format!(
        r#"{{"name": "all steps", "contacts": [{FAILURE}, {{"stir":"maya","weight":0.9}},
            {{"shift":"mana","delta":0.9}}, {{"turn":"atma-mana"}}, {{"recall":null}},
            {{"forget":"shell:make"}}, {{"recall":"shell:make"}}]}}"#
    );
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["appraise"]);
    command.env("COLUMNS", "60");
    assert_snapshot!(sandbox.finish(command, &scenario));

    let states = states(&scenario);
    assert_eq!(states[1]["factors"]["maya"], 0.9);
    assert_eq!(states[3]["turning"]["before"], states[2]["grasping"]["mana"]);
    assert_eq!(states[4]["recalled"][0]["situation"], "shell:make");
    assert_eq!((&states[5]["forgotten"], &states[6]["recalled"]), (&json!(true), &json!([])));
}

#[test]
fn every_way_of_writing_the_steps_gives_the_same_states() {
    let lines = read("examples/contacts.jsonl").replace("./configure", r#"\"{[\\"#);
    let steps: Vec<Value> = lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let forms = [
        format!("\u{feff}\r\n{}", lines.replace('\n', "\r\n\r\n")),
        lines.replace("000,", "000.0,"),
        json!(steps).to_string(),
        format!("{:#}", json!({"name": 7, "contacts": steps})),
        steps.iter().map(|step| format!("{step:#}\n")).collect(),
    ];
    let expected = states(&lines);
    assert_eq!(expected.len(), steps.len());
    for form in forms {
        assert_eq!(states(&form), expected, "{form}");
    }
}

#[test]
fn a_given_streak_reaches_the_rules() {
    let states = states(format!("[{FAILURE}]\n[{}]", FAILURE.replace('}', r#","streak":4}"#)));
    let dull: Vec<_> = states.iter().map(|state| state["factors"]["styana"].is_number()).collect();
    assert_eq!(dull, [false, true]);
}

#[test]
fn a_scenario_has_a_mind_of_its_own() {
    let states = states(format!("{FAILURE}\n[{FAILURE}]\n{FAILURE}"));
    let counts: Vec<_> = states.iter().map(|state| &state["seed"]["count"]).collect();
    assert_eq!(counts, [1, 1, 2]);
}

#[test]
fn each_contact_is_answered_before_the_next_is_read() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command(&["appraise", "--json"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for count in 1..=2 {
        writeln!(child.stdin.as_mut().unwrap(), "{FAILURE}").unwrap();
        let state: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(state["seed"]["count"], count);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_manuals_tuning_overrides_only_the_keys_it_names() {
    let manual = read("docs/appraisal.md");
    let tuning = manual.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    let mut expected = states(FAILURE).remove(0);
    expected["factors"].as_object_mut().unwrap().remove("krodha").unwrap();
    expected["factors"]["vicara"] = json!(0.4 * 0.6);
    assert_eq!(tuned(tuning, &["--json"]).ok().json_lines(), [expected]);
}

#[test]
fn the_tuning_shown_can_be_given_back() {
    let show = ["--profile", "mended", "--show-tuning"];
    let shown = tuned("seeds.most = 7", &show).ok().stdout;
    assert!(shown.contains("most = 7") && shown.contains("from_outcomes = 1"));
    assert_eq!(tuned(&shown, &show).ok().stdout, shown);
}

#[test]
fn what_is_not_taken_as_written_draws_one_warning() {
    let odd = FAILURE.replace("0.6", r#"60,"natur":"paratantra""#);
    let ran = Sandbox::new().feed(&["appraise", "--json"], format!("{odd}\n{odd}")).ok();
    let empty = Sandbox::new().run(&["appraise", "--json"]).ok();
    assert_eq!((ran.json_lines().len(), &*empty.stdout), (2, ""));
    assert_snapshot!(ran.stderr + &empty.stderr);
}

#[test]
fn a_bad_step_is_named_by_file_line_and_cause() {
    let second_lines = [
        FAILURE.replace("body", "hand"),
        FAILURE.replace("0.6", r#""high""#),
        FAILURE.replace(r#""at_ms":0,"#, ""),
        FAILURE.replace(":0,", ":0.5,"),
        FAILURE[..20].to_owned(),
        FAILURE[..11].to_owned(),
        format!("[\n{FAILURE},\n\n{}\n]", FAILURE.replace("adverse", "bad")),
        r#"{"stir":"krodha"}"#.to_owned(),
        r#"{"shift":"pride","delta":0.1}"#.to_owned(),
        r#"{"turn":"virya"}"#.to_owned(),
        r#"[{"turn":"krodha"}]"#.to_owned(),
        "[3]".to_owned(),
        "at_ms,gate".to_owned(),
    ];
    let refusals = second_lines.map(|line| {
        let sandbox = Sandbox::new();
        sandbox.write("in.jsonl", format!("{FAILURE}\n{line}\n{FAILURE}\n"));
        let ran = sandbox.run(&["appraise", "in.jsonl", "--json"]);
        assert_eq!((ran.code, &ran.json_lines()[0]["seed"]["count"]), (Some(1), &json!(1)));
        ran.stderr
    });
    assert_snapshot!(refusals.concat());
}

#[test]
fn a_bad_tuning_is_named_by_file_line_and_key() {
    let tunings = [
        "[decay]\nfloor = 2",
        "[decay]\nfloor = nan",
        "[decay]\nfloor = \"low\"",
        "[decay]\n\nforward_only = 2",
        "[seeds]\nmost = 2.5",
        "[seeds]\nmots = 1",
        "\n[rules.news.grasping]\npride = 0.1",
        "\nrules.news.factors.krodha = -1",
        "decay = 3",
        "\n[decay",
    ];
    let refusals = tunings.map(|tuning| {
        let ran = tuned(tuning, &[]);
        assert_eq!((ran.code, &*ran.stdout), (Some(1), ""));
        ran.stderr
    });
    assert_snapshot!(refusals.concat());
}
