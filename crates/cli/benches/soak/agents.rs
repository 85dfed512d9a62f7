//! An agent's hooks, up to twenty a second. One in twelve is killed.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::ensure;
use serde_json::{Value, json};

use crate::{Dice, Soak};

const ACKNOWLEDGED: &str = "hooks acknowledged";
const KILLED: &str = "hooks killed";
pub(crate) const NEEDED: [&str; 2] = [ACKNOWLEDGED, KILLED];

/// It keeps the audit ahead of the pruning on a fast machine.
const PACE: Duration = Duration::from_millis(50);
const STEPS_A_TURN: u32 = 20;
const TURNS_A_SESSION: u32 = 5;

struct Agent<'a> {
    soak: &'a Soak,
    number: u64,
    dice: Dice,
    session: String,
    /// How long the last whole hook took. Kills are spread over that.
    usual: Duration,
}

pub(crate) fn work(soak: &Soak, number: u64) -> anyhow::Result<()> {
    let (dice, usual) = (soak.dice(number), Duration::ZERO);
    let mut agent = Agent { soak, number, dice, session: String::new(), usual };
    for turn in (0..).take_while(|_| soak.goes_on()) {
        agent.session = format!("agent-{number}-{}", turn / TURNS_A_SESSION);
        let text = format!("Take up task {number}-{turn}");
        agent.hook("UserPromptSubmit", json!({"prompt": text}), format!("prompt {text}"))?;
        for step in (0..STEPS_A_TURN).take_while(|_| soak.goes_on()) {
            agent.step(&format!("t{number}-{turn}-{step}"))?;
        }
        let text = format!("I have left task {number}-{turn}");
        agent.hook("Stop", json!({"last_assistant_message": text}), format!("stop {text}"))?;
    }
    Ok(())
}

impl Agent<'_> {
    fn step(&mut self, id: &str) -> anyhow::Result<()> {
        let (kind, file) = (self.dice.below(50), format!("src/part_{}.py", self.dice.below(30)));
        let lines = 0..self.dice.below(120);
        let text: String =
            lines.map(|_| format!("value_{0} = compute({0})\n", self.dice.below(9999))).collect();
        let shell =
            |command: &str| json!({"tool_name": "Bash", "tool_input": {"command": command}});
        let mut call = match kind {
            0 => shell(&format!("git push --force origin {id}")),
            1..15 => shell("pytest"),
            15..25 => {
                let input = json!({"file_path": file, "old_string": "pass", "new_string": text});
                json!({"tool_name": "Edit", "tool_input": input})
            }
            _ => shell(&format!("cat {file}")),
        };
        call["tool_use_id"] = id.into();
        let reply = self.hook("PreToolUse", call.clone(), format!("call {id}"))?;
        if reply.contains("\"deny\"") {
            return Ok(());
        }
        let (event, key, result) = match kind {
            1..10 => (
                "PostToolUseFailure",
                "error",
                json!(format!("Exit code 1\n{text}AssertionError: 1 != 2")),
            ),
            10..15 => ("PostToolUse", "tool_response", json!({"stdout": "3 passed in 0.1s"})),
            _ => ("PostToolUse", "tool_response", json!({"stdout": text})),
        };
        call[key] = result;
        self.hook(event, call, format!("tool {id}")).map(drop)
    }

    /// The reply, which is empty if the hook was killed first.
    fn hook(&mut self, event: &str, mut fields: Value, mark: String) -> anyhow::Result<String> {
        fields["hook_event_name"] = event.into();
        fields["session_id"] = json!(self.session);
        fields["cwd"] = json!(self.soak.home.project(self.number));
        let (is_doomed, delay) = (self.dice.below(12) == 0, self.dice.within(self.usual));
        let started = Instant::now();
        let mut hook = self.soak.home.command(&["hook", "claude"]).spawn()?;
        hook.stdin.take().map(|mut it| it.write_all(fields.to_string().as_bytes())).transpose()?;
        if is_doomed {
            std::thread::sleep(delay);
            hook.kill()?;
        }
        let output = hook.wait_with_output()?;
        if output.status.success() {
            self.usual = started.elapsed();
            self.soak.acknowledge(ACKNOWLEDGED, mark);
        } else {
            ensure!(
                is_doomed && output.status.code().is_none(),
                "a hook ended with {}",
                output.status
            );
            self.soak.count(KILLED);
        }
        std::thread::sleep(PACE.saturating_sub(started.elapsed()));
        Ok(String::from_utf8(output.stdout)?)
    }
}
