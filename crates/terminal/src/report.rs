//! The report in words and tables, for a terminal and for a page.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use sakshi_app::report::{
    EpisodeCounts, Estimate, FEWEST_EPISODES, HORIZON, Interruptions, Recovery, RecoveryCounts,
    Summary, Topic,
};
use sakshi_report::{Cell, Chart, Figure, Page, Range, Section, Table};

use crate::{BOLD, DIM, ago, counted, local_time, paint, table_lines, wrap};

/// How many rows of a list a terminal and a page show.
const MOST_IN_TERMINAL: usize = 5;
const MOST_ON_PAGE: usize = 200;

enum Part {
    Text(String),
    Note(String),
    Table(Table),
    /// Only a page has it.
    Figure(Figure),
}

type Chapter = (&'static str, Vec<Part>);

/// For a terminal. `show_path` names the project for people.
pub fn lines(summary: &Summary, show_path: fn(&Path) -> String) -> Vec<String> {
    let width = crate::width();
    let mut lines = wrap(&opening(summary, show_path), width);
    for (title, parts) in chapters(summary, MOST_IN_TERMINAL) {
        lines.extend([String::new(), paint(BOLD, title)]);
        for part in parts {
            let indented =
                |text: &str| wrap(text, width - 2).into_iter().map(|it| format!("  {it}"));
            match part {
                Part::Text(text) => lines.extend(indented(&text)),
                Part::Note(text) => lines.extend(indented(&text).map(|line| paint(DIM, line))),
                Part::Table(table) => lines.extend(table_lines(&table, usize::MAX)),
                Part::Figure(_) => {}
            }
        }
    }
    lines
}

/// The same as a page, with a chart and longer lists.
pub fn page(summary: &Summary, show_path: fn(&Path) -> String) -> Page {
    let mut first = Section::new("What sakshi did");
    first.answer(&opening(summary, show_path));
    let section = |(title, parts): Chapter| {
        let mut section = Section::new(title);
        for part in parts {
            match part {
                Part::Text(text) => section.text(&text),
                Part::Note(text) => section.note(&text),
                Part::Table(table) => section.table(&table),
                Part::Figure(figure) => section.figure(&figure),
            }
        }
        section
    };
    Page {
        opening: first,
        sections: chapters(summary, MOST_ON_PAGE).into_iter().map(section).collect(),
    }
}

fn opening(summary: &Summary, show_path: fn(&Path) -> String) -> String {
    let place = summary.project.as_ref().map(|name| format!(" in {}", show_path(name.as_ref())));
    let (place, since) = (place.unwrap_or_default(), local_time(summary.since));
    let agents = summary.runs + summary.subagents;
    let account = match summary.last_active {
        None => format!(
            "No runs{place} yet. `sakshi install` puts sakshi into your agents, and `sakshi review` looks at their past runs."
        ),
        Some(last) if agents == 0 => format!(
            "No runs{place} since {since}. The last was active {}; --days N looks further back.",
            ago(last)
        ),
        Some(_) => format!(
            "Since {since} sakshi watched {} of {}{}{place}, and sent {}.{}",
            counted(summary.steps, "step"),
            counted(summary.runs, "run"),
            match summary.subagents {
                0 => String::new(),
                count => format!(" and {}", counted(count, "subagent")),
            },
            counted(summary.messages.len() as u64, "message"),
            match agents - summary.left_alone {
                _ if agents == 1 => String::new(),
                0 => " It advised none of them.".to_owned(),
                advised => format!(" It advised {advised} of them."),
            },
        ),
    };
    let shortened = " Earlier events have been deleted (`store.event_days`).";
    account + if summary.is_shortened { shortened } else { "" }
}

fn chapters(summary: &Summary, most: usize) -> Vec<Chapter> {
    let has_runs = summary.runs + summary.subagents > 0;
    let chapters = [
        ("What it said", said(summary)),
        ("What followed", followed(summary)),
        ("Advice that no recovery followed", unrecovered(summary, most)),
        ("Lessons used", lessons(summary, most)),
        ("Interruptions", interruptions(&summary.interruptions, has_runs)),
        ("Waste avoided (an estimate)", estimate(&summary.estimate)),
    ];
    chapters.into_iter().filter(|(_, parts)| !parts.is_empty()).collect()
}

fn count(count: u64) -> Cell {
    Cell::shown_as(count as f64, count.to_string())
}

fn recoveries(all: RecoveryCounts) -> [Cell; 3] {
    let cell = |part| if all.total() == 0 { Cell::shown_as(f64::NAN, "-") } else { count(part) };
    [all.recovered, all.not_recovered, all.unknown].map(cell)
}

fn said(summary: &Summary) -> Vec<Part> {
    let columns = ["kind", "to agents", "held back", "notices", "recovered", "did not", "unknown"];
    let mut table = Table::new("Messages by kind", &columns);
    let mut kinds = Vec::from_iter(&summary.kinds);
    kinds.sort_by_key(|(topic, _)| match topic {
        Topic::Finding(kind) => sakshi_detectors::rank(*kind),
        _ => None,
    });
    kinds.sort_by_key(|(_, said)| Reverse((said.recoveries.total(), said.messages, said.notices)));
    for (kind, said) in &kinds {
        let counts = [said.messages, said.held_back, said.notices].map(count);
        let kind = match kind {
            Topic::Answer => "(your answers)".to_owned(),
            Topic::Briefing => "(briefings)".to_owned(),
            kind => kind.to_string(),
        };
        table.push([kind.into()].into_iter().chain(counts).chain(recoveries(said.recoveries)));
    }
    if kinds.is_empty() { Vec::new() } else { vec![Part::Table(table)] }
}

fn followed(summary: &Summary) -> Vec<Part> {
    let mut follow_ups = BTreeMap::new();
    for follow_up in summary.messages.iter().filter_map(|message| message.follow_up) {
        *follow_ups.entry(follow_up).or_insert(0_u64) += 1;
    }
    let (mut parts, mut bars) = (Vec::new(), Vec::new());
    let recoveries = [
        (Recovery::Recovered, "Recovery"),
        (Recovery::NotRecovered, "No recovery"),
        (Recovery::Unknown, "Unknown"),
    ];
    for (group, (recovery, name)) in recoveries.into_iter().enumerate() {
        let own = || follow_ups.iter().filter(|(follow_up, _)| follow_up.recovery() == recovery);
        let listed = own().map(|(follow_up, count)| format!("{} ({count})", follow_up.words()));
        let listed = Vec::from_iter(listed).join(", ");
        if let total @ 1.. = own().map(|(_, count)| count).sum::<u64>() {
            parts.push(Part::Text(format!(
                "{name}, after {}: {listed}.",
                counted(total, "message")
            )));
        }
        bars.extend(own().map(|(follow_up, count)| Range {
            label: format!("{name}: {}", follow_up.words()),
            value: *count as f64,
            ends: None,
            remark: String::new(),
            group,
        }));
    }
    if !parts.is_empty() {
        let chart = Chart::ranges("What followed", "messages", 0.0, &bars);
        let figure = Figure::new("After advice", "Each message counts once.", vec![chart]);
        parts.push(Part::Figure(figure));
        parts.push(Part::Note(format!(
            "This is what came next, within {HORIZON} steps and the same turn. It does not show that \
            the advice was the cause: agents also recover unaided."
        )));
    }
    parts
}

fn unrecovered(summary: &Summary, most: usize) -> Vec<Part> {
    let all = summary.messages.iter().filter(|it| it.recovery == Some(Recovery::NotRecovered));
    let mut table = Table::new("The latest first", &["id", "when", "kind", "then", "call"]);
    for message in all.clone().take(most) {
        let then = message.follow_up.map_or("", |follow_up| follow_up.words());
        let call = message.call.as_deref().unwrap_or("(a stop)");
        let (when, kind) = (local_time(message.at), message.kind.to_string());
        table.push([count(message.id), when.into(), kind.into(), then.into(), call.into()]);
    }
    listing(table, all.count(), "`sakshi why ID` shows the debate behind one.")
}

fn lessons(summary: &Summary, most: usize) -> Vec<Part> {
    let columns = ["briefed", "voted", "recalled", "recovered", "did not", "unknown", "lesson"];
    let mut table = Table::new("The most recalled first", &columns);
    for lesson in summary.lessons.iter().take(most) {
        let counts = [lesson.briefed, lesson.voted, lesson.recalled].map(count);
        let text =
            lesson.text.clone().unwrap_or_else(|| format!("({}, since forgotten)", lesson.id));
        table.push(counts.into_iter().chain(recoveries(lesson.recoveries)).chain([text.into()]));
    }
    let note =
        "Only what follows a recall at a failure or a call can be judged; a briefing's use cannot.";
    listing(table, summary.lessons.len(), note)
}

fn listing(table: Table, total: usize, note: &str) -> Vec<Part> {
    let note = match total - table.rows().len() {
        0 => note.to_owned(),
        more => format!("And {more} more, which --json lists. {note}"),
    };
    if total == 0 { Vec::new() } else { vec![Part::Table(table), Part::Note(note)] }
}

fn interruptions(asks: &Interruptions, has_runs: bool) -> Vec<Part> {
    let Interruptions { spent, deferred, answered, withdrawn, handled, waiting } = *asks;
    if *asks == Interruptions::default() {
        return Vec::from_iter(has_runs.then(|| Part::Text("None.".to_owned())));
    }
    let mut text =
        format!("Questions: {spent} interrupted you, {deferred} deferred, {answered} answered");
    let rarer = [
        (withdrawn, "settled without an answer"),
        (handled, "left to the asker"),
        (waiting, "still in `sakshi inbox`"),
    ];
    text.extend(
        rarer.iter().filter(|(count, _)| *count > 0).map(|(count, how)| format!(", {count} {how}")),
    );
    vec![Part::Text(text + ".")]
}

fn estimate(estimate: &Estimate) -> Vec<Part> {
    let Estimate { reference, advised, watched, .. } = estimate;
    if advised.episodes == 0 {
        return Vec::new();
    }
    let Some(avoided) = estimate.repeats_avoided else {
        return vec![Part::Text(format!(
            "No estimate. What did not happen cannot be seen, so it takes a reference: {reference} \
            (`mode = \"watch\"`). It needs {FEWEST_EPISODES} episodes of loop or churn there and {FEWEST_EPISODES} with \
            advice, and has {} and {}.",
            watched.episodes, advised.episodes
        ))];
    };
    let rate = |side: &EpisodeCounts| side.repeats as f64 / side.episodes as f64;
    let interval = estimate.interval.map_or_else(
        || "no interval, since all episodes went alike".to_owned(),
        |[low, high]| format!("95% interval {low:.1} to {high:.1}"),
    );
    let text = format!(
        "An estimated {avoided:.1} repeats of a failing call avoided ({interval}). After advice on a loop or \
        churn the same failure came {:.1} more times on average, in {} episodes. In the reference, \
        {reference}, it came {:.1} more times, in {}.",
        rate(advised),
        advised.episodes,
        rate(watched),
        watched.episodes
    );
    let note = "The watched runs were not picked at random, so other differences between them and \
        the advised runs are in this figure too.";
    vec![Part::Text(text), Part::Note(note.to_owned())]
}
