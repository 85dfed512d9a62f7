//! Paired differences between two conditions, and how they are reported.

use sakshi_inference::intervals::{
    Bootstrap, Bounds, Confidence, Interval, JointPlan, JointRegion, Sample, Status,
};
use sakshi_report::{Cell, Chart, Range, Table, number};

use crate::Result;
use crate::findings::Findings;
use crate::settings::{Read, Settings};
use crate::stream::Stream;
use crate::work::Work;

pub(crate) const HOLLOW: &str = "A hollow mark has no interval: it is exact by its mechanism, or \
    unavailable because its units happen not to vary.";

pub(crate) struct Contrast {
    pub(crate) key: String,
    /// What is measured, and where. Contrasts with the same measure share an axis.
    pub(crate) measure: String,
    /// The two conditions.
    pub(crate) label: String,
    pub(crate) sample: Sample,
    /// Whether a constant that was named in advance turned out to be so.
    pub(crate) identity: Option<bool>,
}

impl Contrast {
    /// From units in strata of `size`, each of which gives one difference. `exact` is the constant
    /// that the mechanism should fix it at.
    pub(crate) fn new<U>(
        (key, measure, label): (String, String, String),
        units: &[U],
        size: usize,
        exact: Option<f64>,
        difference: impl Fn(&U) -> f64,
    ) -> Result<Self> {
        let strata = units.chunks(size).map(|stratum| stratum.iter().map(&difference).collect());
        let sample = Sample::new(strata.collect())?;
        let proven = exact.map(|constant| sample.known_to_be(constant).ok());
        let identity = proven.as_ref().map(Option::is_some);
        Ok(Self { key, measure, label, sample: proven.flatten().unwrap_or(sample), identity })
    }

    fn status(&self) -> &'static str {
        match self.sample.status() {
            Status::Estimated => "estimated",
            Status::Exact => "exact",
            Status::Unavailable => "unavailable",
        }
    }

    fn opening_cells(&self) -> [Cell; 4] {
        let Self { measure, label, sample, .. } = self;
        [measure.as_str().into(), label.as_str().into(), sample.mean().into(), self.status().into()]
    }
}

/// Whether every identity that was named among these contrasts holds.
pub(crate) fn identities_hold(contrasts: &[Contrast]) -> bool {
    contrasts.iter().all(|contrast| contrast.identity != Some(false))
}

/// Such as `positive − none`, from two keys.
pub(crate) fn versus(first: &str, second: &str) -> String {
    format!("{} − {}", in_words(first), in_words(second))
}

pub(crate) fn in_words(key: &str) -> String {
    key.replace('-', " ")
}

/// A row of a chart that has a value and no interval.
pub(crate) fn bare_point(label: String, value: f64, group: usize) -> Range {
    Range { label, value, ends: None, remark: String::new(), group }
}

/// A chart for each measure, with the interval that `ends` gives each estimated contrast.
pub(crate) fn charts(
    contrasts: &[Contrast],
    ends: impl Fn(usize) -> Option<Interval>,
) -> Vec<Chart> {
    let mut measures: Vec<(&str, Vec<Range>)> = Vec::new();
    for (at, contrast) in contrasts.iter().enumerate() {
        let estimated = contrast.sample.status() == Status::Estimated;
        let row = Range {
            label: contrast.label.clone(),
            value: contrast.sample.mean(),
            ends: ends(at).filter(|_| estimated).map(|ends| (ends.low, ends.high)),
            remark: match contrast.sample.status() {
                Status::Estimated => "",
                Status::Exact => "exact",
                Status::Unavailable => "interval unavailable",
            }
            .to_owned(),
            group: 0,
        };
        match measures.iter_mut().find(|(measure, _)| *measure == contrast.measure) {
            Some((_, rows)) => rows.push(row),
            None => measures.push((&contrast.measure, vec![row])),
        }
    }
    measures
        .iter()
        .map(|(measure, rows)| Chart::ranges(measure, "mean paired difference", 0.0, rows))
        .collect()
}

/// The three intervals of each contrast, taken one at a time.
pub(crate) struct Pointwise {
    pub(crate) confidence: Confidence,
    pub(crate) resamples: usize,
}

impl Pointwise {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        Ok(Self {
            confidence: settings.confidence("confidence")?,
            resamples: settings.resamples("resamples")?,
        })
    }

    /// Reports contrasts of one size that take their indices from one stream, one after another.
    pub(crate) fn report_in_turn(
        &self,
        contrasts: &[Contrast],
        stream: &Stream,
        work: Work,
        out: &mut Findings,
    ) -> Result<Vec<Chart>> {
        let start = |at: usize| {
            stream.clone().after_indices(at * self.resamples * contrasts[at].sample.units())
        };
        self.report(contrasts, start, work, out)
    }

    /// Records and tabulates the intervals, and gives charts of the analytic ones.
    pub(crate) fn report(
        &self,
        contrasts: &[Contrast],
        stream: impl Fn(usize) -> Stream + Sync,
        work: Work,
        out: &mut Findings,
    ) -> Result<Vec<Chart>> {
        let resample = |at: usize| {
            contrasts[at].sample.bootstrap(self.confidence, self.resamples, &mut stream(at))
        };
        let resampled: Vec<Bootstrap> = work.each("intervals", contrasts.len(), resample)?;
        let columns = [
            "Measure",
            "Contrast",
            "Mean",
            "Status",
            "Percentile low",
            "Percentile high",
            "Bootstrap-t low",
            "Bootstrap-t high",
            "Analytic low",
            "Analytic high",
        ];
        let note = format!(
            "{}% intervals, each on its own, from {} resamples.",
            number(100.0 * self.confidence.get()),
            self.resamples
        );
        let mut table = Table::new("Contrasts", &columns).noted(note);
        let analytic = |at: usize| Some(contrasts[at].sample.welch(self.confidence));
        for (at, (contrast, resampled)) in contrasts.iter().zip(resampled).enumerate() {
            out.record(&contrast.key, contrast.sample.mean());
            let mut row = contrast.opening_cells().to_vec();
            for (name, interval) in [
                ("percentile", Some(resampled.percentile)),
                ("bootstrap-t", resampled.studentised),
                ("analytic-t", analytic(at)),
            ] {
                row.extend(record_ends(&format!("{}.{name}", contrast.key), interval, out));
            }
            table.push(row);
        }
        out.tables.push(table);
        Ok(charts(contrasts, analytic))
    }
}

fn record_ends(key: &str, interval: Option<Interval>, out: &mut Findings) -> [Cell; 2] {
    let Some(Interval { low, high }) = interval else { return ["unavailable".into(), "".into()] };
    out.record(format!("{key}-low"), low);
    out.record(format!("{key}-high"), high);
    [low.into(), high.into()]
}

/// One region for a whole family of contrasts.
pub(crate) struct Joint {
    seed: u64,
    pub(crate) resamples: usize,
    plan: JointPlan,
}

impl Joint {
    pub(crate) fn read(settings: &Settings) -> Read<Self> {
        let resamples = settings.resamples("joint_resamples")?;
        let confidence = settings.confidence("confidence")?;
        let plan =
            JointPlan::new(confidence, resamples, settings.confidence("bracket_confidence")?);
        let seed = settings.seed("joint_seed")?;
        Ok(Self { seed, resamples, plan: settings.accepted("joint_resamples", plan)? })
    }

    /// Resamples each block from its own stream, and records and tabulates the region.
    pub(crate) fn report(
        &self,
        blocks: &[&[Contrast]],
        work: Work,
        out: &mut Findings,
    ) -> Result<JointRegion> {
        let resample = |at: usize| {
            let samples = blocks[at].iter().map(|contrast| &contrast.sample);
            self.plan.maxima(samples, &mut Stream::new(self.seed, &[at]))
        };
        let region = self.plan.region(&work.each("joint region", blocks.len(), resample)?)?;
        let members = || blocks.iter().copied().flatten();
        let count = |status| members().filter(|member| member.sample.status() == status).count();
        out.record("joint.critical-value", region.critical);
        record_ends("joint.bracket", Some(region.bracket), out);
        out.record("joint.estimated", count(Status::Estimated) as f64);
        out.record("joint.mechanism-exact", count(Status::Exact) as f64);
        out.record("joint.unavailable", count(Status::Unavailable) as f64);

        let note = format!(
            "These bounds hold together for {} of the {} contrasts. Each reaches {} standard errors; \
             simulation error leaves that between {} and {}.",
            members().count() - count(Status::Unavailable),
            members().count(),
            number(region.critical),
            number(region.bracket.low),
            number(region.bracket.high),
        );
        let mut table =
            Table::new("Joint region", &["Measure", "Contrast", "Mean", "Status", "Low", "High"])
                .noted(note);
        for member in members() {
            let ends =
                record_ends(&format!("{}.joint", member.key), joint_ends(&region, member), out);
            table.push(member.opening_cells().into_iter().chain(ends));
        }
        out.tables.push(table);
        Ok(region)
    }
}

pub(crate) fn joint_ends(region: &JointRegion, member: &Contrast) -> Option<Interval> {
    match region.bounds(&member.sample) {
        Bounds::Estimated(interval) => Some(interval),
        Bounds::Exact(value) => Some(Interval { low: value, high: value }),
        Bounds::Unavailable => None,
    }
}
