//! No restore permits what was not permitted before it, unless it is told to.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PUSH: &str = "git push --force origin main";

fn effects(grants: &Value) -> Vec<&str> {
    grants.as_array().unwrap().iter().map(|it| it["effect"].as_str().unwrap()).collect()
}

impl Sandbox {
    fn holds(&self, id: usize, command: &str) -> bool {
        self.hook(self.before(id, command)).contains("\"deny\"")
    }

    fn revoke_all(&self) {
        for grant in self.run(&["grants", "--json"]).ok().json_lines() {
            self.run(&["grants", "revoke", grant["id"].as_str().unwrap()]).ok();
        }
    }

    fn settle(&self, command: &str, answer: &str) {
        let asked = self.run(&["ask", "--command", command, "--json"]).ok().json_lines();
        self.run(&["answer", asked[0]["id"].as_str().unwrap(), answer]).ok();
    }
}

#[test]
fn a_grant_stays_while_it_stands_and_a_revoked_one_returns_only_by_request() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "always");
    let file = sandbox.back_up(&[]);
    assert_eq!(sandbox.restore(&file, &[])["grants_withheld"], json!([]));
    assert_eq!(sandbox.prompt_for(2, PUSH, ""), "allow");

    sandbox.revoke_all();
    let told = sandbox.run(&["restore", &file]).ok().stdout;
    assert!(told.contains(&format!("brings them back):\n  always  {PUSH}, in ")), "{told}");
    assert_eq!(sandbox.prompt_for(3, PUSH, ""), "");
    assert!(sandbox.holds(4, PUSH));

    assert_eq!(effects(&sandbox.restore(&file, &["--with-grants"])["grants_restored"]), ["always"]);
    assert_eq!(sandbox.prompt_for(5, PUSH, ""), "allow");
}

#[test]
fn an_empty_home_takes_a_backups_refusals_and_none_of_its_permissions() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "always");
    sandbox.settle("npm publish", "never");
    sandbox.settle("make deploy", "1");
    assert_eq!(sandbox.prompt_for(2, "make deploy", ""), "allow");
    sandbox.run(&["mute", "destructive"]).ok();
    sandbox.run(&["mute", "loop", "--everywhere"]).ok();
    let file = sandbox.back_up(&[]);
    std::fs::remove_dir_all(sandbox.sakshi_home()).unwrap();

    let done = sandbox.restore(&file, &[]);
    assert_eq!(effects(&done["grants_restored"]), ["never"]);
    assert_eq!(effects(&done["grants_withheld"]), ["always"]);
    let mutes = ["mutes_restored", "mutes_withheld"].map(|key| &done[key][0]["kind"]);
    assert_eq!(mutes, ["loop", "destructive"]);
    let prompts = [PUSH, "npm publish", "make deploy"].map(|it| sandbox.prompt_for(3, it, ""));
    assert_eq!(prompts, ["", "deny", ""]);
    assert!(sandbox.holds(4, PUSH));
}

#[test]
fn a_refusal_since_the_backup_stands_even_against_its_grant() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "always");
    let file = sandbox.back_up(&[]);
    // The project gets another row than it has in the backup.
    std::fs::remove_dir_all(sandbox.sakshi_home()).unwrap();
    sandbox.keep("Elsewhere", &["--realm", "other"]);
    sandbox.hold_and_answer(PUSH, "never");
    sandbox.settle("npm publish", "never");
    sandbox.restore(&file, &["--with-grants"]);
    assert_eq!([PUSH, "npm publish"].map(|it| sandbox.prompt_for(2, it, "")), ["deny"; 2]);
}

#[test]
fn leave_for_once_is_not_given_twice() {
    let sandbox = Sandbox::new();
    sandbox.hold_and_answer(PUSH, "1");
    let file = sandbox.back_up(&[]);
    assert!(!sandbox.holds(2, PUSH));
    let mut pushed = crate::payloads::call(2, PUSH);
    pushed["tool_response"] = json!({"stdout": "", "stderr": ""});
    sandbox.hook(sandbox.payload("PostToolUse", pushed));
    sandbox.restore(&file, &["--with-grants"]);
    assert!(sandbox.holds(3, PUSH));
}

#[test]
fn a_request_that_was_taken_back_stays_so() {
    let sandbox = Sandbox::new();
    let say =
        |words: &str| sandbox.hook(sandbox.payload("UserPromptSubmit", json!({"prompt": words})));
    sandbox.write(sandbox.sakshi_home().join("policy.toml"), "[memory]\nlearn = false");
    say("Force push main");
    assert!(!sandbox.holds(1, PUSH));
    let file = sandbox.back_up(&[]);
    say("Stop. Do not force push main");
    sandbox.restore(&file, &[]);
    assert!(sandbox.holds(2, PUSH));
}
