//! Why the supervisor did what it did, for people.

use sakshi_parliament::{Argument, Decision};
use sakshi_supervisor::Reasons;

use super::debate;
use crate::terminal::wrap;

/// The vote in one sentence.
pub(crate) fn brief(reasons: &Reasons) -> String {
    reasons.debate.as_ref().and_then(summary).unwrap_or_default()
}

fn summary(debate: &Decision) -> Option<String> {
    let winner = debate.winner()?;
    let strongest = winner.arguments.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
    let Argument { voice, criterion, .. } = strongest;
    let because = criterion.as_ref().map(|criterion| format!(" ({criterion})")).unwrap_or_default();
    let lead = debate.runner_up.as_ref().zip(debate.margin);
    let lead =
        lead.map(|(other, margin)| format!(", {margin:.2} ahead of {other}")).unwrap_or_default();
    Some(format!("Why: {voice}{because} carried the vote for {}{lead}.", winner.name))
}

/// The mind, the antidote and the whole debate.
pub(crate) fn full(reasons: &Reasons, width: usize) -> Vec<String> {
    let level = |(factor, level): &(sakshi_appraisal::Factor, f64)| {
        format!("{} {level:.2}", factor.plain())
    };
    let levels: Vec<_> = reasons.mind.iter().map(level).collect();
    let mut lines = wrap(&format!("Leading factors: {}.", levels.join(", ")), width);
    if let Some((affliction, antidote)) =
        reasons.affliction.and_then(|it| Some((it, it.antidote()?)))
    {
        let [affliction, antidote] = [affliction, antidote]
            .map(|it| format!("{} ({}, {})", it.plain(), it.sanskrit(), it.chinese()));
        lines.extend(wrap(&format!("The antidote to {affliction} is {antidote}."), width));
    }
    if let Some(debate) = &reasons.debate {
        lines.push(String::new());
        lines.extend(debate::draw(debate, width, 0));
    }
    lines
}
