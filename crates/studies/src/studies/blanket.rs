//! Finding a Gaussian blanket, and labels that change no law.

mod labels;
mod matrix;

use rand_distr::{Distribution, StandardNormal};
use sakshi_report::{Chart, Range, Table};

use self::labels::Labels;
use self::matrix::Matrix;
use crate::Result;
use crate::contrast::bare_point;
use crate::findings::Findings;
use crate::settings::{MOST_ITEMS, NON_NEGATIVE, Read, Settings};
use crate::stream::Stream;

pub(crate) struct Design {
    precision: Matrix,
    covariance: Matrix,
    internal: Vec<usize>,
    blanket: Vec<usize>,
    support_threshold: f64,
    threshold_steps: usize,
    seed: u64,
    perturbations: usize,
    perturbation_size: f64,
    least_eigenvalue: f64,
    labels: Labels,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let nodes = settings.tensor("P")?.rows().min(MOST_ITEMS);
        let precision = Matrix(settings.columns("P", nodes, Some(nodes))?);
        let covariance = precision.inverse().filter(|_| precision.is_symmetric());
        let design = Self {
            covariance: covariance
                .ok_or_else(|| settings.refusal("P", "must be symmetric and positive definite"))?,
            precision,
            internal: settings.indices("internal", nodes)?,
            blanket: settings.indices("blanket", nodes)?,
            support_threshold: settings.number("support_threshold", NON_NEGATIVE)?,
            threshold_steps: settings.count("threshold_steps", 1..=100_000)?,
            seed: settings.seed("seed")?,
            perturbations: settings.count("perturbations", 0..=100_000)?,
            perturbation_size: settings.number("perturbation_size", NON_NEGATIVE)?,
            least_eigenvalue: settings.number("least_eigenvalue", NON_NEGATIVE)?,
            labels: Labels::read(settings)?,
        };
        let named = [&design.internal[..], &design.blanket].concat();
        let distinct = named.iter().enumerate().all(|(at, node)| !named[..at].contains(node));
        settings.require(distinct, "blanket", "and `internal` may name each node only once")?;
        Ok(design)
    }

    pub(crate) fn run(&self, out: &mut Findings) -> Result<()> {
        let direct = self.couplings(&self.precision);
        let partial = self.couplings(&self.precision.correlations());
        let marginal = self.couplings(&self.covariance.correlations());
        let steps = (0..self.threshold_steps).map(|step| step as f64 / self.threshold_steps as f64);
        // Between two couplings every threshold finds the same nodes.
        let every = marginal.iter().map(|(_, coupling)| *coupling).chain([-1.0]);
        out.record(
            "f1.precision-support",
            self.best_f1(&direct, [self.support_threshold].into_iter()),
        );
        out.record("f1.partial-correlation", self.best_f1(&partial, steps));
        out.record("f1.marginal-correlation", self.best_f1(&marginal, every));

        let error = self
            .covariance
            .inverse()
            .map_or(f64::INFINITY, |back| back.distance_to(&self.precision));
        out.record("inverse-error", error);
        out.control("inverse", "inverting the covariance gives the precision back", error < 1e-9);
        out.record("positive-definite-draws", self.stable_draws() as f64);
        self.labels.run(out)?;

        let columns = ["Node", "In the blanket", "Precision", "Partial correlation", "Correlation"];
        let mut table = Table::new("Couplings", &columns);
        let mut rows = [Vec::new(), Vec::new()];
        for (at, (node, coupling)) in direct.iter().enumerate() {
            let (inside, values) = (self.blanket.contains(node), [partial[at].1, marginal[at].1]);
            let names = [(*node).into(), if inside { "yes" } else { "no" }.into()];
            table.push(names.into_iter().chain([*coupling, values[0], values[1]].map(Into::into)));
            for (rows, value) in rows.iter_mut().zip(values) {
                let label = format!("node {node}, {}", if inside { "blanket" } else { "external" });
                rows.push(bare_point(label, value, usize::from(!inside)));
            }
        }
        out.tables.push(table);
        let chart = |(title, rows): (&str, &Vec<Range>)| {
            Chart::ranges(title, "strongest tie to an internal node", 0.0, rows)
        };
        let charts =
            ["Partial correlation", "Correlation"].into_iter().zip(&rows).map(chart).collect();
        let caption = "A threshold finds the blanket only if its nodes rank first.";
        out.figure("Couplings", caption, charts);
        out.summary = format!(
            "The best threshold finds the blanket with an F1 of {} on partial correlations, and of {} on plain ones.",
            out.shown("f1.partial-correlation"),
            out.shown("f1.marginal-correlation"),
        );
        Ok(())
    }

    /// Each node that is not internal, with its strongest tie to one that is.
    fn couplings(&self, Matrix(rows): &Matrix) -> Vec<(usize, f64)> {
        let strongest =
            |node: usize| self.internal.iter().map(|at| rows[*at][node].abs()).fold(0.0, f64::max);
        (0..rows.len())
            .filter(|node| !self.internal.contains(node))
            .map(|node| (node, strongest(node)))
            .collect()
    }

    fn best_f1(&self, couplings: &[(usize, f64)], thresholds: impl Iterator<Item = f64>) -> f64 {
        let f1 = |threshold: f64| {
            let found = couplings.iter().filter(|(_, coupling)| *coupling > threshold);
            let right = found.clone().filter(|(node, _)| self.blanket.contains(node)).count();
            2.0 * right as f64 / (found.count() + self.blanket.len()) as f64
        };
        thresholds.map(f1).fold(0.0, f64::max)
    }

    /// How many perturbed precisions keep their least eigenvalue above the bar.
    fn stable_draws(&self) -> usize {
        let mut stream = Stream::new(self.seed, &[]);
        let mut factor = || {
            1.0 + self.perturbation_size
                * Distribution::<f64>::sample(&StandardNormal, stream.generator())
        };
        let stable = |_: &usize| {
            self.precision.with_edges_scaled(&mut factor).eigenvalues_exceed(self.least_eigenvalue)
        };
        (0..self.perturbations).filter(stable).count()
    }
}
