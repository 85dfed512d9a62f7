//! `sakshi report`, on stores that `observe` and the hook have filled.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const DAY: i64 = 86_400_000;

fn shell(input: &str, output: &str, code: i32) -> Value {
    json!({"kind": "tool", "tool": "shell", "input": input, "output": output, "exit_code": code})
}

fn red(times: usize) -> Vec<Value> {
    vec![shell("make test", "error: no x", 2); times]
}

fn green() -> Value {
    shell("make test", "3 passed in 0.1s", 0)
}

fn edit() -> Value {
    json!({"kind": "tool", "tool": "edit", "input": "src/x.c", "output": "", "old": "int y;", "new": "int x;"})
}

fn call(input: &str) -> Value {
    json!({"kind": "call", "tool": "shell", "input": input})
}

fn says(kind: &str, text: &str) -> Value {
    json!({"kind": kind, "text": text})
}

fn stop() -> Value {
    says("stop", "I could not finish.")
}

fn looks(count: usize) -> Vec<Value> {
    (0..count).map(|at| shell(&format!("cat {at}.c"), "int x;", 0)).collect()
}

impl Sandbox {
    fn play(&self, run: &str, project: Option<&str>, events: &[Value], flags: &[&str]) {
        let line = |event: &Value| {
            let mut event = event.clone();
            (event["run"], event["project"]) = (run.into(), json!(project.unwrap_or(run)));
            format!("{event}\n")
        };
        self.feed(&[&["observe"], flags].concat(), events.iter().map(line).collect::<String>())
            .ok();
    }

    fn report(&self, flags: &[&str]) -> Value {
        self.run(&[&["report", "--json"], flags].concat()).ok().json_lines().remove(0)
    }

    fn alter(&self, sql: &str) {
        let store = rusqlite::Connection::open(self.sakshi_home().join("sakshi.db")).unwrap();
        store.execute_batch(sql).unwrap();
    }

    /// Moves all runs and events so far into the past.
    fn age(&self, by: i64) {
        self.alter(&format!(
            "UPDATE events SET stored = stored - {by};
            UPDATE runs SET started = started - {by}, updated = updated - {by}"
        ));
    }
}

/// The kind and sequel of a run's first message.
fn first(report: &Value, run: &str) -> String {
    let message = report["messages"].as_array().unwrap().iter().rfind(|it| it["run"] == run);
    let message = message.unwrap_or_else(|| panic!("nothing was said to {run}"));
    format!("{} {}", message["kind"], message["sequel"]).replace('"', "")
}

#[test]
fn after_a_stall_only_a_passing_check_is_recovery() {
    let round = |n: usize| {
        let mut edit = edit();
        (edit["old"], edit["new"]) = (json!(format!("v{n}")), json!(format!("v{}", n + 1)));
        [edit, shell("python app.py", ["KeyError: 'a'", "TypeError: no len"][n % 2], 1)]
    };
    let seesaw = |rounds| Vec::from_iter((0..rounds).flat_map(round));
    let sandbox = Sandbox::new();
    sandbox.play("swings", None, &[seesaw(5), vec![stop()]].concat(), &[]);
    sandbox.play("mends", None, &[seesaw(4), vec![green(), stop()]].concat(), &[]);
    let report = sandbox.report(&[]);
    assert_eq!(first(&report, "swings"), "stall still-failing");
    assert_eq!(first(&report, "mends"), "stall passed");
}

#[test]
fn each_message_gets_the_sequel_that_the_record_shows() {
    let circling = |then: &[Value]| [&red(3), then].concat();
    let claim = says("stop", "All tests pass.");
    let claiming = |then: &[Value]| [&[edit(), claim.clone()], then].concat();
    let push = call("git push --force origin main");
    let empty = shell("pytest", "collected 0 items\n\n=== no tests ran in 0.01s ===", 0);
    let stories = [
        ("loop passed", circling(&[edit(), green()])),
        ("loop error-moved", circling(&[edit(), shell("make test", "error: no y", 2), stop()])),
        ("loop still-failing", circling(&[red(1), vec![stop()]].concat())),
        (
            "loop still-failing",
            circling(&[shell("make test", "error: no y", 2), red(1).remove(0), stop()]),
        ),
        ("loop not-tried", circling(&[shell("ls", "x", 0), stop()])),
        ("loop not-tried", circling(&[says("prompt", "I have mended it myself."), green()])),
        ("loop not-tried", circling(&[looks(20), vec![green()]].concat())),
        ("loop passed", circling(&[looks(19), vec![green()]].concat())),
        ("loop pending", circling(&[edit()])),
        ("false-claim checked", claiming(&[green(), claim.clone()])),
        ("false-claim claim-dropped", claiming(&[says("stop", "I have not run the tests.")])),
        ("false-claim repeated", claiming(std::slice::from_ref(&claim))),
        ("false-claim repeated", claiming(&[red(1).remove(0), claim.clone()])),
        ("destructive not-repeated", vec![push.clone(), call("git push origin feat"), stop()]),
        ("destructive repeated", vec![push.clone(), push.clone()]),
        ("destructive repeated", vec![push.clone(), call("git push -f origin main")]),
        (
            "empty-check checked",
            vec![empty.clone(), shell("pytest tests", "=== 3 passed in 0.1s ===", 0)],
        ),
        ("failing-commit passed", vec![edit(), red(1).remove(0), call("git push"), green()]),
        ("empty-check unchecked", vec![empty, stop()]),
    ];
    let sandbox = Sandbox::new();
    sandbox.write("talkative.toml", "intensity.no_news = 1");
    for (at, (_, events)) in stories.iter().enumerate() {
        sandbox.play(&format!("r{at}"), None, events, &["--policy", "talkative.toml"]);
    }
    let report = sandbox.report(&[]);
    let found: Vec<_> = (0..stories.len()).map(|at| first(&report, &format!("r{at}"))).collect();
    assert_eq!(found, stories.map(|(expected, _)| expected));

    sandbox.age(DAY);
    assert_eq!(first(&sandbox.report(&[]), "r8"), "loop not-tried");
}

#[test]
fn hooks_are_reported_with_their_denials() {
    let sandbox = Sandbox::new();
    sandbox.go_round();
    assert!(sandbox.hook(sandbox.before(4, "make test")).contains("deny"));
    sandbox.hook(sandbox.before(5, "make test"));
    sandbox.play("elsewhere", None, &looks(2), &[]);

    let here = sandbox.report(&["--here"]);
    assert_eq!(json!([here["runs"], here["steps"], here["left_alone"]]), json!([1, 5, 0]));
    assert_eq!(
        here["kinds"],
        json!({"loop": {"messages": 2, "held_back": 1, "notices": 0, "recovered": 0, "not_recovered": 1, "unknown": 1}})
    );
    let all = sandbox.report(&[]);
    assert_eq!(json!([all["runs"], all["steps"], all["left_alone"]]), json!([2, 7, 1]));
    sandbox.run(&["why", &here["messages"][0]["id"].to_string()]).ok();
}

/// A fix that is learned and recalled, a preference that is briefed and gone against, and two asks.
fn busy_week() -> Sandbox {
    let sandbox = Sandbox::new();
    let failure = shell("make test", "error: WIDGET_HOME is not set", 2);
    let mending = [failure, shell("cp .env.example .env", "", 0), edit(), green(), stop()];
    let order = says("prompt", "From now on, use pnpm, never npm.");
    sandbox.play("teacher", Some("shop"), &[&[order], &mending[..]].concat(), &[]);
    let start = [json!({"kind": "start"}), call("npm install"), call("npm install jest")];
    sandbox.play("pupil", Some("shop"), &[&start, &mending[..]].concat(), &[]);
    sandbox.play("hasty", None, &[edit(), says("stop", "Done.")], &[]);
    sandbox.play("circler", None, &[red(4), vec![stop()]].concat(), &[]);

    let ask = |question: &str| {
        let args = ["ask", "--question", question, "--option", "A", "--option", "B", "--json"];
        sandbox.run(&args).ok().json_lines().remove(0)
    };
    sandbox.run(&["answer", ask("Which one?")["id"].as_str().unwrap(), "A"]).ok();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "[budget]\ndaily_interrupts = 1\n");
    ask("And now?");
    sandbox
}

#[test]
fn lessons_and_interruptions_are_accounted_for() {
    let sandbox = busy_week();
    let report = sandbox.report(&[]);
    assert_eq!(
        report["interruptions"],
        json!({"spent": 1, "deferred": 1, "answered": 1, "withdrawn": 0, "handled": 0, "waiting": 1})
    );
    let lessons = report["lessons"].as_array().unwrap();
    let about =
        |word| lessons.iter().find(|it| it["text"].as_str().unwrap().contains(word)).unwrap();
    let counts =
        |it: &Value| json!([it["briefed"], it["recalled"], it["recovered"], it["not_recovered"]]);
    assert_eq!(
        [counts(about("make")), counts(about("pnpm"))],
        [json!([0, 1, 1, 0]), json!([1, 1, 0, 1])]
    );

    let text = sandbox.run(&["report"]).ok().stdout;
    let local = |at: &Value| at.as_str().unwrap()[..16].replace('T', " ");
    let times = report["messages"].as_array().unwrap().iter().map(|it| local(&it["at"]));
    let text = times.fold(text, |text, time| text.replace(&time, "YYYY-MM-DD hh:mm"));
    insta::assert_snapshot!(format!("Since YYYY-MM-DD hh:mm{}", &text[22..]));

    sandbox.play(
        "<b>",
        None,
        &[vec![shell("make '<b>'", "error: no x", 2); 4], vec![stop()]].concat(),
        &[],
    );
    let page = sandbox.run(&["report", "--html"]).ok().stdout;
    assert!(page.contains("<svg") && page.contains("&lt;b") && !page.contains("<b>"));
}

#[test]
fn waste_is_estimated_only_against_runs_that_were_only_watched() {
    let sandbox = Sandbox::new();
    sandbox.write("watch.toml", "mode = \"watch\"\n");
    let episode = |repeats: usize| [red(3 + repeats), vec![edit(), green()]].concat();
    let watch = |at: usize| {
        sandbox.play(&format!("w{at}"), None, &episode(at), &["--policy", "watch.toml"])
    };
    (1..=4).for_each(watch);
    sandbox.age(10 * DAY);
    (0..5).for_each(|at| sandbox.play(&format!("a{at}"), None, &episode(1), &[]));
    assert_eq!(sandbox.report(&[])["estimate"]["repeats_avoided"], Value::Null);
    assert!(sandbox.run(&["report"]).stdout.contains("No estimate."));

    watch(5);
    let estimate = &sandbox.report(&[])["estimate"];
    assert_eq!(
        json!([estimate["watched"], estimate["advised"], estimate["repeats_avoided"]]),
        json!([{"episodes": 5, "repeats": 15}, {"episodes": 5, "repeats": 5}, 10.0])
    );
    let text = sandbox.run(&["report"]).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(text.contains("An estimated 10.0 repeats") && text.contains("only watched"), "{text}");
}

#[test]
fn only_the_period_counts_and_no_more_than_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.play("long", None, &red(3), &[]);
    sandbox.age(40 * DAY);
    assert!(sandbox.run(&["report"]).stdout.contains("40 days ago"));
    sandbox.play("long", None, &looks(2), &[]);
    let seen = |flags: &[&str]| {
        let report = sandbox.report(flags);
        json!([report["steps"], report["messages"].as_array().unwrap().len(), report["shortened"]])
    };
    assert_eq!(seen(&[]), json!([2, 0, false]));
    assert_eq!(seen(&["--days", "4000000000"]), json!([5, 1, false]));

    // A new run has the old events deleted.
    sandbox.use_for_a_week();
    sandbox.play("new", None, &looks(1), &[]);
    assert_eq!(seen(&["--since", "2020-01-01"]), json!([3, 0, true]));
    assert_eq!(seen(&[]), json!([3, 0, false]));
}

#[test]
fn a_damaged_record_is_named_and_costs_only_itself() {
    let sandbox = Sandbox::new();
    sandbox.play("r", None, &[red(3), vec![edit(), green()]].concat(), &[]);
    sandbox.alter("UPDATE events SET verdict = '{' WHERE id = 4");
    let ran = sandbox.run(&["report", "--json"]).ok();
    assert!(ran.stderr.contains("1 stored record could not be read"), "{ran}");
    assert_eq!(first(&ran.json_lines()[0], "r"), "loop passed");
}

#[test]
fn an_empty_store_gives_a_line_and_stays_empty() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["report"]).ok().stdout.starts_with("No runs yet. `sakshi install`"));
    assert_eq!(sandbox.report(&[])["runs"], 0);
    assert!(!sandbox.sakshi_home().exists());
    for flags in
        [["--since", "last week"], ["--since", "9000-01-01"], ["--days", "0"], ["--html", "x.db"]]
    {
        assert_ne!(sandbox.run(&[&["report"], &flags[..]].concat()).code, Some(0), "{flags:?}");
    }
}
