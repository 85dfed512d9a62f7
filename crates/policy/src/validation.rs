//! The ranges of a policy's values.

use sakshi_model::FindingKind;

use crate::range::{Fault, all_within, within};
use crate::{Intensity, Policy};

impl Policy {
    pub(crate) fn validate(&self, stop_kinds: &[FindingKind]) -> Result<(), Fault> {
        const MOST: f64 = 1e6;
        within("loop.failures", self.repeats.failures.into(), 2.0, MOST)?;
        within("loop.looks", self.repeats.looks.into(), 2.0, MOST)?;
        within("churn.failures", self.churn.failures.into(), 2.0, MOST)?;
        within("churn.undos", self.churn.undos.into(), 1.0, MOST)?;
        within("stall.advise", self.stall.advise.into(), 1.0, MOST)?;
        within("stall.stuck", self.stall.stuck.into(), self.stall.advise.into(), MOST)?;
        within("stuck.patience", self.stuck.patience.into(), 1.0, MOST)?;
        if let Some(kind) = self.stop.block.iter().find(|kind| !stop_kinds.contains(kind)) {
            let known = Vec::from_iter(stop_kinds.iter().map(FindingKind::as_str)).join(" or ");
            let problem = format!("{kind} is not found at a stop; use {known}");
            return Err(("stop.block".to_owned(), problem));
        }
        self.budget.validate()?;
        self.notify.validate()?;
        self.team.validate()?;
        within("memory.recurrence", self.memory.recurrence.into(), 2.0, MOST)?;
        let crate::BeliefRules { learned, confirmed, background, themes } = &*self.beliefs;
        let names = ["learned", "confirmed", "background"];
        all_within("beliefs", names.iter().zip([learned, confirmed, background]), 0.0, MOST)?;
        for (name, theme) in themes {
            within(&format!("beliefs.themes.{name}.valence"), theme.valence, -1.0, 1.0)?;
        }
        within("store.event_days", self.store.event_days.into(), 1.0, MOST)?;
        within("store.run_days", self.store.run_days.into(), 1.0, MOST)?;
        within("store.most_events", self.store.most_events.into(), 1000.0, 1e9)?;
        within("store.most_runs", self.store.most_runs.into(), 100.0, 1e9)?;
        let crate::SnapshotRules { days, tree_megabytes, total_megabytes, file_megabytes, .. } =
            self.snapshots;
        within("snapshots.days", days.into(), 1.0, 3650.0)?;
        within("snapshots.tree_megabytes", tree_megabytes.into(), 1.0, MOST)?;
        within("snapshots.total_megabytes", total_megabytes.into(), 1.0, MOST)?;
        within("snapshots.file_megabytes", file_megabytes.into(), 1.0, 512.0)?;
        within("checks.runners", self.checks.runners.len() as f64, 0.0, 64.0)?;
        if self.checks.commands.iter().any(|command| command.trim().is_empty()) {
            return Err(("checks.commands".to_owned(), "a command is empty".to_owned()));
        }
        self.validate_inquiry()?;
        let Intensity { look, act, pass, failure, finding, thanks, correction, unsure, no_news } =
            self.intensity;
        let names = "look act pass failure finding thanks correction unsure no_news".split(' ');
        let levels = [look, act, pass, failure, finding, thanks, correction, unsure, no_news];
        all_within("intensity", names.zip(&levels), 0.0, 1.0)?;
        for (trigger, effect) in self.triggers.iter() {
            all_within(&format!("triggers.{trigger}.factors"), &effect.factors, 0.0, 1.0)?;
            all_within(&format!("triggers.{trigger}.graspings"), &effect.graspings, -1.0, 1.0)?;
            all_within(&format!("triggers.{trigger}.relevance"), &effect.relevance, 0.0, 1.0)?;
        }
        for (name, rules) in self.voices.iter() {
            if name.trim().is_empty() || rules.archetype.trim().is_empty() {
                let problem = "a voice needs a name and an archetype".to_owned();
                return Err((format!("voices.{name}"), problem));
            }
            within(&format!("voices.{name}.valence"), rules.valence, -1.0, 1.0)?;
            within(&format!("voices.{name}.base"), rules.base, 0.0, MOST)?;
            within(&format!("voices.{name}.veto"), rules.veto.unwrap_or(1.0), 0.001, MOST)?;
            all_within(&format!("voices.{name}.factors"), &rules.factors, -MOST, MOST)?;
            all_within(&format!("voices.{name}.graspings"), &rules.graspings, -MOST, MOST)?;
        }
        for (name, affinity) in self.moves.iter() {
            all_within(&format!("moves.{name}"), affinity, -1.0, 1.0)?;
        }
        self.check_spellings()?;
        self.appraisal.validate().map_err(|it| (format!("appraisal.{}", it.key), it.problem))
    }

    fn validate_inquiry(&self) -> Result<(), Fault> {
        // With priors up to this, the working assumption still starts in the lead.
        const PRIOR: f64 = 0.2;
        // No probe can teach more about four explanations.
        const BITS: f64 = 2.0;
        let rules = &self.inquiry;
        within("inquiry.flaky", rules.flaky, 0.0, PRIOR)?;
        within("inquiry.already_failing", rules.already_failing, 0.0, PRIOR)?;
        within("inquiry.environment", rules.environment, 0.0, PRIOR)?;
        // Without some fading the stored evidence would grow without bound.
        within("inquiry.fade", rules.fade, 0.01, 1.0)?;
        within("inquiry.settled", rules.settled, 0.5, 1.0)?;
        within("inquiry.rerun_cost", rules.rerun_cost, 0.0, BITS)?;
        within("inquiry.base_cost", rules.base_cost, 0.0, BITS)?;
        within("inquiry.dependency_cost", rules.dependency_cost, 0.0, BITS)
    }

    /// A move's `Harm` would stand beside the default's `harm`, and change nothing.
    fn check_spellings(&self) -> Result<(), Fault> {
        let voiced = self.voices.values().map(|rules| &rules.archetype);
        let all = voiced.chain(self.moves.values().flat_map(|affinity| affinity.keys()));
        let check = |written: &String, place: &dyn Fn() -> String| {
            let key = sakshi_parliament::archetype_key(written);
            match key != *written && all.clone().any(|other| *other == key) {
                true => Err((place(), format!("the archetype must be written `{key}`"))),
                false => Ok(()),
            }
        };
        for (name, rules) in self.voices.iter() {
            check(&rules.archetype, &|| format!("voices.{name}.archetype"))?;
        }
        for (name, affinity) in self.moves.iter() {
            affinity.keys().try_for_each(|it| check(it, &|| format!("moves.{name}.{it}")))?;
        }
        Ok(())
    }
}
