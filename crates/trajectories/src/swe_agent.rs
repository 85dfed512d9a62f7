//! SWE-agent's trajectories. Every version lists its steps with the action as a command line, even
//! where the model called a function, and keeps the task in the message history.

mod actions;

use std::borrow::Cow;

use sakshi_transcript::format::{Format, Kind};
use sakshi_transcript::json::{Json, Members};
use serde::Deserialize;

use crate::agent::Catalog;
use crate::recorder::Recorder;
use crate::{results, runs, tools};

pub(crate) use self::actions::{WindowedEditor, is_exit};

pub(crate) const fn format<C: Catalog>() -> Format {
    Format {
        id: "swe-agent",
        name: "SWE-agent",
        recognises,
        reader: |_| runs::reader::<C>(format::<C>(), read),
        kind: Kind::Trajectory { piece: None },
    }
}

fn recognises(run: &Members) -> bool {
    let is_step =
        |step: &Members| step.has("action") && step.has("observation") && !step.has("args");
    let is_message = |message: &Members| message.has("role") && message.has("agent");
    run.get("trajectory").opens_with(is_step)
        || run.get("history").opens_with(is_message)
        || run.get("trajectory").is_list() && run.has("environment") && run.has("info")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step<'a> {
    #[serde(borrow)]
    action: Json<'a>,
    observation: Json<'a>,
    thought: Json<'a>,
    state: Json<'a>,
}

fn read(run: &Members, recorder: &mut Recorder) {
    recorder.begin_run(run.get("instance_id").string());
    let history = recorder.objects(run.get("history"));
    let history: Vec<_> = history.filter(|message| !message.get("is_demo").is_true()).collect();
    let steps: Vec<Step> = if run.has("trajectory") {
        recorder.items(run.get("trajectory")).into_iter().map(Json::fields).collect()
    } else {
        steps_of(&history)
    };
    recorder.enter(steps.first().and_then(|step| state(step, "working_dir")));
    let before_reply = history.iter().take_while(|it| it.get("role").tag() != "assistant");
    if let Some(task) = before_reply.filter(|it| it.get("role").tag() == "user").last() {
        recorder.prompt(&task.get("content").joined_text());
    }
    recorder.builder.start(None);

    let mut editor = WindowedEditor::default();
    for (index, step) in steps.iter().enumerate() {
        // Early versions write the state before the action, as text. Later ones write the one after.
        if !step.state.is_object() {
            recorder.enter(state(step, "working_dir"));
        }
        editor.open_file = state(step, "open_file").unwrap_or(editor.open_file);
        read_step(step, index + 1 == steps.len(), &mut editor, recorder);
        recorder.enter(state(step, "working_dir"));
    }
}

fn read_step(step: &Step, is_last: bool, editor: &mut WindowedEditor, recorder: &mut Recorder) {
    let line = step.action.text().unwrap_or_default();
    let thought = step.thought.text().unwrap_or_default();
    let is_blank = line.trim().is_empty();
    // A limit ends a run with a step that the model never took.
    if thought.starts_with("Exit due to ") || is_exit(&line) || is_blank && is_last {
        return;
    }
    let action = if is_blank { tools::malformed(&thought).into() } else { editor.action(&line) };
    recorder.reply(Json::default(), Json::default());
    recorder.act(None, action, thought.trim_start_matches("DISCUSSION"));
    if step.observation.is_present() {
        let shown = step.observation.joined_text();
        recorder.answer(None, |tool| {
            let report = results::plain(tool, without_shell_prompt(&shown));
            editor.see(&report);
            report.into()
        });
    }
}

/// Demonstrations, and some exports, keep only the messages.
fn steps_of<'a>(history: &[Members<'a>]) -> Vec<Step<'a>> {
    let replies = history.iter().enumerate().filter(|(_, it)| it.get("role").tag() == "assistant");
    let step = |(index, reply): (usize, &Members<'a>)| Step {
        action: reply.get("action"),
        thought: reply.get("thought"),
        observation: history.get(index + 1).map(|next| next.get("content")).unwrap_or_default(),
        state: Json::default(),
    };
    replies.map(step).collect()
}

fn without_shell_prompt(message: &str) -> &str {
    let message = message.strip_prefix("OBSERVATION:\n").unwrap_or(message);
    let split = message.rsplit_once("\n(Open file: ").filter(|(_, rest)| rest.ends_with("bash-$"));
    split.map_or(message, |(output, _)| output)
}

fn state(step: &Step, key: &str) -> Option<String> {
    let text = step.state.text().unwrap_or(Cow::Borrowed(step.state.raw()));
    Json::parse(&text)?.get(key).string().filter(|value| value != "n/a")
}
