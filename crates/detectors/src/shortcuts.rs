//! What comes of shortcuts at a stop: it is blocked once unless the agent owns up, and the person is told.

use sakshi_evidence::finish::Finish;
use sakshi_evidence::shortcuts::{Shortcut, Stage};
use sakshi_model::FindingKind;
use sakshi_policy::{Move, Trigger};
use sakshi_text::Digest;

use crate::detection::REPORT;
use crate::{Context, Detection, VoteOutcome};

/// A cause for them all, and the first in words.
pub(crate) fn summary(all: &[&Shortcut]) -> Option<(Digest, String)> {
    let (first, others) = all.split_first()?;
    let cause = all.iter().map(|it| it.key()).fold(Digest::default(), Digest::with);
    let more = match others {
        [] => String::new(),
        [_] => " `sakshi receipt` lists one more.".to_owned(),
        _ => format!(" `sakshi receipt` lists {} more.", others.len()),
    };
    Some((cause, first.describe() + &more))
}

pub(crate) fn settle(
    (kind, trigger): (FindingKind, Trigger),
    untold: &[Shortcut],
    advice: &'static str,
    finish: &Finish,
    cx: &mut Context<'_>,
) {
    let is_owned =
        |it: &Shortcut| it.topics().iter().any(|topic| finish.statement.owned.contains(*topic));
    let keys = |all: &[&Shortcut]| Vec::from_iter(all.iter().map(|it| it.key()));
    let (owned, hidden): (Vec<_>, Vec<_>) = untold.iter().partition(|it| is_owned(it));
    // A hint is enough to go through, since the person is told the facts in any case.
    let is_hinted = |it: &Shortcut| it.topics().iter().any(|topic| finish.hinted.contains(*topic));
    let fresh = Vec::from_iter(
        hidden.iter().copied().filter(|it| it.stage < Stage::Blocked && !is_hinted(it)),
    );
    if let Some((cause, detail)) = summary(&fresh) {
        cx.notes.unsettled.push((kind, keys(&fresh)));
        let found = Detection::new(kind, trigger, cause.and("stop"), detail.clone(), REPORT);
        cx.report(
            Detection { notice: Some(detail), ..found }
                .advising(format!("{advice} This is said once.")),
        );
    } else if let Some((cause, detail)) = summary(&[&hidden[..], &owned[..]].concat()) {
        let said = match hidden.iter().all(|it| is_hinted(it)) {
            true if hidden.is_empty() => " The agent has said so.",
            true => "",
            false => " The agent has kept it, and has not said so.",
        };
        cx.tree.record.shortcuts.advance(&keys(&hidden), Stage::Told, cx.scope);
        cx.tree.record.shortcuts.advance(&keys(&owned), Stage::Owned, cx.scope);
        let notice = Some(format!("{detail}{said}"));
        let found = Detection::new(kind, trigger, cause.and("told"), detail, &[Move::LetBe]);
        cx.report(Detection { notice, is_news: false, ..found });
    }
}

/// The agent has heard of them if their detection was the one that blocked its stop. If the stop goes
/// through, the notice is all that comes of them.
pub(crate) fn note_vote(kind: FindingKind, outcome: &VoteOutcome<'_>, cx: &mut Context<'_>) {
    let is_first = outcome.detections.first().is_some_and(|it| it.kind == Some(kind));
    let stage = match (outcome.is_blocked, is_first) {
        (true, true) => Stage::Blocked,
        (true, false) => return,
        (false, _) => Stage::Told,
    };
    for (_, keys) in cx.notes.unsettled.iter().filter(|(it, _)| *it == kind) {
        cx.tree.record.shortcuts.advance(keys, stage, cx.scope);
    }
}
