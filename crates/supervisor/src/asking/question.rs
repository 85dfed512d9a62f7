//! The loop's own questions, framed as items of work for the budget.

use jiff::Timestamp;
use sakshi_appraisal::Mind;
use sakshi_budget::{Item, Screened, Unit, reference};

use crate::digest::Digest;
use crate::event::Call;
use crate::hazard::Hazard;
use crate::perception::Act;
use crate::policy::Policy;
use crate::sign::{Evidence, Sign};
use crate::{path, shell};

use super::{Matter, Permission, Question, parts};

const WAYS_ON: [&str; 3] =
    ["Try a different approach", "Stop and report what is in the way", "Keep going as it is"];
/// A longer command cannot be kept as a grant.
const LONGEST_COMMAND: usize = 4096;

/// What is going on as a question comes up.
pub(crate) struct Circumstances<'a> {
    pub(crate) policy: &'a Policy,
    pub(crate) mind: &'a Mind,
    pub(crate) goal: Option<&'a str>,
    pub(crate) call: &'a Call,
    pub(crate) act: &'a Act,
    pub(crate) root: &'a str,
    pub(crate) at: Timestamp,
}

/// The context of one of the loop's own questions, with a signature in place of the error.
pub fn veil_context(context: &str) -> String {
    let quoted = context.split_once(" Error: `");
    match quoted.and_then(|(before, rest)| Some((before, rest.split_once('`')?))) {
        Some((before, (error, after))) => {
            let signature = crate::perception::signature::of(error).whole;
            format!("{before} The error's signature is {signature}{after}")
        }
        None => context.to_owned(),
    }
}

/// A stuck question is settled when its command works.
pub(crate) fn stuck_topic(subject: Digest) -> String {
    format!("stuck:{subject}")
}

pub(crate) fn within<'a>(folder: &'a str, root: &str) -> &'a str {
    path::below(folder, root).filter(|_| !root.is_empty()).unwrap_or(folder)
}

/// The question about a sign, unless one of decisions 1 to 6 says that there is none.
pub(crate) fn frame(sign: &Sign, it: &Circumstances<'_>) -> Option<Question> {
    let rules = it.policy.budget();
    let request = it.goal.map(|goal| format!(" The request was: `{goal}`")).unwrap_or_default();
    let item =
        |key: &str| Item::new(key, format!("{}{request}", sign.detail())).with_source("sakshi");
    let screen = |item: Item, matter| {
        let policy = rules.kernel_policy();
        let kernel = reference::kernel(&policy);
        let Screened::Framed(framed) = kernel.screen(kernel.condition(&item), None) else {
            return None;
        };
        Some(Question::new(item.id.clone(), matter, framed.ask().into_owned(), it.at))
    };
    if let Evidence::Hazardous(hazard) = &sign.evidence {
        let item = item(&hazard.key)
            .with_question(format!("May the agent run `{}`{}?", hazard.label, hazard.whereabouts()))
            .with_options(Permission::ALL.map(Permission::label), 1)
            .with_stakes(rules.stakes.destructive)
            .with_always_ask(true);
        let folder = within(it.act.folder(), it.root).to_owned();
        return screen(item, Matter::Permission).map(|question| Question {
            command: typed(hazard, it),
            folder,
            ..question
        });
    }
    let (topic, trouble) = match sign.evidence {
        Evidence::Stalled(_) => (stuck_topic(sign.cause), "is getting nowhere".to_owned()),
        _ => (stuck_topic(it.act.aim), format!("is stuck on `{}`", it.act.label)),
    };
    let error = match &sign.evidence {
        Evidence::Repeated { error, .. }
        | Evidence::Survived { error, .. }
        | Evidence::Exhausted { error, .. } => error.as_str(),
        _ => "",
    };
    // The tighter its grip, the less the agent is to be trusted to get out alone.
    let key = format!("{topic}:{}", crate::perception::signature::of(error).whole);
    let item = item(&super::key::placed(&key, it.act.checkouts.at(it.act.folder())))
        .with_question(format!("The agent {trouble}. How should it go on?"))
        .with_options(WAYS_ON, 0)
        .with_stakes(rules.stakes.stuck)
        .with_model_confidence(Unit::clamped(0.5 * (1.0 - it.mind.grip())));
    screen(item, Matter::Stuck).map(|question| Question { topic, ..question })
}

/// The part of the call that is the hazard; or all of it, if the part means less on its own.
fn typed(hazard: &Hazard, it: &Circumstances<'_>) -> Option<String> {
    let line = it.call.input.trim();
    // With a secret blanked out, two different commands would read the same.
    if line.len() > LONGEST_COMMAND || crate::redact(line).contains(crate::secrets::PLACEHOLDER) {
        return None;
    }
    let holds_it = |part: &String| {
        shell::commands(part, it.act.folder())
            .iter()
            .any(|command| command.digest() == hazard.command)
    };
    let part = parts(line).into_iter().find(holds_it).filter(|_| !hazard.follows_switch);
    Some(part.unwrap_or_else(|| line.to_owned()))
}
