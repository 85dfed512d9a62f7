//! A state in plain words, with the classical names as detail.

use sakshi_appraisal::{
    Appraisal, Contact, Feeling, Mind, Outcome, Recalled, Rule, Tuning, Turning,
};

use super::state::{Happened, State};
use crate::terminal::{self, BOLD, DIM, cell, clip, paint};

const INSET: &str = "  ";
const GROUP: usize = 9;
const NAME: usize = 16;

pub(super) fn heading(name: Option<&str>, width: usize) -> String {
    paint(BOLD, clip(&format!("== {}", name.unwrap_or("a fresh mind")), width))
}

pub(super) fn state(tuning: &Tuning, state: &State<'_>, width: usize) -> Vec<String> {
    let (title, sentences) = account(&state.happened);
    let title = format!("{}. {}  {title}", state.number, clock(state.elapsed_ms));
    let mut lines = vec![paint(BOLD, clip(&title, width))];
    let wrapped = sentences.iter().flat_map(|it| terminal::wrap(it, width - INSET.len()));
    lines.extend(wrapped.map(|line| format!("{INSET}{line}")));
    if !matches!(state.happened, Happened::Recalled(..) | Happened::Forgot { .. }) {
        lines.extend(levels(tuning, &state.mind, width));
    }
    lines
}

/// A title for what happened, and sentences about it.
fn account(happened: &Happened<'_>) -> (String, Vec<String>) {
    match happened {
        Happened::Met(contact, appraisal) => {
            let Contact { gate, outcome, situation, .. } = contact;
            let title = format!("{outcome} {}: {situation}", gate.plain());
            (title, vec![landing(contact, appraisal)])
        }
        Happened::Stirred(factor, weight) => {
            (format!("stir {} by {weight:.2}", factor.plain()), Vec::new())
        }
        Happened::Shifted(grasping, delta) => {
            (format!("shift {} by {delta:+.2}", grasping.plain()), Vec::new())
        }
        Happened::Turned(turning) => (format!("turn {}", turning.target.plain()), turned(turning)),
        Happened::Recalled(situation, seeds) => {
            let title = format!("recall: {}", situation.unwrap_or("the strongest seeds"));
            let nothing = seeds.is_empty().then(|| "No seed comes to mind.".to_owned());
            (title, seeds.iter().map(recalled).chain(nothing).collect())
        }
        Happened::Forgot { situation, existed } => {
            let result = if *existed { "Its seed is gone." } else { "It had no seed." };
            (format!("forget: {situation}"), vec![result.to_owned()])
        }
    }
}

fn landing(contact: &Contact, appraisal: &Appraisal) -> String {
    let Appraisal { expectation, surprise, felt_share, impulse, seed, .. } = appraisal;
    let good = contact.outcome == Outcome::Favorable;
    let verdict = if contact.outcome == Outcome::Neutral {
        "Neither good nor bad"
    } else if seed.count == 1 {
        "Never met before"
    } else if impulse.fired(Rule::ExpectedFailure) || impulse.fired(Rule::ExpectedSuccess) {
        "As expected"
    } else if expectation.lean == 0.0 {
        "Nothing was expected"
    } else if (expectation.lean > 0.0) == good {
        "Partly expected"
    } else {
        "Against expectation"
    };
    format!("{verdict}: surprise {surprise:.2}, so it lands at {:.0}%.", felt_share * 100.0)
}

fn turned(turning: &Turning) -> Vec<String> {
    let Turning { before, after, antidote, wisdom, commitment, .. } = turning;
    let (sanskrit, chinese) = (wisdom.sanskrit(), wisdom.chinese());
    vec![
        format!(
            "From {before:.2} to {after:.2}, raising {}, through {} ({sanskrit} {chinese}).",
            antidote.plain(),
            wisdom.plain()
        ),
        format!("Commitment: {commitment}"),
    ]
}

fn recalled(recalled: &Recalled<'_>) -> String {
    let Recalled { situation, score, seed, .. } = recalled;
    let times = if seed.count == 1 { "once".to_owned() } else { format!("{} times", seed.count) };
    let lesson = seed.lesson.as_ref().map_or_else(String::new, |it| format!(" Lesson: {it}"));
    format!("{score:.2} {situation}: met {times}, valence {:+.2}.{lesson}", seed.valence)
}

/// One level of a mind, as a row.
struct Level {
    name: &'static str,
    level: f64,
    classical: [&'static str; 2],
    remark: Option<String>,
}

fn levels(tuning: &Tuning, mind: &Mind, width: usize) -> Vec<String> {
    let report = &tuning.report;
    let tone = Some(mind.tone()).filter(|it| it.feeling != Feeling::Upeksa).map(|tone| Level {
        name: tone.feeling.plain(),
        level: tone.arousal,
        classical: [tone.feeling.sanskrit(), tone.feeling.chinese()],
        remark: Some(format!("valence {:+.2}", tone.valence)),
    });
    let factors = mind.factors().leading(report.factors).into_iter().map(|(factor, level)| Level {
        name: factor.plain(),
        level,
        classical: [factor.sanskrit(), factor.chinese()],
        remark: factor.antidote().map(|antidote| format!("antidote: {}", antidote.plain())),
    });
    let shown = mind.grasping().iter().filter(|(_, level)| *level >= report.grasping_shown);
    let grasping = shown.map(|(grasping, level)| Level {
        name: grasping.plain(),
        level,
        classical: [grasping.sanskrit(), grasping.chinese()],
        remark: (level >= report.grasping_warning).then(|| format!("tight: {}", grasping.remedy())),
    });
    let groups = [
        group("tone", tone.into_iter(), width),
        group("factors", factors, width),
        group("grasping", grasping, width),
    ];
    groups.concat()
}

/// A narrow terminal loses the detail first, then some of the bar.
fn group(title: &str, levels: impl Iterator<Item = Level>, width: usize) -> Vec<String> {
    let fixed = INSET.len() + GROUP + NAME + " 0.00".len();
    let bar = (width - fixed).min(10);
    let room = (width - fixed - bar).saturating_sub(2);
    let row = |(index, Level { name, level, classical, remark })| {
        let title = if index == 0 { title } else { "" };
        let filled = ((level * bar as f64).round() as usize).min(bar);
        let gauge = "█".repeat(filled) + &"·".repeat(bar - filled);
        let classical = classical.join(" ");
        let detail = match remark {
            Some(remark) if room >= 30 => format!("{} {remark}", cell(&classical, 20)),
            _ => classical,
        };
        let row = format!("{INSET}{title:GROUP$}{name:NAME$}{gauge} {level:.2}");
        if room < 10 { row } else { format!("{row}  {}", paint(DIM, clip(&detail, room))) }
    };
    levels.enumerate().map(row).collect()
}

/// Time since the mind's first step.
fn clock(elapsed_ms: i64) -> String {
    let sign = if elapsed_ms < 0 { "-" } else { "" };
    let seconds = elapsed_ms.unsigned_abs() / 1000;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{sign}{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{sign}{hours}:{minutes:02}:{seconds:02}"),
    }
}
