//! A decision as lines for a terminal. Colour only repeats what signs and words already say.

use std::collections::{HashMap, HashSet};

use sakshi_parliament::{Decision, Dissent, Flip, Tally, VoiceKind};
use unicode_width::UnicodeWidthStr;

use crate::{ALERT, BAD, BOLD, DIM, GOOD, cell, clip, paint};

/// The columns for the label of a summary line.
const LABEL: usize = 9;
/// The fewest columns that a debate can be drawn in.
const NARROWEST: usize = 32;

pub fn draw(decision: &Decision, width: usize) -> Vec<String> {
    let width = width.max(NARROWEST);
    let mut lines = Vec::new();
    if let Some(goal) = &decision.goal {
        lines.extend(labelled("Goal", [goal.clone()], width));
        lines.push(String::new());
    }
    let chart = Chart::fit(decision, width);
    for tally in &decision.actions {
        lines.extend(chart.action(tally, decision.chosen.as_ref() == Some(&tally.name)));
        lines.push(String::new());
    }
    lines.extend(labelled("Chosen", [outcome(decision)], width));
    lines.extend(labelled("Vetoes", decision.actions.iter().filter_map(veto), width));
    lines.extend(labelled("Dissent", decision.dissenters.iter().map(dissent), width));
    lines.extend(labelled("Silent", silent(decision), width));
    lines.extend(labelled("To flip", [flip(decision.flip.as_ref())], width));

    lines
}

/// The columns of the arguments, shared by all actions so that their bars compare.
struct Chart<'a> {
    labels: HashMap<&'a str, String>,
    name: usize,
    /// `None` where there is no room beside the name, and a criterion goes below it.
    criterion: Option<usize>,
    /// The columns on each side of the axis.
    arm: usize,
    number: usize,
    /// The size of the largest argument, which fills an arm.
    scale: f64,
}

impl<'a> Chart<'a> {
    const INSET: usize = 4;
    const BONUS: &'static str = "(under way)";

    fn fit(decision: &'a Decision, width: usize) -> Self {
        let label = |voice: &'a sakshi_parliament::Voice| match voice.kind {
            VoiceKind::Belief => (voice.name.as_str(), format!("“{}”", voice.name)),
            _ => (voice.name.as_str(), voice.name.clone()),
        };
        let labels: HashMap<_, _> = decision.voices.iter().map(label).collect();
        let tallies = &decision.actions;
        let arguments = || tallies.iter().flat_map(|tally| &tally.arguments);
        let weights = || arguments().map(|it| it.weight).chain(tallies.iter().map(|it| it.bonus));
        let scale = weights().map(f64::abs).fold(0.0, f64::max);
        let scores = tallies.iter().map(|tally| tidy(tally.score, scale));
        let number = weights().chain(scores).map(|it| signed(it).len()).max().unwrap_or(0);

        let columns = |text: &str| crate::clean(text).width();
        let names = labels.values().map(|it| columns(it)).max().unwrap_or(0).max(Self::BONUS.len());
        let criteria = arguments().filter_map(|it| it.criterion.as_deref()).map(columns).max();
        let room = width - Self::INSET - number - 3;
        let arm = (room / 5).min(16);
        let text = room - 2 * arm;
        let (name, criterion) = match criteria {
            Some(criteria) if names + 2 + criteria <= text => (names, Some(criteria)),
            Some(_) if text >= 44 => {
                let name = names.min(text / 2);
                (name, Some(text - name - 2))
            }
            _ => (text.min(names.max(40)), None),
        };
        Self { labels, name, criterion, arm, number, scale }
    }

    /// The columns to the left of the numbers.
    fn span(&self) -> usize {
        Self::INSET + self.name + self.criterion.map_or(0, |it| it + 2) + 2 * self.arm + 3
    }

    fn action(&self, tally: &Tally, chosen: bool) -> Vec<String> {
        let (mark, note, style) = match (chosen, tally.vetoed_by.is_empty()) {
            (true, _) => ('▶', " (chosen)", GOOD.bold()),
            (false, true) => (' ', "", BOLD),
            (false, false) => ('✗', " (vetoed)", ALERT),
        };
        let name = clip(&tally.name, self.span() - 3 - note.len());
        let title = cell(&format!("{mark} {name}{note}"), self.span());
        let score = signed(tidy(tally.score, self.scale));
        let mut lines = vec![paint(style, format!("{title}{score:>0$}", self.number))];
        for argument in &tally.arguments {
            let label = self.labels.get(argument.voice.as_str()).unwrap_or(&argument.voice);
            lines.extend(self.row(label, argument.criterion.as_deref(), argument.weight));
        }
        if tally.bonus > 0.0 {
            lines.extend(self.row(Self::BONUS, None, tally.bonus));
        }
        if lines.len() == 1 {
            lines.push(format!("{:1$}{2}", "", Self::INSET, paint(DIM, "no voice speaks")));
        }
        lines
    }

    fn row(&self, label: &str, criterion: Option<&str>, weight: f64) -> Vec<String> {
        let inset = " ".repeat(Self::INSET);
        let name = cell(label, self.name);
        let beside = self.criterion.map_or_else(String::new, |columns| {
            format!("  {}", paint(DIM, cell(criterion.unwrap_or(""), columns)))
        });
        let (bar, number) = (self.bar(weight), signed(weight));
        let mut lines = vec![format!("{inset}{name}{beside} {bar} {number:>0$}", self.number)];
        if let (Some(criterion), None) = (criterion, self.criterion) {
            let below = clip(criterion, self.span() - Self::INSET - 2);
            lines.push(format!("{inset}  {}", paint(DIM, below)));
        }
        lines
    }

    /// Against to the left of the axis, in favour to the right, in half columns.
    fn bar(&self, weight: f64) -> String {
        let arm = self.arm;
        let halves = (weight.abs() / self.scale * (2 * arm) as f64).round() as usize;
        let halves = halves.clamp(1, 2 * arm);
        let (whole, half) = ("█".repeat(halves / 2), halves % 2);
        if weight < 0.0 {
            let bar = format!("{}{whole}", "▐".repeat(half));
            format!("{}│{:arm$}", paint(BAD, format!("{bar:>arm$}")), "")
        } else {
            let bar = format!("{whole}{}", "▌".repeat(half));
            format!("{:arm$}│{}", "", paint(GOOD, format!("{bar:<arm$}")))
        }
    }
}

/// Sentences beside one label, each starting a line of its own.
fn labelled(label: &str, sentences: impl IntoIterator<Item = String>, width: usize) -> Vec<String> {
    let lines = sentences.into_iter().flat_map(|it| crate::wrap(&it, width - LABEL));
    crate::beside(&paint(BOLD, cell(label, LABEL)), LABEL, lines)
}

fn outcome(decision: &Decision) -> String {
    let Some(chosen) = &decision.chosen else {
        return "Nothing: every action is vetoed.".to_owned();
    };
    match decision.runner_up.as_ref().zip(decision.margin) {
        Some((rival, 0.0)) => format!("“{chosen}”, tied with “{rival}” and listed first."),
        Some((rival, margin)) => format!("“{chosen}”, by {} over “{rival}”.", plain(margin)),
        None => format!("“{chosen}”, the only action open."),
    }
}

fn veto(tally: &Tally) -> Option<String> {
    let Tally { name, vetoed_by, .. } = tally;
    (!vetoed_by.is_empty()).then(|| format!("“{name}” is ruled out by {}.", vetoed_by.join(", ")))
}

fn dissent(dissent: &Dissent) -> String {
    let (voice, by) = (&dissent.voice, plain(dissent.by));
    match &dissent.prefers {
        Some(action) => format!("{voice}: prefers “{action}” by {by}."),
        None => format!("{voice}: objects by {by}, and likes nothing better."),
    }
}

/// Naming the voices that never speak also exposes a misspelt archetype.
fn silent(decision: &Decision) -> Option<String> {
    let arguments = decision.actions.iter().flat_map(|tally| &tally.arguments);
    let spoke: HashSet<_> = arguments.map(|argument| &argument.voice).collect();
    let silent = decision.voices.iter().filter(|voice| !spoke.contains(&voice.name));
    let names: Vec<_> = silent.map(|it| format!("{} ({})", it.name, it.archetype)).collect();
    (!names.is_empty()).then(|| format!("{}.", names.join(", ")))
}

fn flip(flip: Option<&Flip>) -> String {
    let Some(Flip { voice, from, to, chosen, .. }) = flip else {
        return "No change in one voice's strength alters the result.".to_owned();
    };
    let (verb, side) = if to > from { ("Raise", "above") } else { ("Lower", "below") };
    let change = match (plain(*from), plain(*to)) {
        (now, _) if *to == 0.0 => format!("from {now} to 0"),
        (now, then) if now == then || (to - from).abs() < 1e-9 => format!("a hair {side} {now}"),
        (now, then) => format!("from {now} to {side} {then}"),
    };
    let result = chosen
        .as_ref()
        .map_or("every action is vetoed".to_owned(), |action| format!("“{action}” wins"));
    format!("{verb} the strength of {voice} {change}, and {result}.")
}

/// Arguments that cancel leave rounding dust, which is not worth showing.
fn tidy(score: f64, scale: f64) -> f64 {
    if score.abs() <= scale * 1e-12 { 0.0 } else { score }
}

fn signed(number: f64) -> String {
    match number {
        0.0 => plain(0.0),
        ..0.0 => format!("-{}", plain(-number)),
        _ => format!("+{}", plain(number)),
    }
}

fn plain(size: f64) -> String {
    match size {
        0.0 | 0.005..10_000.0 => format!("{size:.2}"),
        _ => format!("{size:.1e}"),
    }
}

#[cfg(test)]
mod tests {
    use sakshi_parliament::{Action, Debate, Voice};

    use super::*;

    #[test]
    fn every_line_keeps_to_the_width() {
        let long = "长 and winding ".repeat(12);
        let decision = Debate::new()
            .with_goal(&long)
            .with_voice(Voice::belief(&long, "a", -1.0, 1e200).with_criterion(&long).with_veto(1.0))
            .with_voice(Voice::new("Faint", "b", 1.0, 1e-200))
            .with_action(Action::new(&long).with_affinity("a", 1.0))
            .with_action(Action::new("x".repeat(200)).with_affinity("b", 1.0))
            .with_commitment(&long, 0.5)
            .decide()
            .unwrap();
        for width in NARROWEST..=120 {
            for line in draw(&decision, width) {
                let line = anstream::adapter::strip_str(&line).to_string();
                assert!(line.width() <= width, "{width}: {line}");
            }
        }
    }
}
