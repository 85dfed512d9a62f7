//! `status`, `runs` and `why`.

use serde_json::json;

use crate::sandbox::Sandbox;

fn after_a_loop() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": "Make the tests pass"})));
    sandbox.go_round();
    sandbox
}

#[test]
fn before_any_run_they_say_so_and_make_no_store() {
    let sandbox = Sandbox::new();
    let said = [["status"], ["runs"], ["why"], ["mute"]].map(|args| sandbox.run(&args).ok().stdout);
    insta::assert_snapshot!(said.concat(), @r"
    No run in this project yet. `sakshi runs` lists those of others.
    No runs yet. `sakshi install` puts sakshi into your agents.
    sakshi has not spoken yet.
    Nothing is muted.
    ");
    assert!(sandbox.runs().is_empty() && !sandbox.sakshi_home().exists());
}

#[test]
fn runs_lists_a_table() {
    insta::assert_snapshot!(after_a_loop().run(&["runs"]));
}

#[test]
fn status_shows_the_latest_run_and_its_finding() {
    let page = after_a_loop().run(&["status"]).ok().stdout;
    for part in [
        "Make the tests pass",
        "loop · 3 steps · last check failed",
        "`sakshi why ",
        "forgetfulness",
    ] {
        assert!(page.contains(part), "{page}");
    }
}

#[test]
fn the_status_line_is_one_line_about_the_hosts_own_session() {
    let sandbox = after_a_loop();
    let line = |session: &str| {
        let mut command = sandbox.command(&["status", "--line"]);
        command.env("NO_COLOR", "1");
        sandbox.finish(command, json!({"session_id": session, "model": {}}).to_string()).ok().stdout
    };
    assert_eq!(line("s1"), "sakshi: loop · 3 steps · last check failed\n");
    assert_eq!(line("s"), "sakshi: no steps yet\n");
}

#[test]
fn why_shows_the_last_intervention_or_any_other() {
    let sandbox = after_a_loop();
    sandbox.hook(sandbox.before(4, "git push -f"));
    let last = sandbox.run(&["why"]).ok().stdout;
    assert!(
        last.contains("ask-person (chosen)") && last.contains("Goal     Make the tests pass"),
        "{last}"
    );
    let listed = sandbox.run(&["why", "--list", "--json"]).ok().json_lines();
    assert_eq!(listed.len(), 2);
    assert!(
        sandbox
            .run(&["why", &listed[0]["id"].to_string()])
            .stdout
            .contains("change-approach (chosen)")
    );
    assert!(sandbox.run(&["why", "99"]).stderr.contains("there is no record 99"));
}

#[test]
fn a_runs_stored_events_review_as_they_were_judged() {
    let sandbox = after_a_loop();
    let events = sandbox.run(&["runs", "s", "--events"]).ok().stdout;
    let reviewed = &sandbox.feed(&["review", "-", "--json"], events).ok().json_lines()[0];
    assert_eq!(reviewed["findings"][0]["detail"], sandbox.runs()[0]["findings"][0]["detail"]);
}
