//! The words for each way of going round.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::Tool;
use sakshi_model::{Action, FindingKind};
use sakshi_policy::{Move, Trigger};
use sakshi_text::{Digest, contains_any};

use super::{CHURN, LOOP};
use crate::detection::quoted;
use crate::{Detection, Impasse};

/// How often something has come round, and since which step.
pub(super) struct Round {
    pub(super) cause: Digest,
    pub(super) count: u32,
    pub(super) since: u64,
}

pub(super) fn repeated(round: &Round, parsed: &ParsedCall, error: &str) -> Detection {
    let doing = match parsed.tool {
        Tool::Edit => "The same edit to ",
        Tool::Read => "Reading ",
        Tool::Search => "The search ",
        Tool::Shell | Tool::Other => "",
    };
    let (call, count, quote) = (&parsed.label, round.count, quoted(error));
    let detail = format!(
        "{doing}`{call}` has failed {count} times with the same error and nothing was edited in between.{quote}"
    );
    let found = circle((LOOP, Trigger::Loop), round, parsed, (detail, error), None);
    Detection { reminder: reminder(parsed.tool, error), ..found }
}

/// The same call once more, before it has run.
pub(super) fn about_to_repeat(round: &Round, parsed: &ParsedCall, error: &str) -> Detection {
    Detection {
        moves: &[Move::LetBe, Move::Refuse],
        impasse: None,
        ..repeated(round, parsed, error)
    }
}

/// A look that succeeds, and shows the same again and again.
pub(super) fn reread(round: &Round, parsed: &ParsedCall) -> Detection {
    let (call, count) = (&parsed.label, round.count);
    let detail = format!(
        "`{call}` has been looked at {count} times with the same result, and nothing was changed in between."
    );
    let advice = "Another look will show the same. Write down what you know, then make the next change, or tell the user what is missing.";
    let mut found = circle((LOOP, Trigger::Loop), round, parsed, (detail, ""), Some(advice));
    // Another look costs little, so a person is spared for longer.
    found.impasse.iter_mut().for_each(|it| it.patience = Some(4));
    found
}

/// A rate limit or a network fault has outlasted its retries.
pub(super) fn exhausted(round: &Round, parsed: &ParsedCall, error: &str) -> Detection {
    let (call, count, quote) = (&parsed.label, round.count, quoted(error));
    let detail =
        format!("`{call}` has met a rate limit or a network fault {count} times in a row.{quote}");
    let advice = "That is no fault of the code, so do not edit for it. Go on with what does not need the network, or tell the user.";
    circle((LOOP, Trigger::Loop), round, parsed, (detail, error), Some(advice))
}

/// An error that has outlived `round.count` versions of the code.
pub(super) fn survived(
    round: &Round,
    parsed: &ParsedCall,
    error: &str,
    failures: u32,
) -> Detection {
    let rounds = match round.count.saturating_sub(1) {
        1 => "one round".to_owned(),
        rounds => format!("{rounds} rounds"),
    };
    let (call, quote) = (&parsed.label, quoted(error));
    let detail = format!(
        "`{call}` has failed {failures} times with the same error, through {rounds} of edits.{quote}"
    );
    circle((CHURN, Trigger::Churn), round, parsed, (detail, error), None)
}

pub(super) fn undone(round: &Round, parsed: &ParsedCall, file: &str) -> Detection {
    let edits = round.count.saturating_add(1);
    let detail = format!(
        "Edits to `{file}` undo each other: the last {edits} went back and forth between the same two versions."
    );
    circle((CHURN, Trigger::Undoing), round, parsed, (detail, ""), None)
}

fn circle(
    (kind, trigger): (FindingKind, Trigger),
    &Round { cause, count, since }: &Round,
    parsed: &ParsedCall,
    (detail, error): (String, &str),
    advice: Option<&'static str>,
) -> Detection {
    let moves = &[Move::LetBe, Move::ChangeApproach, Move::ExamineAssumption];
    let found = Detection::new(kind, trigger, cause, detail, moves);
    let found = found.advising_by(move |it| match (it.chosen, it.action, it.next_move) {
        (Move::AskPerson, ..) => "This has gone on since the last advice. Stop here: tell the user what you tried and what is in the way, and ask how to go on.".to_owned(),
        (_, Action::Deny, next) => format!("This attempt was held back. {next} If you have a reason to repeat it unchanged, send it again and it will go through."),
        (.., next) => advice.or(it.explanation).unwrap_or(next).to_owned(),
    });
    let while_waiting = |asked: &str| {
        format!(
            "This has gone on since the last advice, so {asked}. Until they answer, leave it: go on with other work, or stop and tell the user what you tried and what is in the way."
        )
    };
    let impasse = Some(Impasse {
        subject: parsed.subject,
        aim: parsed.aim,
        trouble: format!("is stuck on `{}`", parsed.label),
        error: error.to_owned(),
        patience: Some(1),
    });
    Detection { count, since: Some(since), impasse, while_waiting, ..found }
}

fn reminder(tool: Tool, error: &str) -> &'static str {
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
