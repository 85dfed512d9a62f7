//! What the default policy must go on doing on the public runs.

use serde_json::{Value, json};

use crate::shared_data::{shared, with_runs};

#[test]
#[ignore = "needs the shared data"]
fn it_catches_a_fifth_of_failures_and_leaves_resolved_runs_alone() {
    let labels = shared("data/runs/labels.csv");
    let args = ["review", "runs", "--json", "--labels", labels.to_str().unwrap()];
    let args = [&args[..], &["--skip-sources", "java-sweagent-2024"]].concat();
    let scores = with_runs().run(&args).ok().json_lines().remove(0);
    let groups = scores["groups"].as_array().unwrap();
    assert_eq!(groups.len(), 5);
    for group in groups {
        let own = &group["detectors"][0];
        let share = |measure: &str| own[measure]["value"].as_f64().unwrap();
        if group["name"].is_null() {
            assert!(share("caught") >= 0.2 && share("saved") >= 0.08, "{own}");
            assert!(share("false_alarms") <= 0.04, "{own}");
        }
        assert!(share("false_alarms") <= 0.1, "{group}");
        let messages = own["noise"]["messages"].as_u64().unwrap();
        assert!(messages * 25 <= group["resolved_steps"].as_u64().unwrap(), "{group}");
    }
}

/// The files hold only results, and only a call that is about to run can be denied.
fn with_calls(results: &str) -> String {
    let announced = |line: &str| match serde_json::from_str::<Value>(line).unwrap() {
        it if it["kind"] != "tool" => format!("{line}\n"),
        it => {
            let call = json!({"kind": "call", "tool": it["tool"], "input": it["input"]});
            format!("{call}\n{line}\n")
        }
    };
    results.lines().map(announced).collect()
}

#[test]
#[ignore = "needs the shared data"]
fn only_runs_of_the_oldest_models_have_a_call_denied_and_so_no_poll_is() {
    let sandbox = with_runs();
    for file in std::fs::read_dir(sandbox.project().join("runs")).unwrap() {
        let path = file.unwrap().path();
        std::fs::write(&path, with_calls(&std::fs::read_to_string(&path).unwrap())).unwrap();
    }
    let runs = sandbox.run(&["review", "--json", "runs"]).ok().json_lines();
    let is_denied =
        |run: &&Value| run["findings"].as_array().unwrap().iter().any(|it| it["action"] == "deny");
    let denied = Vec::from_iter(runs.iter().filter(is_denied).map(|run| run["file"].to_string()));
    assert!(!denied.is_empty() && denied.iter().all(|it| it.contains("java-")), "{denied:?}");
}

#[test]
#[ignore = "needs the shared data"]
fn cutting_a_run_short_or_renaming_it_changes_nothing_before_the_cut() {
    let sandbox = with_runs();
    let review = |folder| sandbox.run(&["review", "--json", folder]).ok().json_lines();
    let wholes = review("runs");
    for (number, whole) in wholes.iter().enumerate() {
        let path = sandbox.project().join(whole["file"].as_str().unwrap());
        let text = std::fs::read_to_string(path).unwrap();
        let lines: Vec<_> = text.split_inclusive('\n').collect();
        // Half are cut around the step that decides, where a glance ahead would show most.
        let kept = match whole["stuck_at"].as_u64() {
            Some(step) => step as usize + number % 2,
            None => 2 + number * 7919 % lines.len(),
        };
        sandbox.write(format!("cut/{number:04}.jsonl"), lines[..kept.min(lines.len())].concat());
    }

    let (cuts, mut compared) = (review("cut"), 0);
    assert_eq!((cuts.len(), wholes.len()), (1030, 1030));
    for (cut, whole) in cuts.iter().zip(&wholes) {
        let (name, steps) = (&whole["file"], cut["steps"].as_u64().unwrap());
        let stuck_at = whole["stuck_at"].as_u64().filter(|step| *step <= steps);
        assert_eq!(cut["stuck_at"].as_u64(), stuck_at, "{name}");
        let [found, all] = [cut, whole].map(|run| run["findings"].as_array().unwrap());
        assert_eq!(Some(&found[..]), all.get(..found.len()), "{name}");
        // What is found at a stop bears the number of the last step.
        let is_later = |it: &Value| {
            let step = it["step"].as_u64().unwrap();
            step > steps || (step == steps && cut["steps"] == whole["steps"])
        };
        assert!(all[found.len()..].iter().all(is_later), "{name}");
        compared += found.len();
    }
    assert!(compared > 300, "only {compared} findings were compared");
}

#[test]
#[ignore = "needs the shared data"]
fn in_one_store_lessons_are_recalled_and_most_questions_wait() {
    let (sandbox, mut events) = (with_runs(), String::new());
    let labels = std::fs::read_to_string(shared("data/runs/labels.csv")).unwrap();
    for row in labels.lines().skip(1).filter(|row| !row.starts_with("java")) {
        let cells: Vec<_> = row.split(',').collect();
        let run = std::fs::read_to_string(sandbox.project().join("runs").join(cells[0])).unwrap();
        for line in run.lines() {
            let mut event: Value = serde_json::from_str(line).unwrap();
            event["run"] = cells[0].into();
            event["project"] = json!(cells[cells.len() - 3].split("__").next());
            event.as_object_mut().unwrap().remove("at");
            events += &format!("{event}\n");
        }
    }
    sandbox.write("events.jsonl", events);
    let verdicts = sandbox.run(&["observe", "events.jsonl"]).ok().json_lines();
    let count = |holds: &dyn Fn(&Value) -> bool| verdicts.iter().filter(|it| holds(it)).count();
    let recalls = count(&|it| it["message"].is_string() && it["recalled"][0].is_string());
    let [admitted, deferred] =
        ["ESCALATED", "DENIED"].map(|status| count(&|it| it["ask"]["status"] == status));
    println!("{recalls} recalls and briefings, {admitted} interruptions, {deferred} deferred");
    // A day may end meanwhile.
    assert!(
        (5..=10).contains(&admitted) && deferred > 30 && recalls > 30,
        "{admitted} {deferred} {recalls}"
    );
}
