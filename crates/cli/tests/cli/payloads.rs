//! What Claude Code sends its hooks, and a sandbox that plays the host.

use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

impl Sandbox {
    pub(crate) fn payload(&self, event: &str, mut fields: Value) -> String {
        fields["hook_event_name"] = event.into();
        fields["cwd"] = fields.get("cwd").cloned().unwrap_or_else(|| json!(self.project()));
        fields["session_id"] = fields.get("session_id").cloned().unwrap_or_else(|| "s1".into());
        fields.to_string()
    }

    pub(crate) fn before(&self, id: usize, command: &str) -> String {
        self.payload("PreToolUse", call(id, command))
    }

    pub(crate) fn failure(&self, id: usize, command: &str, output: &str) -> String {
        let mut fields = call(id, command);
        fields["error"] = format!("Exit code 1\n{output}").into();
        self.payload("PostToolUseFailure", fields)
    }

    pub(crate) fn red(&self, id: usize) -> String {
        self.failure(id, "make test", "error: no x")
    }

    /// Runs the hook, which must exit with 0 and leave standard error alone.
    #[track_caller]
    pub(crate) fn hook(&self, payload: impl AsRef<[u8]>) -> String {
        quiet(self.feed(&["hook", "claude"], payload))
    }

    /// Three identical failures; the reply to the last.
    pub(crate) fn go_round(&self) -> String {
        let [.., last] = [1, 2, 3].map(|id| self.hook(self.red(id)));
        last
    }

    pub(crate) fn runs(&self) -> Vec<Value> {
        self.run(&["runs", "--json"]).ok().json_lines()
    }
}

#[track_caller]
pub(crate) fn quiet(ran: Ran) -> String {
    assert_eq!((ran.code, &*ran.stderr), (Some(0), ""));
    ran.stdout
}

pub(crate) fn is_denial(reply: &str) -> bool {
    reply.contains(r#""permissionDecision":"deny""#)
}

pub(crate) fn call(id: usize, command: &str) -> Value {
    json!({"tool_name": "Bash", "tool_input": {"command": command}, "tool_use_id": format!("t{id}")})
}
