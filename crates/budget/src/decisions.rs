//! The arithmetic and the rules of decisions 1 to 5.

use std::borrow::Cow;

use serde_json::Value;

use crate::item::is_blank;
use crate::{Ask, Cause, Effort, Item, Policy, Unit};

#[derive(PartialEq)]
enum Change {
    Substantive,
    Cosmetic,
    Unlisted,
}

impl Policy {
    /// Decision 1 by the settings: whether one of the discard flags is `true` in the item's `meta`.
    #[inline]
    pub fn is_flagged(&self, item: &Item) -> bool {
        let is_set = |flag: &String| matches!(item.meta.get(flag), Some(Value::Bool(true)));
        !item.meta.is_empty() && self.settings.discard_flags.iter().any(is_set)
    }

    /// Decision 2: the router's suggestion, within the ceiling and the rounds.
    #[inline]
    pub(crate) fn effort<'a>(&'a self, suggested: Effort<'a>, rounds: Option<u32>) -> Effort<'a> {
        let known = self.levels.iter().position(|(level, _)| level == suggested.level);
        let rank = known.unwrap_or(self.levels.len() - 1);
        let last_round = matches!(rounds, Some(0 | 1));
        let (level, model) = &self.levels[rank.saturating_sub(usize::from(last_round))];
        Effort { level, model: model.as_deref().unwrap_or(suggested.model), ..suggested }
    }

    /// Decision 3 on its own, for kinds of change that are oldest first.
    #[inline]
    pub fn has_converged(&self, changes: &[String]) -> bool {
        let kinds = &self.settings.convergence;
        let counted = changes.iter().rev().filter(|kind| !kinds.transient.contains(kind));
        let mut latest_first = counted.map(|kind| match kind {
            kind if kinds.substantive.contains(kind) => Change::Substantive,
            kind if kinds.cosmetic.contains(kind) => Change::Cosmetic,
            _ => Change::Unlisted,
        });
        match kinds.cosmetic_run {
            None => latest_first.next() == Some(Change::Cosmetic),
            Some(run) => {
                (0..run).all(|_| latest_first.next() == Some(Change::Cosmetic))
                    && latest_first.any(|change| change == Change::Substantive)
            }
        }
    }

    /// Decision 4: why a person must decide, if one must.
    #[inline]
    pub(crate) fn needs_person(&self, item: &Item, rounds: Option<u32>) -> Option<Cause> {
        let judgment = &self.settings.judgment;
        if item.always_ask || judgment.always_ask_stakes.is_some_and(|from| item.stakes >= from) {
            Some(Cause::AlwaysAsk)
        } else if self.settings.convergence.enforce_rounds && rounds == Some(0) {
            Some(Cause::OutOfRounds)
        } else {
            (item.model_confidence.get() < judgment.threshold).then_some(Cause::Unsure)
        }
    }

    /// Decision 5's rule by the settings: whether the item gives a person anything to go on.
    #[inline]
    pub(crate) fn has_substance(&self, item: &Item) -> bool {
        !self.settings.ask.require_payload || item.question.is_some() || !is_blank(&item.payload)
    }

    /// Decision 5, for an item that has passed its checks.
    #[inline]
    pub(crate) fn frame<'a>(&'a self, item: &'a Item, cause: Cause) -> Ask<'a> {
        let (options, recommended) = match &item.options {
            Some(own) => (own, item.recommended.unwrap_or(0)),
            None => (&self.options, self.recommended),
        };
        // Where the model may not decide, its confidence must not sink the ask at the bar either.
        let doubt = if cause == Cause::Unsure { 1.0 - item.model_confidence.get() } else { 1.0 };
        Ask {
            id: Cow::Borrowed(&item.id),
            source: Cow::Borrowed(&item.source),
            payload: Cow::Borrowed(&item.payload),
            question: item.question.as_deref().map(Cow::Borrowed),
            options: Cow::Borrowed(options),
            recommended,
            stakes: item.stakes,
            model_confidence: item.model_confidence,
            confidence: Unit::clamped(0.5 * item.stakes.get() + 0.5 * doubt),
            cause,
        }
    }
}
