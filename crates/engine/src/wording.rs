//! The words that reach the agent: the facts, then one concrete next move.

use sakshi_appraisal::Factor;
use sakshi_detectors::{Detection, Wording};
use sakshi_model::question::{AnswerDelivery, FiledQuestion, Question};
use sakshi_model::{Action, LONGEST_MESSAGE, MARK};
use sakshi_policy::{Move, Trigger};
use sakshi_text::excerpt;

pub(crate) fn compose(
    detection: &Detection,
    (chosen, action): (Move, Action),
    antidote: Option<Factor>,
    explanation: Option<&str>,
) -> String {
    let next_move = next_move(antidote, detection.reminder);
    let explanation = explanation.filter(|_| action == Action::Advise);
    let mut advice = (detection.advice)(&Wording { chosen, action, next_move, explanation });
    // A call that only repeats has changed nothing that going back would mend.
    if let Some((snapshot, step)) =
        detection.way_back.as_ref().filter(|_| detection.trigger != Trigger::Loop)
    {
        advice += &format!(
            " `sakshi undo --to {snapshot}` goes back to step {step}, when the tests last passed."
        );
    }
    fit(detection.detail.clone(), &advice)
}

/// What the agent may safely do while its question waits.
pub(crate) fn asked(
    detection: &Detection,
    FiledQuestion { id, is_admitted, .. }: &FiledQuestion,
) -> String {
    let asked =
        if *is_admitted { "the user has been asked" } else { "a question is in the user's inbox" };
    fit(detection.detail.clone(), &(detection.while_waiting)(&format!("{asked} (ask {id})")))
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

pub(crate) fn answered(AnswerDelivery { id, question, text, allows }: &AnswerDelivery) -> String {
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

/// An antidote as something to do. The default policy needs five; a user's may call on any.
fn next_move(antidote: Option<Factor>, reminder: &'static str) -> &'static str {
    match antidote {
        Some(Factor::Smrti) => reminder,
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
