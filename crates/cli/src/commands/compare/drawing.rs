//! A comparison in a terminal: the answer first, then its ranges as bars.

use sakshi_compare::{Comparison, Effect, Results, Verdict};
use sakshi_report::{Range, number};
use unicode_width::UnicodeWidthStr;

use crate::terminal::{self, BAD, BOLD, DIM, GOOD, cell, clip, paint, wrap, wrap_painted};

const LONGEST_LABEL: usize = 24;

pub(super) fn lines(results: &Results, comparisons: &[Comparison]) -> Vec<String> {
    let width = terminal::width();
    let dim = |text: &str| wrap_painted(DIM, text, width);
    let mut lines = Vec::new();
    for comparison in comparisons {
        let style = match comparison.verdict {
            Verdict::Better => GOOD.bold(),
            Verdict::Worse => BAD.bold(),
            _ => BOLD,
        };
        lines.extend(wrap_painted(style, &comparison.headline(), width));
        lines.extend(wrap(&comparison.reasons().join(" "), width));
        lines.extend([
            String::new(),
            paint(DIM, clip(&format!("  {}, in {}", comparison.label(), comparison.unit()), width)),
        ]);
        lines.extend(plot(comparison, width));
        lines.push(String::new());
        let all = &comparison.overall;
        if let (Some(p), Some(corrected)) = (all.p, all.holm_p) {
            let kind = if all.exact_test { "Exact" } else { "Simulated" };
            let holm = format!(", and {} after Holm's correction", number(corrected));
            let holm = if comparison.tests > 1 { &holm } else { "" };
            lines.extend(dim(&format!("{kind} sign-flip test: p = {}{holm}.", number(p))));
        }
        if let (Some(_), Some(why)) = (all.welch, &all.unavailable) {
            lines.extend(dim(&format!("Bootstrap t is unavailable: {why}.")));
        }
        lines.push(String::new());
    }
    lines.extend(results.notes().iter().flat_map(|note| dim(note)));
    lines
}

/// A bar for each range, on one scale that takes in 0. A group's ends in its corrected p-value.
fn plot(comparison: &Comparison, width: usize) -> Vec<String> {
    let ranges = comparison.ranges();
    let tests = comparison
        .groups
        .values()
        .map(|Effect { holm_p, .. }| holm_p.map(|p| format!("  Holm p {}", number(p))));
    let tests = std::iter::repeat_n(None, ranges.len() - comparison.groups.len()).chain(tests);
    let note = |(range, test): (&Range, Option<String>)| {
        range.ends.map_or(range.remark.clone(), |(low, high)| {
            format!("{} to {}", number(low), number(high))
        }) + &test.unwrap_or_default()
    };
    let notes: Vec<String> = ranges.iter().zip(tests).map(note).collect();
    let labels =
        ranges.iter().map(|range| range.label.width()).max().unwrap_or(0).min(LONGEST_LABEL);
    let room = width
        .saturating_sub(labels + notes.iter().map(String::len).max().unwrap_or(0) + 6)
        .clamp(11, 51);

    let values = || ranges.iter().flat_map(|range| range.ends.map_or([range.value; 2], Into::into));
    let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let place = |value: f64| {
        let share = if most > least { (value - least) / (most - least) } else { 0.5 };
        ((share * (room - 1) as f64).round() as usize).min(room - 1)
    };
    let row = |(range, note): (&Range, &String)| {
        let mut bar = vec![' '; room];
        bar[place(0.0)] = '┊';
        if let Some((low, high)) = range.ends {
            bar.iter_mut()
                .take(place(high))
                .skip(place(low))
                .for_each(|mark| *mark = if *mark == '┊' { '┼' } else { '─' });
            (bar[place(low)], bar[place(high)]) = ('├', '┤');
        }
        bar[place(range.value)] = if range.ends.is_some() { '●' } else { '○' };
        format!("  {}  {}  {note}", cell(&range.label, labels), bar.into_iter().collect::<String>())
    };
    let zero = paint(DIM, format!("{}0", " ".repeat(labels + 4 + place(0.0))));
    ranges.iter().zip(&notes).map(row).chain([zero]).collect()
}
