//! The hosts' permission prompts, the wait at a stop, and the guard, through the hook.

use serde_json::{Value, json};

use crate::payloads::call;
use crate::sandbox::Sandbox;

const PUSH: &str = "git push --force origin main";

impl Sandbox {
    /// `allow`, `deny`, or nothing.
    fn prompt_for(&self, id: usize, command: &str, cwd: &str) -> String {
        let mut fields = call(id, command);
        fields["cwd"] = json!(self.project().join(cwd));
        let reply = self.hook(self.payload("PermissionRequest", fields));
        let reply: Value = serde_json::from_str(&reply).unwrap_or_default();
        reply["hookSpecificOutput"]["decision"]["behavior"].as_str().unwrap_or_default().to_owned()
    }

    fn hold_and_answer(&self, command: &str, answer: &str) {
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
