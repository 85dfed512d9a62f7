//! The ranges of a policy's values.

use std::fmt;

use super::{Intensity, Policy};
use crate::verdict::FindingKind;

/// A key, and what is wrong with its value.
pub(super) type Fault = (String, String);

impl Policy {
    pub(super) fn validate(&self) -> Result<(), Fault> {
        const MOST: f64 = 1e6;
        within("loop.failures", self.repeats.failures.into(), 2.0, MOST)?;
        within("loop.looks", self.repeats.looks.into(), 2.0, MOST)?;
        within("churn.failures", self.churn.failures.into(), 2.0, MOST)?;
        within("churn.undos", self.churn.undos.into(), 1.0, MOST)?;
        for (key, value, least) in self.stall.ranges() {
            within(key, value.into(), least.into(), MOST)?;
        }
        within("stuck.patience", self.stuck.patience.into(), 1.0, MOST)?;
        if let Some(kind) =
            self.stop.block.iter().find(|kind| {
                !matches!(kind, FindingKind::FalseClaim | FindingKind::UnverifiedFinish)
            })
        {
            return Err((
                "stop.block".to_owned(),
                format!("{kind} is not found at a stop; use false-claim or unverified-finish"),
            ));
        }
        self.budget.validate()?;
        self.notify.validate()?;
        self.team.validate()?;
        within("memory.recurrence", self.memory.recurrence.into(), 2.0, MOST)?;
        let crate::memory::belief::Rules { learned, confirmed, background, themes } =
            &*self.beliefs;
        let names = ["learned", "confirmed", "background"];
        all_within("beliefs", names.iter().zip([learned, confirmed, background]), 0.0, MOST)?;
        for (name, theme) in themes {
            within(&format!("beliefs.themes.{name}.valence"), theme.valence, -1.0, 1.0)?;
        }
        within("store.event_days", self.store.event_days.into(), 1.0, MOST)?;
        within("store.run_days", self.store.run_days.into(), 1.0, MOST)?;
        within("store.most_events", self.store.most_events.into(), 1000.0, 1e9)?;
        within("store.most_runs", self.store.most_runs.into(), 100.0, 1e9)?;
        within("checks.runners", self.checks.runners.len() as f64, 0.0, 64.0)?;
        if self.checks.commands.iter().any(|command| command.trim().is_empty()) {
            return Err(("checks.commands".to_owned(), "a command is empty".to_owned()));
        }
        for (key, value, least, most) in self.inquiry.ranges() {
            within(key, value, least, most)?;
        }
        let Intensity { look, act, pass, failure, finding, thanks, correction, unsure, no_news } =
            self.intensity;
        let names = [
            "look",
            "act",
            "pass",
            "failure",
            "finding",
            "thanks",
            "correction",
            "unsure",
            "no_news",
        ];
        let levels = [look, act, pass, failure, finding, thanks, correction, unsure, no_news];
        all_within("intensity", names.iter().zip(&levels), 0.0, 1.0)?;
        for (trigger, stirring) in self.triggers.iter() {
            all_within(&format!("triggers.{trigger}.factors"), &stirring.factors, 0.0, 1.0)?;
            all_within(&format!("triggers.{trigger}.graspings"), &stirring.graspings, -1.0, 1.0)?;
            all_within(&format!("triggers.{trigger}.relevance"), &stirring.relevance, 0.0, 1.0)?;
        }
        for (name, seat) in self.voices.iter() {
            if name.trim().is_empty() || seat.archetype.trim().is_empty() {
                return Err((
                    format!("voices.{name}"),
                    "a voice needs a name and an archetype".to_owned(),
                ));
            }
            within(&format!("voices.{name}.valence"), seat.valence, -1.0, 1.0)?;
            within(&format!("voices.{name}.base"), seat.base, 0.0, MOST)?;
            within(&format!("voices.{name}.veto"), seat.veto.unwrap_or(1.0), 0.001, MOST)?;
            all_within(&format!("voices.{name}.factors"), &seat.factors, -MOST, MOST)?;
            all_within(&format!("voices.{name}.graspings"), &seat.graspings, -MOST, MOST)?;
        }
        for (name, affinity) in self.moves.iter() {
            all_within(&format!("moves.{name}"), affinity, -1.0, 1.0)?;
        }
        self.check_spellings()?;
        self.appraisal
            .validate()
            .map_err(|fault| (format!("appraisal.{}", fault.key), fault.problem))
    }

    /// A move's `Harm` would stand beside the default's `harm`, and change nothing.
    fn check_spellings(&self) -> Result<(), Fault> {
        let voiced = self.voices.values().map(|seat| &seat.archetype);
        let all = voiced.chain(self.moves.values().flat_map(|affinity| affinity.keys()));
        let check = |written: &String, place: &dyn Fn() -> String| {
            let key = sakshi_parliament::archetype_key(written);
            match key != *written && all.clone().any(|other| *other == key) {
                true => Err((place(), format!("the archetype must be written `{key}`"))),
                false => Ok(()),
            }
        };
        for (name, seat) in self.voices.iter() {
            check(&seat.archetype, &|| format!("voices.{name}.archetype"))?;
        }
        for (name, affinity) in self.moves.iter() {
            affinity.keys().try_for_each(|it| check(it, &|| format!("moves.{name}.{it}")))?;
        }
        Ok(())
    }
}

pub(super) fn within(key: &str, value: f64, least: f64, most: f64) -> Result<(), Fault> {
    if (least..=most).contains(&value) {
        return Ok(());
    }
    Err((key.to_owned(), format!("must be from {least} to {most}, not {value}")))
}

fn all_within<'a, K: fmt::Display + 'a>(
    table: &str,
    values: impl IntoIterator<Item = (&'a K, &'a f64)>,
    least: f64,
    most: f64,
) -> Result<(), Fault> {
    values
        .into_iter()
        .try_for_each(|(name, value)| within(&format!("{table}.{name}"), *value, least, most))
}
