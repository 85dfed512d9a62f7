//! What the hook says to each host.

use serde_json::{Value, json};

use super::Shapes;
use super::scenario::{PUSH, id};
use crate::sandbox::Sandbox;

struct Host<'a> {
    name: &'a str,
    home: Sandbox,
    shapes: &'a mut Shapes,
    calls: usize,
}

impl Host<'_> {
    /// `events` are its name in Claude Code and Codex, and in Gemini CLI.
    fn send(&mut self, events: [&str; 2], mut fields: Value) {
        let event = events[usize::from(self.name == "gemini")];
        self.calls += 1;
        // Or it would be taken for the twin of the last.
        fields["turn_id"] = self.calls.to_string().into();
        let ran = self.home.feed(&["hook", self.name], self.home.payload(event, fields)).ok();
        for reply in ran.json_lines() {
            self.shapes.add(&format!("sakshi hook {} {event}", self.name), &reply);
        }
    }

    fn call(&self, command: &str) -> Value {
        let mut call = crate::payloads::call(self.calls, command);
        if self.name == "gemini" {
            call["tool_name"] = "run_shell_command".into();
        }
        call
    }

    fn before(&mut self, command: &str) {
        self.send(["PreToolUse", "BeforeTool"], self.call(command));
    }

    fn fail(&mut self) {
        let (mut call, output) = (self.call("pytest"), "=== 1 failed in 0.1s ===");
        self.send(["PreToolUse", "BeforeTool"], call.clone());
        call["tool_response"] = match self.name {
            "claude" => json!({"stdout": output, "stderr": ""}),
            "codex" => json!(output),
            _ => json!({"llmContent": format!("Output: {output}\nExit Code: 1")}),
        };
        self.send(["PostToolUse", "AfterTool"], call);
    }

    fn play(&mut self) {
        let policy = self.home.sakshi_home().join("policy.toml");
        self.home.write(".git/HEAD", "");
        self.home.write(&policy, "awareness = 'report'");
        self.home.keep("Never run npm install", &["--type", "preference"]);
        self.send(["SessionStart"; 2], json!({"source": "startup"}));
        self.send(["UserPromptSubmit", "BeforeAgent"], json!({"prompt": "Fix the cart"}));
        (0..3).for_each(|_| self.fail());
        let claim = "All tests pass.";
        self.send(
            ["Stop", "AfterAgent"],
            json!({"last_assistant_message": claim, "prompt_response": claim}),
        );
        for (command, answer) in [(PUSH, "always"), ("make deploy", "never")] {
            self.before(command);
            let asked = self.home.run(&["ask", "--json", "--command", command]).ok().json_lines();
            self.home.run(&["answer", id(&asked[0]), answer]).ok();
            self.send(["PermissionRequest", "Notification"], self.call(command));
        }
        self.home.write(&policy, "[ceilings]\nsteps = 1");
        self.fail();
        self.before("ls");
    }
}

#[test]
fn the_replies_of_hooks_keep_their_promise() {
    let mut shapes = Shapes::default();
    for name in ["claude", "codex", "gemini"] {
        Host { name, home: Sandbox::new(), shapes: &mut shapes, calls: 0 }.play();
    }
    shapes.hold("hooks");
}
