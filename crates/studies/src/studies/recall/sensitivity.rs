//! The same agents again, over a grid of concentrations and replay precisions.

use sakshi_inference::Precision;
use sakshi_report::{Chart, Table};

use super::agent::Agent;
use super::analysis::{BRIER, OPTIMISM};
use super::exposure::Exposure;
use super::{Condition, Design};
use crate::Result;
use crate::findings::Findings;
use crate::settings::{MOST_UNITS, POSITIVE, Read, Settings};
use crate::studies::{extremes, mean};
use crate::work::Work;

pub(super) struct Grid {
    replicates: usize,
    concentrations: Vec<f64>,
    precisions: Vec<f64>,
}

impl Grid {
    pub(super) fn read(settings: &Settings) -> Read<Self> {
        Ok(Self {
            replicates: settings.count("sensitivity_replicates", 1..=MOST_UNITS)?,
            concentrations: settings.numbers("sensitivity_concentrations", POSITIVE)?,
            precisions: settings.numbers("sensitivity_precisions", POSITIVE)?,
        })
    }

    pub(super) fn bound(&self, settings: &Settings, worlds: usize, steps: usize) -> Read<()> {
        let agents = worlds * self.replicates * self.concentrations.len() * self.precisions.len();
        settings.bound_steps("sensitivity_replicates", &[agents, steps])?;
        settings.bound("sensitivity_replicates", &[agents], 20 * MOST_UNITS, "agents in the grid")
    }

    pub(super) fn run(&self, design: &Design, work: Work, out: &mut Findings) -> Result<()> {
        let unit = |at| {
            self.cells(design, &Exposure::draw(design, at / self.replicates, at % self.replicates)?)
        };
        let units = work.each("sensitivity", design.luckiness.len() * self.replicates, unit)?;
        let columns = ["Measure", "Concentration", "Precision", "Positive − random"];
        let mut table = Table::new("Sensitivity", &columns);
        let mut charts = Vec::new();
        for (score, (key, name, _)) in [OPTIMISM, BRIER].into_iter().enumerate() {
            let means: Vec<f64> = (0..units[0].len())
                .map(|cell| mean(units.iter().map(|unit| unit[cell][score])))
                .collect();
            let (low, high) = extremes(means.iter().copied());
            out.record(format!("sensitivity.{key}.positive-random.min"), low);
            out.record(format!("sensitivity.{key}.positive-random.max"), high);
            let mut rows = Vec::new();
            let by_concentration = means.chunks(self.precisions.len());
            for (&concentration, means) in self.concentrations.iter().zip(by_concentration) {
                for (&precision, &mean) in self.precisions.iter().zip(means) {
                    table.push([name.into(), concentration.into(), precision.into(), mean.into()]);
                }
                rows.push(means.iter().map(|mean| 1000.0 * mean).collect());
            }
            let (across, down) =
                (("replay precision", &*self.precisions), ("concentration", &*self.concentrations));
            let title = format!("{name}, positive − random, × 1000");
            charts.push(Chart::grid(&title, across, down, &rows));
        }
        let caption = "Every cell uses the same draws, so the cells are not independent.";
        out.figure("Sensitivity", caption, charts);
        out.tables.push(table);
        Ok(())
    }

    /// For each cell, positive minus random in optimism and in Brier loss.
    fn cells(&self, design: &Design, exposure: &Exposure) -> Result<Vec<[f64; 2]>> {
        let mut cells = Vec::new();
        for concentration in &self.concentrations {
            let baseline = Agent::trained(design, &design.mind, *concentration, exposure)?;
            for precision in &self.precisions {
                let after = |condition| {
                    baseline
                        .after(condition, Precision::new(*precision)?, exposure)?
                        .frozen(exposure)
                };
                let (positive, random) = (after(Condition::Positive)?, after(Condition::Random)?);
                cells
                    .push([OPTIMISM, BRIER].map(|(_, _, score)| score(&positive) - score(&random)));
            }
        }
        Ok(cells)
    }
}
