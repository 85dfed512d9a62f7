//! Asks as lines for a terminal.

use sakshi_asks::{AskState, StoredAsk};
use sakshi_model::question::{QuestionKind, Settlement};

use super::words;
use crate::terminal::{self, ALERT, BOLD, DIM, GOOD, ago, clean, clip, paint, wrap, wrap_painted};

/// The columns for an id or a label.
const MARGIN: usize = 9;
const CONTEXT_LINES: usize = 3;
const HOW: &str = "Answer with `sakshi answer ID OPTION`: a number, a label or your own words.";
const STAR: &str = "★ marks the option that the asker recommends, or else the first.";

/// What stands below questions that wait.
fn legend(id: &str, width: usize) -> Vec<String> {
    [wrap_painted(DIM, STAR, width), wrap(&HOW.replace("ID", id), width)].concat()
}

pub(super) fn list(asks: &[StoredAsk], width: usize) -> Vec<String> {
    let (room, mut lines) = (width - MARGIN, Vec::new());
    for ask in asks {
        let mut context = paragraphs(&ask.context, room);
        // A person must see all of a rule that they agree to.
        if context.len() > CONTEXT_LINES && !(ask.rule.is_some() && ask.state.is_waiting()) {
            context.truncate(CONTEXT_LINES - 1);
            context.push(format!("… `sakshi inbox {}` shows the rest.", ask.id));
        }
        let options = if ask.state.is_waiting() { options(ask, room) } else { Vec::new() };
        let body = [question(ask, room), context, options, wrap_painted(DIM, &footer(ask), room)];
        lines.extend(beside(&paint(BOLD, &ask.id), body.concat()));
        lines.push(String::new());
    }
    let waits = asks.iter().any(|ask| ask.state.is_waiting());
    lines.extend(if waits {
        legend("ID", width)
    } else {
        wrap("No question waits for you.", width)
    });
    lines
}

pub(super) fn digest(asks: &[StoredAsk], width: usize) -> Vec<String> {
    let room = width - MARGIN;
    let brief = |ask: &StoredAsk| {
        let star = ask.options.get(ask.recommended).map_or("", String::as_str);
        let place = words::origin(ask);
        let detail = format!("★ {} {star} · {place} · {}", ask.recommended + 1, ago(ask.asked));
        let question = clip(&words::one_line(&ask.question), room);
        beside(&paint(BOLD, &ask.id), vec![question, paint(DIM, clip(&detail, room))])
    };
    let closing =
        if asks.is_empty() { wrap("Nothing is deferred.", width) } else { legend("ID", width) };
    asks.iter().flat_map(brief).chain(closing).collect()
}

pub(super) fn page(ask: &StoredAsk, width: usize) -> Vec<String> {
    let room = width - MARGIN;
    let mut lines = beside(&paint(BOLD, &ask.id), question(ask, room));
    let mut add =
        |label: &str, texts| lines.extend(beside(&paint(DIM, format!("{label:7}")), texts));
    let each = |texts: Vec<String>| texts.iter().flat_map(|text| wrap(text, room)).collect();
    add("Context", paragraphs(&ask.context, room));
    add("Options", options(ask, room));
    add("State", wrap(&state(ask), room));
    add("Where", wrap(&words::origin(ask), room));
    let (stakes, worth) = (ask.stakes.get(), ask.ask_confidence.get());
    let scores = format!("stakes {stakes:.2}, ask confidence {worth:.2}");
    let scored = format!(", source `{}`; {scores}", ask.source);
    let scored = if ask.rule.is_some() { "" } else { &scored };
    add("Asked", wrap(&format!("{}{scored}", ago(ask.asked)), room));
    let runs = ask.askers.iter().map(|asker| {
        let agent = asker.agent.as_ref().map(|it| format!(", subagent {it}")).unwrap_or_default();
        format!("{}{agent}{}", asker.run, if asker.told { " (has the answer)" } else { "" })
    });
    add("Runs", each(runs.chain(ask.team.as_ref().and_then(|team| team.run.clone())).collect()));
    let rulings = ask.log.iter().map(|it| format!("{}: {}", ago(it.at), words::reason(it)));
    add("Budget", each(rulings.collect()));
    if let Some(decision) = &ask.debate {
        lines.push(String::new());
        lines.extend(terminal::debate::draw(decision, width));
    }
    if ask.state.is_waiting() {
        lines.push(String::new());
        lines.extend(legend(&ask.id, width));
    }
    lines
}

/// `label` takes 7 columns.
fn beside(label: &str, texts: Vec<String>) -> Vec<String> {
    terminal::beside(&format!("{label}  "), MARGIN, texts)
}

fn paragraphs(text: &str, room: usize) -> Vec<String> {
    text.lines().flat_map(|line| wrap(line, room)).collect()
}

/// A question may name its command in short, and a person must see all that they allow.
fn question(ask: &StoredAsk, room: usize) -> Vec<String> {
    let unshown = ask.command.iter().filter(|command| !ask.question.contains(*command));
    let command = unshown.flat_map(|it| wrap(&format!("$ {}", words::one_line(it)), room));
    let question = match ask.command {
        Some(_) => words::one_line(&ask.question),
        None => clean(&ask.question),
    };
    wrap_painted(BOLD, &question, room).into_iter().chain(command).collect()
}

fn options(ask: &StoredAsk, room: usize) -> Vec<String> {
    let chosen = ask.answer.as_ref().and_then(|answer| answer.option);
    let option = |(place, label): (usize, &String)| {
        let mark = match place {
            _ if chosen == Some(place) => paint(GOOD, "✓"),
            _ if place == ask.recommended => paint(ALERT, "★"),
            _ => " ".to_owned(),
        };
        terminal::beside(&format!("{mark} {} ", place + 1), 4, wrap(label, room - 4))
    };
    // Always and never are grants, and no grant passes between machines.
    let is_for_once = ask.teammate().is_some() && ask.matter == QuestionKind::Permission;
    let offered = ask.options.iter().take(if is_for_once { 2 } else { usize::MAX });
    offered.enumerate().flat_map(option).collect()
}

fn footer(ask: &StoredAsk) -> String {
    format!("{} · {} · {}", words::origin(ask), ago(ask.asked), state(ask))
}

fn state(ask: &StoredAsk) -> String {
    match (ask.state, &ask.answer, ask.settlement) {
        (_, Some(answer), ..) => {
            let kept = answer.grant.as_ref().map(|id| format!(" (kept as {id})"));
            let by = answer.by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            format!("answered {}{by}: {}{}", ago(answer.at), answer.text, kept.unwrap_or_default())
        }
        (_, _, Some(Settlement::GoAhead)) => "withdrawn: you told the agent to go ahead".into(),
        (_, _, Some(Settlement::Declined)) => "withdrawn: you told the agent not to".into(),
        (_, _, Some(Settlement::Recovered)) => "withdrawn: the trouble has gone".into(),
        (_, _, Some(_)) => "withdrawn: you spoke to the agent".into(),
        (AskState::Deferred, ..) => format!("deferred: {}", words::deferral(ask)),
        (AskState::Withdrawn, ..) => "withdrawn: its asker needs no answer".into(),
        (AskState::Handled, ..) => "left to the asker, who was sure enough".into(),
        _ => "open".into(),
    }
}
