use sakshi_detectors::circles::LOOP;
use sakshi_model::Action::{Advise, Ask, Deny, Proceed};
use sakshi_model::event::{Ending, EventKind, Tool};
use sakshi_model::{Silence, Status};

use crate::script::*;

#[test]
fn the_third_identical_failure_draws_advice_with_command_count_error_and_move() {
    let events = times(3, &[shell("cd app && cargo test 2>&1", "error[E0425]: no `x` here", 101)]);
    assert_eq!(found(LOOP, &events), [3]);
    assert_eq!(
        last_message(&events),
        "[sakshi] `cargo test` has failed 3 times with the same error and nothing was edited in \
         between. Error: `error[E0425]: no 'x' here`. Another run will end the same way. Find the \
         code or setting that the error points to, and change that first."
    );
}

#[test]
fn times_filters_and_looking_around_do_not_hide_a_loop() {
    let events = [
        shell("pytest", "E  boom at 0x7f01aa\n1 failed in 0.52s", 1),
        read("calc.py"),
        shell("grep -n add calc.py; git status", "1:def add", 0),
        shell("pytest 2>&1 | tail -20", "E  boom at 0x7f02bb\n1 failed in 0.61s", 0),
        tool(Tool::Other, "TodoWrite {}", "ok", None),
        shell("python -c 'print(1)'; node -v; go env; docker ps", "1", 0),
        shell("pytest  | tail -40", "E  boom at 0x7f03cc\n1 failed in 1.9s", 0),
    ];
    assert_eq!(found(LOOP, &events), [7]);
}

#[test]
fn two_failing_calls_in_turn_are_two_loops() {
    assert_eq!(found(LOOP, &times(3, &[red(), shell("make", "error: x", 2)])), [5, 6]);
}

#[test]
fn a_call_that_repeats_its_own_change_is_a_loop() {
    for command in ["rm -rf build && make", "cat > t.py <<EOF\nx\nEOF\npython t.py"] {
        assert_eq!(found(LOOP, &times(3, &[shell(command, "error: x", 1)])), [3], "{command}");
    }
}

#[test]
fn refused_edits_and_missing_files_loop_and_get_their_own_move() {
    let refused = tool(Tool::Edit, "a.py [replace 1>2]", "ERROR:\nold_str not found", None);
    assert!(last_message(&times(3, &[refused])).contains("Read the file again"));
    let missing = tool(Tool::Read, "a.py", "Error: no such file", None);
    assert!(last_message(&times(3, &[missing])).contains("List the folder"));
    let absent = tool(Tool::Shell, "javac A.java", "bash: javac: command not found", None);
    assert!(last_message(&times(3, &[absent])).contains("Something is missing"));
}

#[test]
fn any_change_in_between_is_no_loop() {
    let changes = [
        attempt(0),
        tool(Tool::Edit, "calc.py", "", None),
        shell("sed -i s/a/b/ calc.py", "", 0),
        shell("cat > calc.py <<EOF\nx\nEOF", "", 0),
        shell("echo x | tee -a calc.py", "x", 0),
        shell("apply_patch <<EOF\n*** Begin Patch\n*** Update File: a\n-x\n+y\nEOF", "", 0),
        shell("python - <<EOF\nopen('a','w').write('x')\nEOF", "", 0),
        shell("pip install numpy", "", 0),
        shell("git stash", "", 0),
        shell("source .venv/bin/activate", "", 0),
        shell("export A=1", "", 0),
        shell("cd web", "", 0),
        shell("ruff check --fix .", "Found 2 errors (1 fixed)", 1),
        shell("npx jest -u", "", 0),
        shell("./fix.sh", "", 0),
        tool(Tool::Other, "Agent {}", "done", None),
        prompt("I have fixed the database, try again"),
    ];
    for change in changes {
        assert_eq!(found(LOOP, &[red(), red(), change.clone(), red()]), [0; 0], "{change:?}");
    }
}

#[test]
fn a_refused_edit_changes_nothing() {
    let refused = tool(Tool::Edit, "a.py", "ERROR: not found", None);
    assert_eq!(found(LOOP, &[red(), red(), refused, red()]), [4]);
}

#[test]
fn another_agents_edit_in_the_same_tree_is_a_change_and_in_another_project_is_not() {
    for (project, expected) in [("/p", vec![]), ("/q", vec![4])] {
        let mut events = [red(), red(), attempt(0), red()];
        for event in &mut events {
            (event.run, event.project) = (Some("a".into()), Some("/p".into()));
        }
        (events[2].run, events[2].project) = (Some("b".into()), Some(project.into()));
        assert_eq!(found(LOOP, &events), expected);
    }
}

#[test]
fn runs_and_subagents_count_apart() {
    let mut events = times(3, &[red()]);
    events[1].agent = Some("helper".into());
    events[2].run = Some("other".into());
    assert_quiet(&events);
}

#[test]
fn a_different_error_or_folder_is_no_loop() {
    assert_quiet(&[red(), red(), shell("pytest", "KeyError: 'a'", 1)]);
    assert_quiet(
        &["a", "b", "c"].map(|folder| shell(&format!("cd {folder} && make"), "error: x", 2)),
    );
}

#[test]
fn polling_and_waiting_are_no_loop() {
    for (command, output, code) in [
        ("sleep 10 && curl -f http://localhost:8080/api", "curl: (7) Failed to connect", 7),
        ("curl -sf http://localhost:8080/health", "", 22),
        ("sleep 30; cat build/done", "cat: build/done: No such file or directory", 1),
        ("gh pr checks 12", "build pending", 8),
        ("gh run view 5 --exit-status", "in_progress", 1),
        ("kubectl rollout status deploy/a --timeout=5s", "error: timed out waiting", 1),
        ("aws cloudformation wait stack-create-complete", "Max attempts exceeded", 255),
        ("psql -c 'select 1'", "FATAL: the database system is starting up", 2),
        ("curl -f localhost:3000/api", "curl: (22) The requested URL returned error: 503", 22),
        ("pg_isready", "no response", 2),
        ("ps aux | grep train", "", 1),
        ("kill -0 412", "No such process", 1),
        ("test -f out.bin", "", 1),
    ] {
        assert_quiet(&times(8, &[call(command), shell(command, output, code)]));
    }
    let not_yet = shell("cat out/result.json", "cat: out/result.json: No such file", 1);
    assert_quiet(&times(8, &[not_yet.clone(), shell("sleep 20", "", 0)]));
    assert_quiet(&[vec![shell("nohup make > log &", "", 0)], times(8, &[not_yet])].concat());
    assert_quiet(&times(8, &[tool(Tool::Other, "BashOutput {}", "Error: not ready", None)]));
}

#[test]
fn a_search_without_hits_is_no_failure() {
    for event in [
        shell("grep -rn needle src", "", 1),
        shell("cd src && rg needle || exit 1", "", 1),
        shell("cat a.txt | grep needle", "", 1),
        shell("git grep needle", "", 1),
        shell("find . | xargs grep needle", "", 123),
        shell("pip list | grep numpy", "", 1),
        tool(Tool::Search, "needle", "No matches found", Some(1)),
    ] {
        let events = times(5, &[event]);
        assert_quiet(&events);
        assert_eq!(play(&events)[0].step.as_ref().unwrap().status, Some(Status::Empty));
    }
    let broken = shell("grep -E '(' a", "grep: Unmatched ( or \\(", 2);
    assert_eq!(found(LOOP, &times(3, &[broken])), [3]);
}

#[test]
fn a_call_that_never_ran_is_no_failure() {
    let mut denied = red();
    if let EventKind::Tool(_, report) = &mut denied.kind {
        report.ending = Some(Ending::Denied);
    }
    assert_quiet(&times(4, &[denied]));
}

#[test]
fn the_fourth_call_is_held_once_and_then_goes_through() {
    let mut events = times(3, &[call("pytest"), red()]);
    events.extend([call("pytest"), call("pytest"), red(), call("pytest")]);
    let verdicts = play(&events);
    assert_eq!(actions(&verdicts[5..]), [Advise, Deny, Proceed, Proceed, Proceed]);
    assert!(verdicts[6].message.as_ref().unwrap().contains("send it again"));
    assert_eq!(verdicts[7].reasons.as_ref().unwrap().silence, Some(Silence::Insisted));
    let numbers: Vec<_> = verdicts.iter().map(|v| v.step.as_ref().unwrap().number).collect();
    assert_eq!(numbers, [1, 1, 2, 2, 3, 3, 4, 5, 5, 6]);
}

#[test]
fn a_call_that_follows_the_advice_is_not_held() {
    for next in [
        vec![call("pytest -x -vv")],
        vec![call("pytest | tail -99")],
        vec![attempt(0), call("pytest")],
    ] {
        let verdicts = play(&[times(3, &[red()]), next].concat());
        assert_eq!(verdicts.last().unwrap().action, Proceed);
    }
}

#[test]
fn advice_is_not_repeated_and_going_on_regardless_is_stuck() {
    let verdicts = play(&[times(8, &[red()]), vec![attempt(0), green()]].concat());
    assert_eq!(
        actions(&verdicts[..8]),
        [Proceed, Proceed, Advise, Proceed, Ask, Proceed, Proceed, Proceed]
    );
    let stuck: Vec<_> = (1..=10).filter(|step| verdicts[step - 1].stuck).collect();
    assert_eq!(stuck, [5, 6, 7, 8, 9]);
}

#[test]
fn slow_loops_are_noticed_too() {
    let mut events = times(3, &[red()]);
    events.push(call("pytest"));
    for (hours, event) in (0..).zip(&mut events) {
        event.at = Some(jiff::Timestamp::from_second(hours * 3600).unwrap());
    }
    assert_eq!(actions(&play(&events)), [Proceed, Proceed, Advise, Deny]);
}

#[test]
fn modes_limit_what_is_done_and_not_what_is_judged() {
    let events = times(5, &[call("pytest"), red()]);
    let guided = play(&events);
    for (mode, expected) in
        [("watch", vec![]), ("advise", vec![Advise, Advise]), ("guide", vec![Advise, Deny, Ask])]
    {
        let verdicts = play_under(&policy(&format!("mode = '{mode}'")), &events);
        let spoken: Vec<_> =
            verdicts.iter().filter(|v| v.message.is_some()).map(|v| v.action).collect();
        assert_eq!(spoken, expected, "{mode}");
        for (verdict, guided) in verdicts.iter().zip(&guided) {
            assert_eq!((&verdict.findings, verdict.stuck), (&guided.findings, guided.stuck));
        }
    }
}

#[test]
fn hard_errors_loop_even_where_a_miss_would_not() {
    for event in [
        shell("kubectl get pods", "error: You must be logged in (Unauthorized)", 1),
        tool(Tool::Search, "(", "regex parse error", Some(1)),
        tool(Tool::Edit, "a.py", "String to replace not found in file.", None),
        tool(Tool::Read, "a.py", "File does not exist.", None),
    ] {
        assert_eq!(found(LOOP, &times(3, std::slice::from_ref(&event))), [3], "{event:?}");
    }
}

#[test]
fn the_same_look_with_the_same_result_is_a_loop_also_across_compactions() {
    let round = [read("a.py"), shell("ls src", "a.py", 0), EventKind::Compact.into()];
    let verdicts = play(&times(7, &round));
    let spoken: Vec<_> = (0..verdicts.len()).filter(|at| verdicts[*at].message.is_some()).collect();
    assert_eq!((spoken, &verdicts[15].findings[..]), (vec![15], &[LOOP][..]));
    assert!(verdicts[15].message.as_ref().unwrap().contains("`a.py` has been looked at 6 times"));
    assert!(play(&times(30, &[read("a.py")])).last().unwrap().stuck);
}

#[test]
fn a_look_is_free_after_a_change_a_wait_or_with_a_new_result() {
    assert_quiet(&(0..12).flat_map(|n| [read("a.py"), attempt(n)]).collect::<Vec<_>>());
    assert_quiet(&times(12, &[read("status.json"), shell("sleep 5", "", 0)]));
    assert_quiet(&(0..12).map(|n| shell("wc -l out.csv", &n.to_string(), 0)).collect::<Vec<_>>());
    assert_quiet(&(0..12).map(|n| read(&format!("a.py [offset={n}00]"))).collect::<Vec<_>>());
}
