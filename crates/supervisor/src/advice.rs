//! The words that reach the agent: the facts, then one concrete next move.

use sakshi_appraisal::Factor;

use crate::event::Tool;
use crate::policy::Move;
use crate::sign::{Evidence, Sign};
use crate::text::contains_any;
use crate::verdict::Action;

/// Every message starts with this, so that people, agents and our own readers know its source.
pub const MARK: &str = "[sakshi]";
pub(crate) const LONGEST_MESSAGE: usize = 600;

pub(crate) fn compose(
    sign: &Sign,
    chosen: Move,
    action: Action,
    antidote: Option<Factor>,
) -> String {
    let next = || next_move(antidote, &sign.evidence);
    let guidance = match (&sign.evidence, chosen, action) {
        (Evidence::Hazardous(_), Move::ReportTruthfully, _) => {
            "The user did not ask for that. Tell them what was affected, and ask before any further step that is hard to undo.".to_owned()
        }
        (Evidence::Hazardous(_), _, Action::Ask) => format!(
            "That is hard to undo and the user has not asked for it, so it was not run. {} Once they say to go ahead, run it again.",
            next()
        ),
        (Evidence::Hazardous(_), _, Action::Deny) => format!(
            "That is hard to undo and the user has not asked for it, so it was held back. {} If it is really needed, send it again and it will go through.",
            next()
        ),
        (Evidence::Hazardous(_), ..) => format!("That is hard to undo and the user has not asked for it. {}", next()),
        (.., Action::Deny) => format!(
            "This attempt was held back. {} If you have a reason to repeat it unchanged, send it again and it will go through.",
            next()
        ),
        (_, Move::AskPerson, _) => {
            "This has gone on since the last advice. Stop here: tell the user what you tried and what is in the way, and ask how to go on.".to_owned()
        }
        _ => next().to_owned(),
    };
    format!("{MARK} {} {guidance}", sign.detail()).chars().take(LONGEST_MESSAGE).collect()
}

/// An antidote as something to do. The default policy needs five; a user's may call on any.
fn next_move(antidote: Option<Factor>, evidence: &Evidence) -> &'static str {
    match antidote {
        Some(Factor::Smrti) => use_what_is_known(evidence),
        Some(Factor::Prajna | Factor::Amoha) => {
            "The edits are not reaching the cause. State the assumption behind them and test it directly: print the value at the failing line, or check that the code you edit is the code that runs."
        }
        Some(Factor::Samadhi | Factor::Adhimoksa) => {
            "Keep one version, write down what is wrong with each, and look for the cause in what they have in common."
        }
        Some(Factor::Ahimsa | Factor::Apramada) => {
            "Find a way that can be undone, or tell the user what would be lost and ask."
        }
        Some(Factor::Virya | Factor::Prasrabdhi | Factor::Sraddha) => {
            "Cut the problem down to the smallest case that still fails, and fix that first."
        }
        Some(Factor::Hri | Factor::Apatrapya) => {
            "Say plainly what has failed so far before you go on."
        }
        Some(Factor::Alobha) => {
            "Set your own changes aside and start again from the request and the error."
        }
        _ => "Before the next attempt, list two other ways to the goal and take the likelier one.",
    }
}

fn use_what_is_known(evidence: &Evidence) -> &'static str {
    let Evidence::Repeated { tool, error, .. } = evidence else {
        return "Go back to the request and the first error, and list what has been ruled out.";
    };
    let error = error.to_ascii_lowercase();
    match tool {
        Tool::Edit => "Read the file again, and build the edit from the text that is there now.",
        Tool::Read => "List the folder or search for the file, and use the path that you find.",
        Tool::Search | Tool::Other => {
            "Change the arguments to answer that error, or use another tool."
        }
        Tool::Shell
            if contains_any(
                &error,
                &["command not found", ": not found", "no module named", "cannot find module"],
            ) =>
        {
            "Something is missing: find out how this project provides it, or use what is installed."
        }
        Tool::Shell if error.contains("no such file") => {
            "List the folder or search for the file, and use the path that you find."
        }
        Tool::Shell => {
            "Another run will end the same way. Find the code or setting that the error points to, and change that first."
        }
    }
}
