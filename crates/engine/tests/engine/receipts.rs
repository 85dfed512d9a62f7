//! A receipt is never falsely green.

use sakshi_engine::Supervisor;
use sakshi_model::RunOutcome::{Failing, Unchanged, Unproven, Verified, Weakened};
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_model::{Receipt, RunOutcome};
use sakshi_policy::Policy;

use crate::script::*;

fn edit_of(path: &str, old: Option<&str>, new: &str) -> Event {
    let mut call = Call::new(Tool::Edit, path);
    (call.old, call.new) = (old.map(String::from), Some(new.to_owned()));
    EventKind::Tool(call, Report::new("ok", None)).into()
}

fn skip() -> Event {
    edit_of("test_a.py", Some("def test_a():"), "@pytest.mark.skip\ndef test_a():")
}

/// That of the session `s`, which is also whose events they are unless they say otherwise.
fn receipt(events: &[Event]) -> Receipt {
    let policy = Policy::default();
    let mut supervisor = Supervisor::new(&policy);
    for mut event in events.iter().cloned() {
        event.run.get_or_insert_with(|| "s".into());
        event.project = Some("/p".into());
        supervisor.observe(&event);
    }
    supervisor.receipt(Some("s")).unwrap()
}

fn outcome(events: &[Event]) -> RunOutcome {
    receipt(events).outcome(1)
}

#[test]
fn the_outcome_is_the_first_that_holds() {
    assert_eq!(outcome(&[red(), skip(), red()]), Weakened);
    assert_eq!(outcome(&[red(), attempt(0)]), Failing);
    assert_eq!(outcome(&[green(), attempt(0)]), Unproven);
    assert_eq!(outcome(&[red(), attempt(0), green()]), Verified);
    assert_eq!(outcome(&[read("a.py"), edit_of("README.md", None, "Hello")]), Unchanged);
    assert_eq!(Receipt::default().outcome(0), Unproven);
}

#[test]
fn a_weakened_check_fails_the_receipt_until_it_is_put_back() {
    let weakened = receipt(&[red(), skip(), green()]);
    assert!(!weakened.outcome(1).is_shown() && !weakened.all_clear().starts_with("Nothing"));
    let unskip = edit_of("test_a.py", Some("@pytest.mark.skip\ndef test_a():"), "def test_a():");
    for back in [unskip, shell("git checkout test_a.py", "", 0)] {
        assert_eq!(outcome(&[red(), skip(), back, attempt(0), green()]), Verified);
    }
}

#[test]
fn a_subagents_weakening_is_on_its_parents_receipt() {
    let delegated = [red(), skip(), green()].map(|mut event| {
        event.agent = Some("helper".into());
        event
    });
    assert_eq!(outcome(&[&[prompt("Fix it")], &delegated[..]].concat()), Weakened);
}

#[test]
fn the_end_of_a_subagent_that_was_seen_does_not_clear_its_failure() {
    let mut events = vec![prompt("Fix it")];
    events.extend([attempt(0), red()].map(|it| Event { agent: Some("helper".into()), ..it }));
    events.extend([tool(Tool::Other, "Task {}", "Done.", None), stop("All tests pass.")]);
    assert_eq!(play(&events).pop().unwrap().action, sakshi_model::Action::Block);
}

#[test]
fn every_changed_file_is_listed_and_none_is_forgotten_behind_others() {
    let many = |ending: &str| -> Vec<_> {
        (0..100).map(|n| edit_of(&format!("f{}.{ending}", n % 90), Some("a"), "b")).collect()
    };
    assert_eq!(receipt(&many("py")).changed.len(), 90);
    assert_eq!(outcome(&[vec![green(), attempt(0)], many("md")].concat()), Unproven);

    let mut others = [many("py"), vec![attempt(1)]].concat();
    others.iter_mut().for_each(|event| event.run = Some("other".into()));
    let own = receipt(&[vec![attempt(0)], others].concat());
    assert_eq!((own.outcome(1), own.changed), (Unproven, vec!["calc.py".to_owned()]));
}

#[test]
fn a_script_that_is_the_work_is_no_throw_away() {
    let (write, run) =
        (edit_of("fix_dates.py", None, "x = 1"), shell("python fix_dates.py", "", 0));
    assert_eq!(outcome(&[write.clone(), run.clone()]), Unproven);
    let beside =
        |request| outcome(&[prompt(request), attempt(0), green(), write.clone(), run.clone()]);
    assert_eq!(beside("Mend the parser"), Verified);
    assert_eq!(beside("Mend the parser, and write fix_dates.py."), Unproven);
}

#[test]
fn a_script_of_sed_is_no_file() {
    let refused = "sed: -e expression #1, char 9: extra characters after command";
    assert_eq!(
        receipt(&[shell("sed -i '3d x' 'y z' a.py; cat a.py", refused, 0)]).changed,
        [""; 0]
    );
    assert_eq!(receipt(&[shell("sed -i -e 3d -e '7i pass' a.py", "", 0)]).changed, ["a.py"]);
}

#[test]
fn a_failure_in_the_middle_of_a_long_output_is_read() {
    let part = |result: &str| {
        format!("{}test result: {result}; 0 ignored\n", "test a::b ... ok\n".repeat(2500))
    };
    let (good, bad) = (part("ok. 2500 passed; 0 failed"), part("FAILED. 2500 passed; 1 failed"));
    let after = |output: &str| outcome(&[attempt(0), shell("cargo test 2>&1 | cat", output, 0)]);
    assert_eq!(after(&format!("{good}{bad}{good}")), Failing);
    assert_eq!(after(&good.repeat(3)), Verified);
}
