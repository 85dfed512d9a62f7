//! Why the supervisor did what it did, for people.

use sakshi_model::Reasons;

use crate::{debate, wrap};

/// The mind, the antidote and the whole debate.
pub fn full(reasons: &Reasons, width: usize) -> Vec<String> {
    let levels =
        reasons.mind.iter().map(|(factor, level)| format!("{} {level:.2}", factor.plain()));
    let levels = Vec::from_iter(levels);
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
        lines.extend(debate::draw(debate, width));
    }
    lines
}
