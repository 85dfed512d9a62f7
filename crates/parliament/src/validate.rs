//! What a debate must satisfy before it is put to the vote.

use std::collections::HashSet;

use crate::{Debate, Voice};

/// The most that all strengths and the bonus may add up to. Below it no score or margin overflows.
pub(crate) const GREATEST_TOTAL: f64 = 1e300;

/// Why a debate cannot be held.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {problem}")]
#[non_exhaustive]
pub struct InvalidDebate {
    /// The path of the value at fault, such as `voices[2].valence`.
    pub key: String,
    /// What is wrong with it, worded to follow the key.
    pub problem: String,
}

type Checked = Result<(), InvalidDebate>;

pub(crate) fn debate(debate: &Debate) -> Checked {
    if debate.actions.is_empty() {
        return Err(invalid("actions", "is empty; a debate needs at least one action"));
    }
    names("voices", debate.voices.iter().map(|voice| voice.name.as_str()))?;
    names("actions", debate.actions.iter().map(|action| action.name.as_str()))?;

    let mut total = 0.0;
    for (index, seated) in debate.voices.iter().enumerate() {
        let key = |field: &str| format!("voices[{index}].{field}");
        voice(seated, key)?;
        total = add_within_bounds(total, seated.strength, || key("strength"))?;
    }
    for (archetype, &relevance) in &debate.relevance {
        between(0.0, 1.0, relevance, || format!("relevance.{archetype}"))?;
    }
    for (index, action) in debate.actions.iter().enumerate() {
        for (archetype, &affinity) in &action.affinity {
            between(-1.0, 1.0, affinity, || format!("actions[{index}].affinity.{archetype}"))?;
        }
    }
    if let Some(commitment) = &debate.commitment {
        if !debate.actions.iter().any(|action| action.name == commitment.action) {
            let problem = format!("is {:?}, which is not one of the actions", commitment.action);
            return Err(invalid("commitment.action", problem));
        }
        add_within_bounds(total, commitment.bonus, || "commitment.bonus".to_owned())?;
    }
    Ok(())
}

fn voice(voice: &Voice, key: impl Fn(&str) -> String) -> Checked {
    if voice.archetype.trim().is_empty() {
        return Err(invalid(key("archetype"), "is blank"));
    }
    between(-1.0, 1.0, voice.valence, || key("valence"))?;
    match voice.veto {
        Some(veto) if !(veto.is_finite() && veto > 0.0) => {
            Err(invalid(key("veto"), format!("is {veto:?}; it must be a number above 0")))
        }
        _ => Ok(()),
    }
}

fn names<'a>(list: &str, names: impl Iterator<Item = &'a str>) -> Checked {
    let mut seen = HashSet::new();
    for (index, name) in names.enumerate() {
        let refuse = |problem: String| Err(invalid(format!("{list}[{index}].name"), problem));
        if name.trim().is_empty() {
            return refuse("is blank".to_owned());
        }
        if !seen.insert(name) {
            return refuse(format!("repeats {name:?}; names must differ"));
        }
    }
    Ok(())
}

fn between(least: f64, most: f64, value: f64, key: impl FnOnce() -> String) -> Checked {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err(invalid(key(), format!("is {value:?}; it must be from {least} to {most}")))
}

fn add_within_bounds(
    total: f64,
    value: f64,
    key: impl FnOnce() -> String,
) -> Result<f64, InvalidDebate> {
    if !(value.is_finite() && value >= 0.0) {
        return Err(invalid(key(), format!("is {value:?}; it must be a number, 0 or more")));
    }
    if total + value > GREATEST_TOTAL {
        let problem = format!("is {value:?}, so large that scores could overflow; scale it down");
        return Err(invalid(key(), problem));
    }
    Ok(total + value)
}

fn invalid(key: impl Into<String>, problem: impl Into<String>) -> InvalidDebate {
    InvalidDebate { key: key.into(), problem: problem.into() }
}

impl Debate {
    /// Checks every name and number without voting.
    pub fn validate(&self) -> Result<(), InvalidDebate> {
        debate(self)
    }
}
