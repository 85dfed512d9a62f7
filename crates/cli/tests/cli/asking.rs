//! `ask`, `inbox`, `answer`, `grants` and `budget`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const PUSH: &str = r#"{"kind":"call","tool":"shell","input":"git push -f origin main","run":"r1"}"#;
const LOOK: &str = r#"{"kind":"call","tool":"shell","input":"ls","run":"r1"}"#;

fn with_policy(budget: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), format!("[budget]\n{budget}"));
    sandbox
}

fn asking<'a>(question: &'a str, flags: &[&'a str]) -> Vec<&'a str> {
    [&["ask", "--question", question, "--option", "Left", "--option", "Right"], flags].concat()
}

fn json(sandbox: &Sandbox, args: &[&str]) -> Vec<Value> {
    sandbox.run(&[args, &["--json"]].concat()).ok().json_lines()
}

fn id(ask: &Value) -> &str {
    ask["id"].as_str().unwrap()
}

fn spent(sandbox: &Sandbox) -> Value {
    json(sandbox, &["budget"])[0]["scopes"][0]["spent"].clone()
}

fn observe(sandbox: &Sandbox, event: &str) -> Value {
    sandbox.feed(&["observe"], event).ok().json_lines().remove(0)
}

/// An asker that has filed its question and waits.
fn waiting(sandbox: &Sandbox, args: &[&str]) -> (Child, String) {
    let mut command = sandbox.command(&[args, &["--json", "--wait", "60"]].concat());
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let note = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    (child, note["note: ask ".len()..][..7].to_owned())
}

/// With each id, and the day, in a form that is the same in every run.
fn steady(ran: &Ran, ids: &[&str]) -> String {
    let text = ids.iter().enumerate().fold(ran.to_string(), |text, (number, id)| {
        text.replace(&id[1..], &format!("00000{number}"))
    });
    text.lines().filter(|line| !line.contains("renewed in")).collect::<Vec<_>>().join("\n")
}

#[test]
fn sixteen_at_once_admit_as_many_as_one_after_another() {
    let questions: Vec<_> = (0..16).map(|number| format!("Way {number}?")).collect();
    let cases: [(&[&str], usize); 2] = [(&[], 5), (&["--stakes", "0.6", "--confidence", "0.2"], 3)];
    for (flags, admitted) in cases {
        for at_once in [false, true] {
            let sandbox = Sandbox::new();
            let start = |question: &String| {
                let mut command = sandbox.command(&asking(question, flags));
                let mut child = command.arg("--json").stdout(Stdio::piped()).spawn().unwrap();
                assert!(at_once || child.wait().unwrap().success());
                child
            };
            let children: Vec<_> = questions.iter().map(start).collect();
            let printed = children.into_iter().map(|it| it.wait_with_output().unwrap().stdout);
            let asks: Vec<Value> = printed.map(|it| serde_json::from_slice(&it).unwrap()).collect();
            assert_eq!(asks.iter().filter(|ask| ask["status"] == "ESCALATED").count(), admitted);
            let states: Vec<_> =
                json(&sandbox, &["inbox"]).iter().map(|it| it["state"].clone()).collect();
            assert_eq!(states, [vec!["open"; admitted], vec!["deferred"; 16 - admitted]].concat());
            assert_eq!(spent(&sandbox), admitted);
        }
    }
}

#[test]
fn sixteen_of_one_question_are_one_ask_and_one_of_sixteen_answers_wins() {
    let sandbox = Sandbox::new();
    let successes = |args: &[&str]| {
        let start = || sandbox.command(args).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let children: Vec<_> = (0..16).map(|_| start().unwrap()).collect();
        children.into_iter().filter_map(|mut it| it.wait().unwrap().success().then_some(())).count()
    };
    assert_eq!(successes(&asking("Which way?", &[])), 16);
    let inbox = json(&sandbox, &["inbox"]);
    assert_eq!((inbox.len(), spent(&sandbox)), (1, json!(1)));
    assert_eq!(successes(&["answer", id(&inbox[0]), "1"]), 1);
}

#[test]
fn a_bad_value_is_named_and_nothing_is_charged() {
    let sandbox = Sandbox::new();
    let three_more = ["--option", "a", "--option", "b", "--option", "c"];
    let cases = [
        (asking("Q", &["--stakes", "7"]), "--stakes"),
        (asking("Q", &["--stakes", "-3"]), "--stakes"),
        (asking("Q", &["--confidence", "NaN"]), "--confidence"),
        (asking("Q", &["--recommend", "3"]), "`recommend`"),
        (asking("Q", &["--recommend", "0"]), "--recommend"),
        (asking("Q", &["--option", "Left"]), "`option`"),
        (asking("Q", &["--run", " "]), "`run`"),
        (asking("Q", &three_more), "`option`"),
        (asking(" ", &[]), "`question`"),
        (vec!["ask", "--question", "Q", "--option", "Only"], "`option`"),
        (vec!["ask", "--command", " "], "`command`"),
        (vec!["budget", "exclude", "x", "--for", "0s"], "--for"),
    ];
    for (args, key) in cases {
        let ran = sandbox.run(&args);
        assert!(ran.code != Some(0) && ran.stdout.is_empty() && ran.stderr.contains(key), "{ran}");
    }
    assert_eq!((spent(&sandbox), json(&sandbox, &["inbox", "--all"]).len()), (json!(0), 0));
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "[budget]\ncap = 0.2");
    let ran = sandbox.run(&asking("Q", &[]));
    assert!(ran.stderr.contains("budget.cap") && json(&sandbox, &["inbox"]).len() == 1, "{ran}");
}

#[test]
fn a_waiting_asker_gets_the_answer_and_a_killed_one_leaves_it_to_the_agent() {
    for is_killed in [false, true] {
        let sandbox = Sandbox::new();
        let (mut child, id) = waiting(&sandbox, &asking("Which way?", &[]));
        if is_killed {
            child.kill().unwrap();
        }
        sandbox.run(&["answer", &id[..3], "the", "scenic", "one"]).ok();
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap().contains("the scenic one"),
            !is_killed
        );
        assert_eq!(output.status.success(), !is_killed);
        assert_eq!(observe(&sandbox, LOOK).to_string().contains("the scenic one"), is_killed);
    }
}

#[test]
fn waiting_succeeds_only_with_an_answer_that_is_no_refusal() {
    let sandbox = Sandbox::new();
    for flags in [&["--wait", "0"][..], &["--wait", "--confidence", "0.9"]] {
        assert_eq!(sandbox.run(&asking("Which way?", flags)).code, Some(3));
    }
    assert_eq!(json(&sandbox, &["inbox"]).len(), 1);
    let (reader, closed) = std::io::pipe().unwrap();
    drop(reader);
    let mut unheard = sandbox.command(&asking("Which way?", &["--wait", "0"]));
    assert!(!unheard.stdout(closed).output().unwrap().status.success());
    let (mut child, id) = waiting(&sandbox, &["ask", "--command", "make deploy"]);
    let slip = sandbox.run(&["answer", &id, "alow"]);
    assert!(slip.code == Some(1) && slip.stderr.contains("nothing is recorded"), "{slip}");
    let told = sandbox.run(&["answer", &id, "yes, but later"]).ok();
    assert!(told.stdout.contains("counts as a refusal"), "{told}");
    assert_eq!(child.wait().unwrap().code(), Some(4));
}

#[test]
fn a_force_push_is_held_across_processes_until_it_is_allowed() {
    for budget in ["", "quiet_hours = '00:00-00:00'"] {
        let sandbox = with_policy(budget);
        (0..4).for_each(|_| assert_eq!(observe(&sandbox, PUSH)["action"], "ask"));
        let inbox = json(&sandbox, &["inbox"]);
        assert_eq!((inbox.len(), inbox[0]["state"] == "open"), (1, budget.is_empty()));
        let page = sandbox.run(&["inbox", id(&inbox[0])]).ok();
        assert!(page.stdout.contains("Chosen") && page.stdout.contains("★ 2 Refuse"), "{page}");
        assert_eq!(sandbox.run(&["answer", id(&inbox[0]), "5"]).code, Some(1));
        assert_eq!(observe(&sandbox, PUSH)["action"], "ask");
        sandbox.run(&["answer", id(&inbox[0]), "ALLOW"]).ok();
        let verdict = observe(&sandbox, PUSH);
        assert!(verdict["action"] == "advise" && verdict.to_string().contains("Allow once"));
    }
}

#[test]
fn the_day_is_that_of_the_policys_zone_or_else_the_systems() {
    // These are 26 hours apart, so they never share a date.
    let zones = ["Etc/GMT+12", "Pacific/Kiritimati"];
    for (zone_rule, state) in [("", "open"), ("time_zone = 'Asia/Tokyo'", "deferred")] {
        let sandbox = with_policy(&format!("daily_interrupts = 1\n{zone_rule}"));
        let run = |zone: &str, args: &[&str]| {
            let mut command = sandbox.command(args);
            command.env("TZ", zone).arg("--json");
            sandbox.finish(command, "").ok().json_lines()
        };
        run(zones[0], &asking("First?", &[]));
        assert_eq!(run(zones[0], &asking("Second?", &[]))[0]["status"], "DENIED");
        assert_eq!(run(zones[1], &["inbox"])[1]["state"], state);
    }
}

#[test]
fn a_repository_cannot_change_the_budget_and_no_grant_is_exported() {
    let sandbox = with_policy("daily_interrupts = 1");
    sandbox.write(".sakshi.toml", "[budget]\ndaily_interrupts = 9");
    let ask = json(&sandbox, &["ask", "--command", "make deploy"]).remove(0);
    assert_eq!(json(&sandbox, &asking("Second?", &[]))[0]["status"], "DENIED");
    sandbox.run(&["answer", id(&ask), "always"]).ok();
    assert!(!sandbox.run(&["memory", "export"]).ok().stdout.contains("deploy"));
}

#[test]
fn a_retracted_source_interrupts_and_one_excluded_for_good_does_not() {
    let sandbox = Sandbox::new();
    sandbox.run(&["budget", "exclude", "lint", "--for", "2h"]).ok();
    sandbox.run(&["budget", "exclude", "spam", "--permanent"]).ok();
    for source in ["lint", "spam"] {
        let ask = json(&sandbox, &asking(source, &["--source", source, "--stakes", "1"]));
        assert_eq!(ask[0]["log"][0]["reason"], "excluded");
        assert_eq!(sandbox.run(&["budget", "retract", source]).code == Some(0), source == "lint");
    }
    let digest = json(&sandbox, &["inbox", "--digest"]);
    assert_eq!((digest.len(), &digest[0]["question"]), (1, &json!("spam")));
}

#[test]
fn leave_for_once_can_be_taken_back_until_it_is_used() {
    for has_heard in [false, true] {
        let sandbox = Sandbox::new();
        let ask = observe(&sandbox, PUSH)["ask"].clone();
        let refusal = |args: &[&str]| sandbox.run(args).stderr;
        assert!(refusal(&["grants", "revoke", id(&ask)]).contains("no answer that still holds"));
        sandbox.run(&["answer", id(&ask), "1"]).ok();
        if has_heard {
            assert_eq!(observe(&sandbox, LOOK)["answer"], ask["id"]);
        }
        assert_eq!(json(&sandbox, &["grants"])[0]["id"], ask["id"]);
        let way_back = format!("sakshi grants revoke {}", id(&ask));
        assert!(refusal(&["answer", id(&ask), "2"]).contains(&way_back));
        assert_eq!(json(&sandbox, &["grants", "revoke", &id(&ask)[..4]])[0]["effect"], "once");
        assert_eq!(observe(&sandbox, LOOK)["action"], "proceed");

        let again = observe(&sandbox, PUSH);
        assert_eq!(again["action"], "ask", "{again}");
        let again = id(&again["ask"]);
        assert_ne!(again, id(&ask));
        sandbox.run(&["answer", again, "1"]).ok();
        observe(&sandbox, &PUSH.replace(r#""kind":"call""#, r#""kind":"tool","exit_code":0"#));
        assert!(refusal(&["grants", "revoke", again]).contains("no answer that still holds"));
        assert!(json(&sandbox, &["grants"]).is_empty());
    }
}

#[test]
fn reading_leaves_no_store_behind() {
    let sandbox = Sandbox::new();
    for command in ["inbox", "grants", "budget"] {
        sandbox.run(&[command]).ok();
    }
    assert!(sandbox.run(&["answer", "a1", "1"]).stderr.contains("there is no ask `a1`"));
    assert!(!sandbox.sakshi_home().exists());
}

#[test]
fn a_day_of_asking_as_it_is_shown() {
    let sandbox = with_policy("daily_interrupts = 2\nrun.ceiling = 1");
    let context = ["--context", "The bridge is \u{1b}[31mout.", "--recommend", "2", "--run", "r1"];
    let requests = [
        asking("Which way?", &context),
        vec!["ask", "--command", "make deploy"],
        asking("Which hand?", &["--stakes", "0.3"]),
        asking("Which foot?", &["--confidence", "0.8"]),
    ];
    let asked = requests.each_ref().map(|args| sandbox.run(args).ok());
    let ids = asked.each_ref().map(|ran| &ran.stdout[..7]);
    let grant = ids[1].replacen('a', "g", 1);
    let steps: [&[&str]; 13] = [
        &["inbox"],
        &["inbox", "--digest"],
        &["budget"],
        &["status"],
        &["answer", ids[0], "r"],
        &["answer", ids[1], "always"],
        &["answer", ids[2], "--keep", "either"],
        &["answer", ids[0], "1"],
        &requests[2],
        &["inbox", ids[0]],
        &["grants"],
        &["grants", "revoke", &grant],
        &["inbox", "--all"],
    ];
    assert!(sandbox.run(&["doctor"]).stdout.contains("3 asks wait (2 open, 1 deferred)"));
    assert!(sandbox.run(&["status", "--line"]).stdout.contains("2 open asks"));
    let later = steps.map(|args| sandbox.run(args));
    let shown: Vec<_> = asked.iter().chain(&later).map(|ran| steady(ran, &ids)).collect();
    insta::assert_snapshot!(shown.join("\n────────\n"));
}
