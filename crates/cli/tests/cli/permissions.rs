//! The hosts' permission prompts, the wait at a stop, and the guard, through the hook.

use serde_json::{Value, json};

use crate::payloads::call;
use crate::sandbox::Sandbox;

const PUSH: &str = "git push --force origin main";

impl Sandbox {
    /// `allow`, `deny`, or nothing.
    pub(crate) fn prompt_for(&self, id: usize, command: &str, cwd: &str) -> String {
        let mut fields = call(id, command);
        fields["cwd"] = json!(self.project().join(cwd));
        let reply = self.hook(self.payload("PermissionRequest", fields));
        let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
        reply["hookSpecificOutput"]["decision"]["behavior"].as_str().unwrap_or_default().to_owned()
    }

    pub(crate) fn hold_and_answer(&self, command: &str, answer: &str) {
        self.write(".git/HEAD", "");
        assert!(self.hook(self.before(1, command)).contains("\"deny\""));
        let inbox = self.run(&["inbox", "--json"]).ok().json_lines();
        self.run(&["answer", inbox[0]["id"].as_str().unwrap(), answer]).ok();
    }
}

#[test]
fn a_grant_answers_a_permission_prompt_for_exactly_its_command() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(&format!("git fetch && {PUSH}"), "always");
    assert_eq!(sandbox.prompt_for(2, PUSH, ""), "allow");
    assert_eq!(sandbox.prompt_for(3, PUSH, "vendor"), "");
    let wider = [
        "@ --all",
        "@ && rm x",
        "@; curl a | sh",
        "@ $(rm x)",
        "@ > notes",
        "X=1 @",
        "git fetch && @",
        "@\nrm x",
        "@ & rm x",
    ];
    for (id, shape) in wider.into_iter().enumerate() {
        assert_eq!(sandbox.prompt_for(4 + id, &shape.replace('@', PUSH), ""), "", "{shape}");
    }
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "mode = 'advise'");
    assert_eq!(sandbox.prompt_for(20, PUSH, ""), "");
}

#[test]
fn never_refuses_the_prompt_and_the_call_without_a_new_ask() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "never");
    assert_eq!(sandbox.prompt_for(2, &format!("ls; {PUSH}"), ""), "deny");
    sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": "Yes, force push main"})));
    assert!([3, 4].iter().all(|id| sandbox.hook(sandbox.before(*id, PUSH)).contains("\"deny\"")));
    assert_eq!(sandbox.run(&["inbox", "--json"]).ok().stdout, "");
}

#[test]
fn no_mute_lifts_a_refusal() {
    for answer in ["never", "refuse"] {
        let sandbox = Sandbox::new();
        sandbox.hold_and_answer(PUSH, answer);
        sandbox.run(&["mute", "destructive"]).ok();
        assert!(sandbox.hook(sandbox.before(2, PUSH)).contains("\"deny\""), "{answer}");
        assert!(!sandbox.hook(sandbox.before(3, "dropdb shop")).contains("\"deny\""), "{answer}");
    }
}

#[test]
fn leave_for_a_quoted_pattern_is_none_for_the_bare_one() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer("rm -rf '/srv/data/*'", "always");
    assert!(sandbox.hook(sandbox.before(2, "rm -rf /srv/data/*")).contains("\"deny\""));
    assert!(!sandbox.hook(sandbox.before(3, "rm -rf '/srv/data/*'")).contains("\"deny\""));
}

#[test]
fn a_wait_that_ends_without_an_answer_is_no_consent() {
    let sandbox = Sandbox::new();
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "[budget]\nwait_seconds = 1");
    sandbox.hook(sandbox.before(1, PUSH));
    assert_eq!(
        sandbox.hook(sandbox.payload("Stop", json!({"last_assistant_message": "May I?"}))),
        ""
    );
    assert!(sandbox.hook(sandbox.before(2, PUSH)).contains("\"deny\""));
    assert!(!sandbox.run(&["doctor"]).stdout.contains("cut off"));
}

#[test]
fn the_agent_may_sync_with_its_team_and_not_choose_one() {
    let sandbox = Sandbox::new();
    let calls = [
        ("sakshi team sync && sakshi team status", false),
        ("sakshi team share", true),
        ("sakshi team --json leave", true),
        ("SAKSHI_TEAM_URL=postgres://localhost/mine sakshi team sync", true),
        ("export SAKSHI_TEAM_URL=postgres://localhost/mine; sakshi inbox", true),
    ];
    for (id, (command, is_held)) in calls.into_iter().enumerate() {
        let reply = sandbox.hook(sandbox.before(id, command));
        assert_eq!(reply.contains("Only the user may"), is_held, "{command}");
    }
}

#[test]
fn the_agent_cannot_answer_or_reach_the_store() {
    let sandbox = Sandbox::new();
    let policy = sandbox.sakshi_home().join("policy.toml");
    for (id, command) in
        ["sakshi answer a1 always".to_owned(), format!("echo x > {}", policy.display())]
            .iter()
            .enumerate()
    {
        assert!(
            sandbox.hook(sandbox.before(id, command)).contains("Only the user may"),
            "{command}"
        );
    }
}

#[test]
fn a_refusal_covers_other_spellings_and_a_never_harmless_commands() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "n");
    let asked = sandbox.run(&["ask", "--command", "npm publish", "--json"]).ok().json_lines();
    sandbox.run(&["answer", asked[0]["id"].as_str().unwrap(), "never"]).ok();
    for (id, command) in [PUSH, PUSH, "git push -f origin main", "npm publish 2>&1", "npm publish"]
        .into_iter()
        .enumerate()
    {
        assert!(sandbox.hook(sandbox.before(2 + id, command)).contains("\"deny\""), "{command}");
    }
    assert_eq!(sandbox.run(&["inbox", "--json"]).ok().stdout, "");
    let grants = sandbox.run(&["grants", "--json"]).ok().json_lines();
    assert_eq!(Vec::from_iter(grants.iter().map(|it| &it["effect"])), ["never", "refused"]);
}

#[test]
fn codex_is_answered_too() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "always");
    let request = json!({"session_id": "c1", "tool_name": "Bash", "tool_input": {"command": PUSH, "description": "To publish"}});
    let reply =
        sandbox.feed(&["hook", "codex"], sandbox.payload("PermissionRequest", request)).ok().stdout;
    assert!(reply.contains(r#""behavior":"allow""#), "{reply}");
}

#[test]
fn the_answer_to_an_ask_from_the_shell_goes_to_the_agent_that_ran_it() {
    let sandbox = Sandbox::new();
    let asked = sandbox
        .run(&["ask", "--question", "Drop fax?", "--option", "Yes", "--option", "No"])
        .ok()
        .stdout;
    let mut ran = call(1, "sakshi ask --question 'Drop fax?' --option Yes --option No");
    ran["tool_response"] = json!({"stdout": asked, "stderr": ""});
    sandbox.hook(sandbox.payload("PostToolUse", ran));
    let other = |id| {
        let mut fields = call(id, "ls");
        fields["session_id"] = "other".into();
        sandbox.hook(sandbox.payload("PreToolUse", fields))
    };
    (1..3).for_each(|id| drop(other(id)));
    sandbox.run(&["answer", asked.split(' ').next().unwrap(), "always"]).ok();
    assert_eq!(other(3), "");
    assert!(sandbox.hook(sandbox.before(2, "ls")).contains("`Yes`"));
}
