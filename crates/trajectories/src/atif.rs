//! The Agent Trajectory Interchange Format, in which Harbor records any agent's run.

mod results;
mod screen;

use std::collections::HashMap;

use sakshi_model::event::{Call, Tool};
use sakshi_text::starts_with_any;
use sakshi_transcript::format::{Format, Kind};
use sakshi_transcript::json::{Json, Members};

use crate::agent::{Agent, Catalog};
use crate::chat::{self, ModelCall};
use crate::recorder::Recorder;
use crate::swe_agent::{WindowedEditor, is_exit};
use crate::tools::{self, Action};
use crate::{mini, runs};

pub const fn format<C: Catalog>() -> Format {
    Format {
        id: "atif",
        name: "ATIF",
        recognises: |record| {
            is_trajectory(record) || is_trajectory(&record.get("trajectory").members())
        },
        reader: |_| runs::reader::<C>(format::<C>(), read),
        kind: Kind::Trajectory { piece: None },
    }
}

const DEEPEST_SUBAGENT: usize = 8;

fn is_trajectory(record: &Members) -> bool {
    let is_step = |step: &Members| {
        matches!(step.get("source").tag(), "system" | "user" | "agent")
            && ["step_id", "message", "tool_calls"].iter().any(|key| step.has(key))
    };
    record.get("schema_version").tag().starts_with("ATIF") || steps(record).opens_with(is_step)
}

/// Some publishers keep only the steps, under the key that others wrap the whole in.
fn steps<'a>(run: &Members<'a>) -> Json<'a> {
    run.first_of(&["steps", "trajectory"])
}

fn read(record: &Members, recorder: &mut Recorder) {
    let wrapped = record.get("trajectory").is_object().then(|| record.get("trajectory").members());
    let run = wrapped.as_ref().unwrap_or(record);
    let name = record.get("trial_name").or(run.first_of(&["session_id", "trajectory_id"]));
    recorder.begin_run(name.string());
    let extra = run.get("agent").get("extra").members();
    recorder.enter(extra.first_of(&["cwd", "cwds"]).items().first().and_then(|cwd| cwd.string()));
    StepReader::new(run, None, recorder).walk(run, 0, recorder);
    recorder.builder.start(None);
}

struct StepReader {
    /// Set if it is one of the known agents.
    agent: Option<&'static Agent>,
    /// Set for a subagent.
    name: Option<String>,
    editor: WindowedEditor,
    has_task: bool,
}

impl StepReader {
    fn new(run: &Members, name: Option<String>, recorder: &Recorder) -> Self {
        let named = run.get("agent").get("name").tag().to_ascii_lowercase();
        let agent = recorder.agents.iter().find(|agent| starts_with_any(&named, agent.names));
        Self { agent, name, editor: WindowedEditor::default(), has_task: false }
    }

    fn walk(&mut self, run: &Members, depth: usize, recorder: &mut Recorder) {
        let mut subagents = run.get("subagent_trajectories").items();
        let walk_subagent = |subagent: Json, recorder: &mut Recorder| {
            if depth == DEEPEST_SUBAGENT {
                return recorder.builder.warn("skipped a subagent that is nested too deeply");
            }
            let run = subagent.members();
            let name = run.first_of(&["trajectory_id", "session_id"]).string();
            let name = name.or(Some("subagent".to_owned()));
            Self::new(&run, name, recorder).walk(&run, depth + 1, recorder);
            recorder.builder.end_turn();
        };
        let ids = subagents.iter().map(|it| it.get("trajectory_id").tag());
        let mut by_id: HashMap<_, usize> = ids.zip(0..).collect();
        for step in recorder.objects(steps(run)) {
            self.read_step(&step, recorder);
            if by_id.is_empty() {
                continue;
            }
            let results = results_of(&step).into_iter();
            for reference in results.flat_map(|it| it.get("subagent_trajectory_ref").items()) {
                if let Some(at) = by_id.remove(reference.get("trajectory_id").tag()) {
                    walk_subagent(std::mem::take(&mut subagents[at]), recorder);
                }
            }
        }
        for unmentioned in subagents.into_iter().filter(|subagent| subagent.is_object()) {
            walk_subagent(unmentioned, recorder);
        }
    }

    fn read_step(&mut self, step: &Members, recorder: &mut Recorder) {
        let (source, extra) = (step.get("source").tag(), step.get("extra").members());
        // A continued run repeats steps of its earlier file. Of those only the task is wanted.
        if step.get("is_copied_context").is_true() && (self.has_task || source != "user") {
            return;
        }
        let sidechain = extra
            .get("is_sidechain")
            .is_true()
            .then(|| extra.get("agent_id").string().unwrap_or_else(|| "sidechain".to_owned()));
        recorder.builder.origin.agent = self.name.clone().or(sidechain);
        recorder.set_time(step.get("timestamp"));
        recorder.enter(extra.get("cwd").string());
        let (message, results) = (step.get("message").joined_text(), results_of(step));
        match source {
            "user" => self.read_prompt(&message, recorder),
            "agent" => self.read_reply(step, &message, &results, recorder),
            _ if extra.has("context_management") => recorder.compact(),
            _ => {}
        }
        results::record(self.agent, &results, &extra, &mut self.editor, recorder);
    }

    fn read_prompt(&mut self, message: &str, recorder: &mut Recorder) {
        let written =
            self.agent.map_or_else(|| Some(message.to_owned()), |it| (it.message)(message));
        if let Some(written) = written {
            if !std::mem::replace(&mut self.has_task, true) {
                recorder.enter(screen::folder(&written));
            }
            recorder.prompt(&written);
        }
    }

    fn read_reply(
        &self,
        step: &Members,
        message: &str,
        results: &[Members],
        recorder: &mut Recorder,
    ) {
        let listed = recorder.objects(step.get("tool_calls"));
        let mut calls: Vec<_> =
            listed.filter_map(|call| self.tool_call(&call, recorder.agents)).collect();
        if calls.is_empty() {
            calls.extend(written_calls(message, !results.is_empty(), recorder.agents));
        }
        // OpenHands names a call again in the step of its result.
        let is_repeat = |ModelCall { id, action }: &ModelCall| {
            let known = id.as_deref().and_then(|id| recorder.awaited(Some(id)));
            matches!((known, action), (Some(known), Action::Call(it)) if known.input == it.call.input)
        };
        if !results.is_empty() && !calls.is_empty() && calls.iter().all(is_repeat) {
            return;
        }
        recorder.reply(Json::default(), step.get("metrics"));
        if calls.is_empty() && results.is_empty() && !is_forge_status(message) {
            recorder.say(message);
        }
        let words = chat::fenced_command(message).map_or(message, |(words, _)| words);
        for (place, ModelCall { id, action }) in calls.into_iter().enumerate() {
            let has_run_on = results.get(place).is_some_and(results::shows_failure_to_submit);
            recorder.act(id, mini::submit_or(action, has_run_on), words);
        }
    }

    fn tool_call(&self, call: &Members, agents: &[Agent]) -> Option<ModelCall> {
        let mut read = chat::tool_call(call, agents);
        if let Some(line) = call.get("arguments").get("raw_action").text() {
            read.action = (!is_exit(&line)).then(|| self.editor.action(&line))?;
        }
        Some(read)
    }
}

fn results_of<'a>(step: &Members<'a>) -> Vec<Members<'a>> {
    step.get("observation").get("results").items().into_iter().map(Json::members).collect()
}

/// Harbor can keep a reply as the model wrote it, with its calls in the text.
fn written_calls(message: &str, is_answered: bool, agents: &[Agent]) -> Vec<ModelCall> {
    let shell = |(_, command)| Action::from(Call::new(Tool::Shell, command));
    let fenced = chat::fenced_command(message).map(shell).filter(|action| {
        is_answered || matches!(mini::submit_or(action.clone(), false), Action::Finish(_))
    });
    let mut actions =
        Vec::from_iter(chat::prompted_call(message, agents).map(|it| it.1).or(fenced));
    if let Some(reply) = Json::parse(message).filter(|_| is_answered).map(Json::members) {
        let keystrokes = reply.get("commands").items().into_iter().map(|it| it.get("keystrokes"));
        actions.extend(keystrokes.filter_map(|keys| Some(tools::typed(&keys.text()?).into())));
        actions.extend(reply.get("task_complete").is_true().then(|| Action::Finish(String::new())));
    }
    actions.into_iter().map(|action| ModelCall { id: None, action }).collect()
}

/// Forge's first and last step hold its conversation's id, and no message of the model.
fn is_forge_status(message: &str) -> bool {
    let id = message.strip_prefix("Finished ").or(message.strip_prefix("Initialize "));
    id.is_some_and(|id| id.len() == 36 && id.chars().all(|c| c.is_ascii_hexdigit() || c == '-'))
}
