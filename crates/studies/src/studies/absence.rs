//! An observed absence, a missing record, and harm avoided (equations 10 and 12).

use sakshi_inference::{Belief, Channel, CounterfactualValue, Observation, Precision};
use sakshi_report::{Chart, Series, Table};

use super::{alike, mirrored, mirrored_states, seen};
use crate::Result;
use crate::findings::Findings;
use crate::settings::{FRACTION, NON_NEGATIVE, Read, Settings};

const NO_EVENT: usize = 0;

pub(crate) struct Design {
    detector: Channel,
    prior: Belief,
    precision: Precision,
    signal: Channel,
    signal_prior: Belief,
    garblings: Vec<f64>,
    hazard: f64,
    harm_cost: f64,
    actual_cost: f64,
}

impl Design {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        Ok(Self {
            detector: settings.channel("A", 2, 2)?,
            prior: settings.belief("D", Some(2))?,
            precision: settings.precision("precision")?,
            signal: settings.channel("A_signal", 2, 2)?,
            signal_prior: settings.belief("D_signal", Some(2))?,
            garblings: settings.numbers("garblings", FRACTION)?,
            hazard: settings.number("hazard", FRACTION)?,
            harm_cost: settings.number("harm_cost", NON_NEGATIVE)?,
            actual_cost: settings.number("actual_cost", NON_NEGATIVE)?,
        })
    }

    pub(crate) fn run(&self, out: &mut Findings) -> Result<()> {
        self.updates(out)?;
        self.blackwell(out)?;
        let value =
            |hazard, harm, cost| CounterfactualValue::new(hazard, harm, cost).map(|it| it.get());
        out.record("counterfactual-value", value(self.hazard, self.harm_cost, self.actual_cost)?);
        let worthless =
            value(0.0, self.harm_cost, 0.0)? == 0.0 && value(self.hazard, 0.0, 0.0)? == 0.0;
        out.control("no-harm", "without a hazard, or without harm, nothing is avoided", worthless);
        out.summary = format!(
            "A silent detector teaches {} bits, and a missing record {}. The harm avoided is worth {}, \
             and moves no belief.",
            out.shown("kl-bits.observed-absence"),
            out.shown("kl-bits.missing"),
            out.shown("counterfactual-value"),
        );
        Ok(())
    }

    fn updates(&self, out: &mut Findings) -> Result<()> {
        let blind = Channel::from_rows(&[[0.5; 2]; 2])?;
        let update =
            |channel, observation| self.prior.updated(channel, observation, self.precision);
        let absence = update(&self.detector, seen(NO_EVENT))?;
        let missing = update(&self.detector, Observation::Missing)?;
        let uninformed = update(&blind, seen(NO_EVENT))?;
        let mut table = Table::new("Updates", &["Record", "Safe", "Hazard", "Bits"]);
        for (key, posterior) in
            [("observed-absence", &absence), ("missing", &missing), ("uninformative", &uninformed)]
        {
            let (bits, chances) =
                (posterior.divergence_from(&self.prior)?.bits(), posterior.probabilities());
            out.record(format!("kl-bits.{key}"), bits);
            table.push([key.into(), chances[0].into(), chances[1].into(), bits.into()]);
        }
        out.tables.push(table);
        let unmoved = missing == self.prior && alike(&uninformed, &self.prior);
        let claim = "a missing record and a blind channel both leave the prior";
        out.control("no-evidence", claim, unmoved);

        let relabelled = mirrored_states(&self.detector)?;
        let swapped =
            mirrored(&self.prior)?.updated(&relabelled, seen(NO_EVENT), self.precision)?;
        let same = alike(&mirrored(&swapped)?, &absence)
            && alike(&relabelled.predict(&swapped)?, &self.detector.predict(&absence)?);
        let claim = "swapping the states swaps the posterior and keeps the prediction";
        out.control("label-permutation", claim, same);
        Ok(())
    }

    /// The Bayes risk when each outcome is kept with its own chance, and otherwise flipped.
    fn risk(&self, first: f64, second: f64) -> Result<f64> {
        let garbling = Channel::from_columns(&[[first, 1.0 - first], [1.0 - second, second]])?;
        self.signal.followed_by(&garbling)?.bayes_risk(&self.signal_prior)
    }

    fn blackwell(&self, out: &mut Findings) -> Result<()> {
        let original = self.signal.bayes_risk(&self.signal_prior)?;
        out.record("bayes-risk.original", original);
        for kept in &self.garblings {
            out.record(format!("bayes-risk.kept-{kept}"), self.risk(*kept, *kept)?);
        }
        out.record("bayes-risk.erasure", self.risk(0.5, 0.5)?);

        let grid = || (0..=10).map(|tenths| f64::from(tenths) / 10.0);
        let risks = grid()
            .flat_map(|a| grid().map(move |b| self.risk(a, b)))
            .collect::<Result<Vec<_>>>()?;
        let ordered = risks.iter().all(|risk| *risk > original - 1e-12)
            && (self.risk(0.0, 0.0)? - original).abs() < 1e-12;
        let claim = "no garbling lowers the risk, and exchanging the outcomes keeps it";
        out.control("blackwell", claim, ordered);

        let points =
            grid().map(|kept| Ok((kept, self.risk(kept, kept)?))).collect::<Result<_>>()?;
        let curve = Series { name: "risk".into(), points };
        let chart = Chart::lines(
            "Bayes risk after garbling",
            "chance that an outcome is kept",
            "chance of a wrong guess",
            &[curve],
        );
        let caption = "At 0.5 the record is erased. At 0 it is only relabelled.";
        out.figure("Garbling", caption, vec![chart]);
        Ok(())
    }
}
