//! From the cohort to its contrasts, tests and pictures.

use sakshi_inference::intervals::{Decision, holm};
use sakshi_report::{Chart, Series, Table, number};

use super::exposure::Exposure;
use super::{Cohort, Condition, Frozen, Unit};
use crate::Result;
use crate::contrast::{Contrast, HOLLOW, identities_hold, versus};
use crate::findings::Findings;
use crate::stream::Stream;
use crate::studies::{alike, extremes, mean};
use crate::work::Work;

/// A score's key, its name, and how to read it off.
pub(super) type Score = (&'static str, &'static str, fn(&Frozen) -> f64);

pub(super) const OPTIMISM: Score = ("optimism", "Optimism", |model| model.optimism);
pub(super) const BRIER: Score = ("brier", "Brier loss", |model| model.brier);
const LOG_LOSS: Score = ("log-loss", "Log loss", |model| model.log_loss);

impl Cohort {
    pub(crate) fn analyse(&self, work: Work, out: &mut Findings) -> Result<()> {
        self.primary(work, out)?;
        self.trajectories(out);
        self.weighting(out)?;
        self.design.grid.run(&self.design, work, out)?;
        self.controls(out)?;
        out.record("absence-value", mean(self.units.iter().map(|unit| unit.absence_value)));
        out.summary = format!(
            "Against no replay, positive replay changes the optimism readout by {} and the Brier loss by {}. \
             From world to world the change in loss runs from {} to {}; lower is better.",
            out.shown("optimism.positive-none"),
            out.shown("brier.positive-none"),
            out.shown("weighting.brier.positive-none.mixture-min"),
            out.shown("weighting.brier.positive-none.mixture-max"),
        );
        Ok(())
    }

    fn contrast(
        &self,
        (key, name, score): Score,
        comparison: (Condition, Condition),
    ) -> Result<Contrast> {
        let (first, second) = comparison;
        let names = (
            format!("{key}.{}-{}", first.key(), second.key()),
            name.to_owned(),
            versus(first.key(), second.key()),
        );
        // Both conditions start from one baseline, so their changes differ as their ends do.
        let difference =
            |unit: &Unit| score(&unit.post[first as usize]) - score(&unit.post[second as usize]);
        let exact = Condition::identity(comparison);
        Contrast::new(names, &self.units, self.design.replicates, exact, difference)
    }

    fn primary(&self, work: Work, out: &mut Findings) -> Result<()> {
        let design = &self.design;
        let family = [OPTIMISM, BRIER]
            .into_iter()
            .flat_map(|score| Condition::COMPARISONS.map(|it| self.contrast(score, it)));
        let family = family.collect::<Result<Vec<_>>>()?;
        let stream = |at: usize| Stream::new(design.interval_seed.wrapping_add(at as u64), &[]);
        let charts = design.intervals.report(&family, stream, work, out)?;
        let caption =
            format!("Differences in the change from baseline, with analytic intervals. {HOLLOW}");
        out.figure("Contrasts", caption, charts);

        let test = |at: usize| {
            let mut signs = stream(at).after_indices(design.intervals.resamples * self.units.len());
            family[at].sample.sign_flip(design.sign_flips, &mut signs)
        };
        let tests = work.each("sign flips", family.len(), test)?;
        let note = "Flipping ignores the worlds, so a test can retain its null although the interval excludes 0.";
        let columns = ["Measure", "Contrast", "p", "Holm p", "Holm low", "Holm high", "Decision"];
        let mut table = Table::new("Sign-flip tests", &columns).noted(note);
        for ((contrast, test), adjusted) in
            family.iter().zip(&tests).zip(holm(&tests, design.intervals.confidence))
        {
            out.record(format!("{}.holm-p", contrast.key), adjusted.p);
            let decision = match adjusted.decision {
                Decision::Reject => "reject",
                Decision::Retain => "retain",
                Decision::Unresolved => "unresolved",
            };
            let names = [&contrast.measure, &contrast.label].map(|name| name.as_str().into());
            let numbers =
                [test.p(), adjusted.p, adjusted.bounds.low, adjusted.bounds.high].map(Into::into);
            table.push(names.into_iter().chain(numbers).chain([decision.into()]));
        }
        out.tables.push(table);
        let claim = "valuing an absence changes no score of any agent";
        out.control("absence-identity", claim, identities_hold(&family));
        Ok(())
    }

    fn trajectories(&self, out: &mut Findings) {
        let design = &self.design;
        let columns = ["Luckiness", "Condition", "Day", "Belief that things go well"];
        let mut table = Table::new("Trajectories", &columns);
        let mut charts = Vec::new();
        for (world, (luckiness, units)) in
            design.luckiness.iter().zip(self.units.chunks(design.replicates)).enumerate()
        {
            let series = Condition::ALL.map(|condition| {
                let well =
                    |day: usize| mean(units.iter().map(|unit| unit.days[condition as usize][day]));
                let points = (0..design.days()).map(|day| ((day + 1) as f64, well(day))).collect();
                Series { name: condition.key().to_owned(), points }
            });
            for Series { name, points } in &series {
                for &(day, well) in points {
                    table.push([
                        (*luckiness).into(),
                        name.as_str().into(),
                        day.into(),
                        well.into(),
                    ]);
                }
            }
            if world == 0 || world + 1 == design.luckiness.len() {
                let title = format!("Luckiness {}", number(*luckiness));
                charts.push(Chart::lines(&title, "day", "belief that things go well", &series));
            }
        }
        let caption = format!(
            "The mean of all agents in the first and the last world. Replay starts on the evening of day {}. \
             The line for absence lies on that for none.",
            design.baseline_days + 1,
        );
        out.figure("Trajectories", caption, charts);
        out.tables.push(table);
    }

    /// How far the mean depends on the weights of the worlds.
    fn weighting(&self, out: &mut Findings) -> Result<()> {
        let mut table =
            Table::new("Positive replay by world", &["Measure", "Luckiness", "Against none"]);
        let mut series = Vec::new();
        for score in [BRIER, LOG_LOSS] {
            let contrast = self.contrast(score, (Condition::Positive, Condition::None))?;
            let means: Vec<f64> = contrast.sample.stratum_means().collect();
            let mut record =
                |name: &str, value| out.record(format!("weighting.{}.{name}", contrast.key), value);
            record("mean", contrast.sample.mean());
            record("negative-worlds", means.iter().filter(|mean| **mean < 0.0).count() as f64);
            record("positive-worlds", means.iter().filter(|mean| **mean > 0.0).count() as f64);
            let without = |left_out: usize| {
                mean(means[..left_out].iter().chain(&means[left_out + 1..]).copied())
            };
            for (name, (low, high)) in [
                ("mixture", extremes(means.clone())),
                ("leave-one-out", extremes((0..means.len()).map(without))),
            ] {
                record(&format!("{name}-min"), low);
                record(&format!("{name}-max"), high);
            }
            let mut points: Vec<(f64, f64)> =
                self.design.luckiness.iter().copied().zip(means).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            points.iter().for_each(|(luck, mean)| {
                table.push([score.1.into(), (*luck).into(), (*mean).into()])
            });
            series.push(Series { name: score.1.to_owned(), points });
        }
        let chart = Chart::lines("Positive − none", "luckiness", "difference in loss", &series);
        let caption = "Below 0, positive replay predicts better than none.";
        out.figure("World weighting", caption, vec![chart]);
        out.tables.push(table);
        Ok(())
    }

    fn controls(&self, out: &mut Findings) -> Result<()> {
        let matched = |unit: &Unit| {
            unit.replayed[Condition::Positive as usize] == unit.replayed[Condition::Random as usize]
        };
        let claim = "positive and random replay have the same dose in every agent";
        out.control("matched-dose", claim, self.units.iter().all(matched));

        let design = &self.design;
        let relabelled = design.unit(&Exposure::draw(design, 0, 0)?, &design.mind.relabelled()?)?;
        let swapped = |(a, b): (&Frozen, &Frozen)| {
            let (a, b) = (a.likelihood.columns(), b.likelihood.columns());
            a.iter().zip(b.iter().rev()).all(|(a, b)| alike(a, b))
        };
        let held = self.units[0].post.iter().zip(&relabelled.post).all(swapped);
        let claim = "an agent with its states renamed learns the same channel, renamed";
        out.control("label-permutation", claim, held);
        Ok(())
    }
}
