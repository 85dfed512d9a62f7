//! The loop's own questions, framed as items of work for the budget.

mod in_memory;

pub use in_memory::InMemoryQuestions;
use jiff::Timestamp;
use sakshi_analysis::ParsedCall;
use sakshi_appraisal::Mind;
use sakshi_budget::{Item, Screened, Unit, reference};
use sakshi_detectors::{Detection, Impasse};
use sakshi_hazards::Hazard;
use sakshi_model::event::{Call, Tool};
use sakshi_model::question::key::{placed, stuck_topic};
use sakshi_model::question::{Permission, Question, QuestionKind};
use sakshi_policy::Policy;
use sakshi_shell::parts;
use sakshi_text::path::within;

const WAYS_ON: [&str; 3] =
    ["Try a different approach", "Stop and report what is in the way", "Keep going as it is"];
/// A longer command cannot be kept as a grant.
const LONGEST_COMMAND: usize = 4096;

/// What is going on as a question comes up.
pub(crate) struct QuestionContext<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) mind: &'a Mind,
    pub(crate) goal: Option<&'a str>,
    pub(crate) call: &'a Call,
    pub(crate) parsed: &'a ParsedCall,
    pub(crate) root: &'a str,
    pub(crate) at: Timestamp,
}

/// The context of one of the loop's own questions, with a signature in place of the error.
pub fn with_error_signature(context: &str) -> String {
    let quoted = context.split_once(" Error: `");
    match quoted.and_then(|(before, rest)| Some((before, rest.split_once('`')?))) {
        Some((before, (error, after))) => {
            let signature = sakshi_analysis::signature::of(error).whole;
            format!("{before} The error's signature is {signature}{after}")
        }
        None => context.to_owned(),
    }
}

/// The question about a detection, unless one of decisions 1 to 6 says that there is none.
pub(crate) fn frame(detection: &Detection, it: &QuestionContext<'_>) -> Option<Question> {
    let rules = it.policy.budget();
    let request = it.goal.map(|goal| format!(" The request was: `{goal}`")).unwrap_or_default();
    let item =
        |key: &str| Item::new(key, format!("{}{request}", detection.detail)).with_source("sakshi");
    let screen = |item: Item, matter| {
        let policy = rules.kernel_policy();
        let kernel = reference::kernel(&policy);
        let Screened::Framed(framed) = kernel.screen(kernel.condition(&item), None) else {
            return None;
        };
        Some(Question::new(item.id.clone(), matter, framed.ask().into_owned(), it.at))
    };
    if let Some(hazard) = &detection.hazard {
        let cost = hazard
            .named_files()
            .map(|it| format!(", and discard the uncommitted work in {it}"))
            .unwrap_or_default();
        let verb = match it.call.tool {
            Tool::Shell => "run",
            Tool::Edit => "change",
            Tool::Read => "read",
            Tool::Search | Tool::Other => "call",
        };
        let item = item(&hazard.key)
            .with_question(format!(
                "May the agent {verb} `{}`{}{cost}?",
                hazard.label,
                hazard.whereabouts()
            ))
            .with_options(Permission::ALL.map(Permission::label), 1)
            .with_stakes(rules.stakes.destructive)
            .with_always_ask(true);
        let folder = within(it.parsed.folder(), it.root).to_owned();
        return screen(item, QuestionKind::Permission).map(|question| Question {
            command: typed(hazard, it),
            folder,
            ..question
        });
    }
    let Impasse { aim, trouble, error, .. } = detection.impasse.as_ref()?;
    let topic = stuck_topic(*aim);
    let way_back = detection.way_back.as_ref().map(|(snapshot, step)| {
        format!(
            "Go back to step {step}, when the tests last passed, with `sakshi undo --to {snapshot}`"
        )
    });
    // The tighter its grip, the less the agent is to be trusted to get out alone.
    let key = format!("{topic}:{}", sakshi_analysis::signature::of(error).whole);
    let item = item(&placed(&key, it.parsed.checkouts.at(it.parsed.folder())))
        .with_question(format!("The agent {trouble}. How should it go on?"))
        .with_options(WAYS_ON.map(String::from).into_iter().chain(way_back), 0)
        .with_stakes(rules.stakes.stuck)
        .with_model_confidence(Unit::clamped(0.5 * (1.0 - it.mind.grip())));
    screen(item, QuestionKind::Stuck).map(|question| Question { topic, ..question })
}

/// The part of the call that is the hazard; or all of it, if the part means less on its own.
fn typed(hazard: &Hazard, it: &QuestionContext<'_>) -> Option<String> {
    let line = it.call.input.trim();
    // With a secret blanked out, two different commands would read the same.
    if it.call.tool != Tool::Shell
        || line.len() > LONGEST_COMMAND
        || sakshi_secrets::redact(line).contains(sakshi_secrets::PLACEHOLDER)
    {
        return None;
    }
    let holds_it = |part: &String| {
        sakshi_shell::commands(part, it.parsed.folder())
            .iter()
            .any(|command| command.digest() == hazard.command)
    };
    let part = parts(line).into_iter().find(holds_it).filter(|_| !hazard.follows_switch);
    Some(part.unwrap_or_else(|| line.to_owned()))
}
