//! Comparisons as tables, charts and a page.

use sakshi_report::{Cell, Chart, Figure, Page, Range, Section, Table};

use crate::comparison::Comparison;
use crate::effect::Effect;
use crate::results::Results;

/// The most problems that a page lists.
const MOST_LISTED: usize = 1000;

impl Comparison {
    /// Such as `new − old`.
    pub fn label(&self) -> String {
        format!("{} − {}", self.agent, self.baseline)
    }

    /// What differences are shown in.
    pub fn unit(&self) -> &str {
        if self.pass_fail { "percentage points" } else { &self.measure }
    }

    /// The three intervals on all tasks, then Welch's on each group, in the [unit](Self::unit).
    pub fn ranges(&self) -> Vec<Range> {
        let row = |label: String, effect: &Effect, ends: Option<(f64, f64)>, group| Range {
            label,
            value: self.scale() * effect.difference,
            ends: ends.map(|(low, high)| (self.scale() * low, self.scale() * high)),
            remark: if ends.is_some() { "" } else { "unavailable" }.to_owned(),
            group,
        };
        let all = &self.overall;
        let methods = [
            ("Welch", all.welch),
            ("Percentile", all.percentile),
            ("Bootstrap t", all.bootstrap_t),
        ];
        let overall = methods.into_iter().map(|(name, ends)| row(name.to_owned(), all, ends, 0));
        let of_group =
            |(name, it): (_, &Effect)| row(format!("{name} ({})", it.tasks), it, it.welch, 1);
        overall.chain(self.groups.iter().map(of_group)).collect()
    }

    fn chart(&self) -> Chart {
        let better = if self.lower_is_better { "left" } else { "right" };
        let axis = format!("difference in {}; {better} of 0 favours {}", self.unit(), self.agent);
        Chart::ranges(&format!("{}: {}", self.measure, self.label()), &axis, 0.0, &self.ranges())
    }
}

pub fn charts(comparisons: &[Comparison]) -> Vec<Chart> {
    comparisons.iter().map(Comparison::chart).collect()
}

/// The means and tests, and the intervals, in the scores' own units.
pub fn tables(comparisons: &[Comparison]) -> [Table; 2] {
    let columns =
        |rest: &[&'static str]| [&["Measure", "Baseline", "Agent", "Group"], rest].concat();
    let mut tests = Table::new(
        "Tests",
        &columns(&["Tasks", "Baseline mean", "Agent mean", "Difference", "p", "Holm p"]),
    );
    let ends = [
        "Welch low",
        "Welch high",
        "Percentile low",
        "Percentile high",
        "Bootstrap-t low",
        "Bootstrap-t high",
    ];
    let mut intervals = Table::new("Intervals", &columns(&ends));
    let maybe = |value: Option<f64>| value.map_or("unavailable".into(), Cell::from);
    for comparison in comparisons {
        let groups = comparison.groups.iter().map(|(name, effect)| (&**name, effect));
        for (group, effect) in [("(all)", &comparison.overall)].into_iter().chain(groups) {
            let names = [&*comparison.measure, &comparison.baseline, &comparison.agent, group]
                .map(Cell::from);
            let means =
                [effect.baseline_mean, effect.agent_mean, effect.difference].map(Cell::from);
            let row = names.clone().into_iter().chain([effect.tasks.into()]).chain(means);
            tests.push(row.chain([effect.p, effect.holm_p].map(maybe)));
            let ends = [effect.welch, effect.percentile, effect.bootstrap_t]
                .map(|ends| <[_; 2]>::from(ends.unzip()));
            intervals.push(names.into_iter().chain(ends.into_iter().flatten().map(maybe)));
        }
    }
    [tests, intervals]
}

pub fn page(results: &Results, comparisons: &[Comparison]) -> Page {
    let mut opening = Section::new("Did the change help?");
    for comparison in comparisons {
        opening.answer(&comparison.headline());
        opening.text(&comparison.reasons().join(" "));
        let mut caption =
            "Three methods give a range for the difference over all tasks.".to_owned();
        if !comparison.groups.is_empty() {
            caption += " Below them is Welch's for each group, with its number of tasks.";
        }
        if let Some(why) = &comparison.overall.unavailable {
            caption += &format!(" A hollow mark has no range: {why}.");
        }
        opening.figure(&Figure::new("Ranges", caption, vec![comparison.chart()]));
    }
    let mut numbers = Section::new("Numbers");
    tables(comparisons).iter().for_each(|table| numbers.table(table));
    let mut input = Section::new("What was read");
    input.list(results.notes());
    let unpaired = comparisons.iter().flat_map(Comparison::warnings);
    let left_out = Vec::from_iter(results.problems().iter().chain(unpaired));
    if !left_out.is_empty() {
        input.text(&format!("Left out ({}):", left_out.len()));
        input.list(&left_out[..left_out.len().min(MOST_LISTED)]);
    }
    Page { opening, sections: vec![numbers, input] }
}
