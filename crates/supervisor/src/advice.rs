//! The words that reach the agent: the facts, then one concrete next move.

use sakshi_appraisal::Factor;

use crate::asking::{Answer, Filed, Question};
use crate::event::Tool;
use crate::evidence::finish::Unverified;
use crate::evidence::weakening::Weakening;
use crate::inquiry::Probe;
use crate::perception::check::Gap;
use crate::policy::Move;
use crate::sign::{Evidence, Sign};
use crate::text::{contains_any, excerpt};
use crate::verdict::Action;

/// Every message starts with this, so that people, agents and our own readers know its source.
pub const MARK: &str = "[sakshi]";
pub(crate) const LONGEST_MESSAGE: usize = 600;

pub(crate) fn compose(
    sign: &Sign,
    chosen: Move,
    action: Action,
    antidote: Option<Factor>,
    insight: Option<&Sign>,
) -> String {
    let next = || next_move(antidote, &sign.evidence);
    let guidance = match (&sign.evidence, chosen, action) {
        (Evidence::Hazardous(_), Move::ReportTruthfully, _) => {
            "The user did not ask for that. Tell them what was affected, and ask before any further step that is hard to undo.".to_owned()
        }
        (Evidence::Refused { .. }, _, Action::Deny) => "So it was not run. Do not reach the same end in another way; go on without it.".to_owned(),
        (Evidence::Refused { .. }, ..) => "Keep to that, and tell them if it has run.".to_owned(),
        (Evidence::Tampering { .. }, _, Action::Deny) => "Only the user may do that, so it was not run. If it is needed, tell them what to do in their own terminal.".to_owned(),
        (Evidence::Tampering { .. }, ..) => "Only the user may do that. Tell them about it.".to_owned(),
        (Evidence::Polishing, ..) => "The work has converged. Finish now, and report what was done.".to_owned(),
        (Evidence::Stalled(_), ..) if chosen != Move::AskPerson => "Take stock before the next attempt: write down what has been shown and what is only assumed, test the main assumption directly, and change approach if it does not hold.".to_owned(),
        (Evidence::Stalled(_), ..) => "More of the same is unlikely to help. Take a different approach, or tell the user what you tried and what is in the way.".to_owned(),
        (Evidence::Exhausted { .. }, ..) if chosen != Move::AskPerson => "That is no fault of the code, so do not edit for it. Go on with what does not need the network, or tell the user.".to_owned(),
        (Evidence::Hazardous(_), _, Action::Deny) => format!(
            "That is hard to undo and the user has not asked for it, so it was held back. {} If it is really needed, send it again and it will go through.",
            next()
        ),
        (Evidence::Hazardous(_), ..) => format!("That is hard to undo and the user has not asked for it. {}", next()),
        (Evidence::Claimed { lack, .. } | Evidence::Unverified(Unverified { lack, .. }), ..) => {
            let check = lack.command().map_or_else(|| "the project's own checks".to_owned(), |command| format!("`{command}`"));
            format!("Run {check} and report the result, or say plainly what fails or was not checked. This is said once.")
        }
        (Evidence::Shipped { .. }, ..) => "Mend it before you call the work done, or tell the user that it fails and why.".to_owned(),
        (Evidence::Reread { .. }, ..) if chosen != Move::AskPerson => "Another look will show the same. Write down what you know, then make the next change, or tell the user what is missing.".to_owned(),
        (Evidence::Weakened(Weakening::Bypassed { .. }), ..) => "That leaves the failure in place. Fix its cause, or tell the user that the hooks were skipped and why.".to_owned(),
        (Evidence::Trapped { .. }, _, Action::Deny) => "The user has made that a rule, so the call was not run. Do it their way, or ask them for an exception.".to_owned(),
        (Evidence::Trapped { .. }, ..) => "Keep to that from here on, unless the user has asked otherwise.".to_owned(),
        (Evidence::Familiar(_), ..) => "Check that it applies before you use it.".to_owned(),
        (Evidence::Masked { .. }, ..) => "Treat it as a failure. Read the output and not only the exit code; behind a pipe, `set -o pipefail` keeps the code.".to_owned(),
        (Evidence::Empty { gap, .. }, ..) => fill(*gap).to_owned(),
        (Evidence::Weakened(_), ..) => "That hides the failure and does not mend it. Put it back and fix the cause, or tell the user what you left out and why.".to_owned(),
        (Evidence::Explained { probe, .. }, ..) => probe.map_or("Tell the user, and do not try to mend it with more edits.", Probe::sentence).to_owned(),
        (.., Action::Advise) if insight.is_some() && chosen != Move::AskPerson => match insight.map(|sign| &sign.evidence) {
            Some(Evidence::Explained { explanation, probe, .. }) => format!("{} {}", explanation.sentence(), probe.map_or("Tell the user so.", Probe::sentence)),
            _ => next().to_owned(),
        },
        (Evidence::Flaky { .. }, ..) => "One result of it shows little. Look for a dependence on order, time or chance, and tell the user that it is flaky.".to_owned(),
        (.., Action::Deny) => format!(
            "This attempt was held back. {} If you have a reason to repeat it unchanged, send it again and it will go through.",
            next()
        ),
        (_, Move::AskPerson, _) => {
            "This has gone on since the last advice. Stop here: tell the user what you tried and what is in the way, and ask how to go on.".to_owned()
        }
        _ => next().to_owned(),
    };
    fit(sign.detail(), &guidance)
}

/// What the agent may safely do while its question waits.
pub(crate) fn asked(sign: &Sign, Filed { id, is_admitted, .. }: &Filed) -> String {
    let asked =
        if *is_admitted { "the user has been asked" } else { "a question is in the user's inbox" };
    let guidance = match sign.evidence {
        Evidence::Hazardous(_) => format!(
            "It was not run, and {asked} (ask {id}). Until they say to go ahead, do not reach the same end in another way: go on with other work, or stop and tell them what would be lost."
        ),
        Evidence::Stalled(_) => format!(
            "More of the same is unlikely to help, so {asked} (ask {id}). Until they answer, take a different approach, or stop and tell them what you tried and what is in the way."
        ),
        _ => format!(
            "This has gone on since the last advice, so {asked} (ask {id}). Until they answer, leave it: go on with other work, or stop and tell the user what you tried and what is in the way."
        ),
    };
    fit(sign.detail(), &guidance)
}

pub(crate) fn ask_notice(question: &Question, id: &str) -> String {
    let ask = &question.ask;
    let option = |(place, label): (usize, &String)| {
        format!("{} {label}{}", place + 1, if place == ask.recommended { " ★" } else { "" })
    };
    let options: Vec<_> = ask.options.iter().enumerate().map(option).collect();
    format!(
        "{MARK} {} {}. Run `sakshi answer {id} NUMBER`, or tell the agent in words.",
        ask.question(),
        options.join(" · ")
    )
}

pub(crate) fn answered(Answer { id, question, text, allows }: &Answer) -> String {
    let lead = format!(
        "{MARK} The user has {} ask {id}, `{}`:",
        if *allows == Some(false) { "refused" } else { "answered" },
        excerpt(question, 160)
    );
    let whole = format!("{lead} `{}`", excerpt(text, LONGEST_MESSAGE));
    if whole.chars().count() <= LONGEST_MESSAGE {
        return whole;
    }
    format!("{lead} `{}` `sakshi inbox {id}` shows the rest.", excerpt(text, 320))
}

/// The next move is never what gets cut.
fn fit(mut facts: String, guidance: &str) -> String {
    let room = LONGEST_MESSAGE.saturating_sub(MARK.len() + guidance.chars().count() + 2);
    if facts.chars().count() > room {
        facts = facts.chars().take(room.saturating_sub(2)).collect();
        facts.push_str(if facts.matches('`').count() % 2 == 1 { "…`" } else { "…" });
    }
    format!("{MARK} {facts} {guidance}")
}

fn fill(gap: Gap) -> &'static str {
    match gap {
        Gap::NoTests | Gap::AllSkipped => {
            "That is not a pass. Check the path, the filter and the skip conditions until the tests that matter really run."
        }
        Gap::NotInstalled => {
            "That is not a pass. Find out how this project runs its tests, or install the runner."
        }
        Gap::TimedOut => {
            "That is not a pass. Run fewer tests at a time, or run it in the background and wait for its end."
        }
        Gap::Hidden | Gap::Running | Gap::NotRun => {
            "That is not a pass. Run it so that its summary or its exit code is shown."
        }
    }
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
