//! The outcomes for people: a table, the questions that got through, and what is left to spend.

use std::collections::BTreeMap;

use anstyle::Style;
use sakshi_budget::reference::Batch;
use sakshi_budget::{Cause, Reason, Record, Scope, Status, Unit};
use unicode_width::UnicodeWidthStr;

use super::{Kind, Row};
use crate::terminal::{self, ALERT, BAD, BOLD, DIM, GOOD, cell, paint, wrap_painted};

const STATUS_WIDTH: usize = 13;
/// With less room than this, the reason goes under its row.
const LEAST_FOR_REASON: usize = 20;

pub(super) fn draw(
    rows: &[Row],
    spent: &BTreeMap<String, u64>,
    batch: &Batch,
    width: usize,
) -> Vec<String> {
    if rows.is_empty() {
        return vec!["The batch holds no work.".to_owned()];
    }
    let asked = rows.iter().map(|row| &row.record).filter(|it| it.status == Status::Escalated);
    let mut sections = vec![outcomes(rows, width)];
    sections.extend(asked.map(|record| question(record, width)));
    sections.push(scopes(spent, batch, width));
    sections.join(&String::new())
}

fn outcomes(rows: &[Row], width: usize) -> Vec<String> {
    let name = |row: &Row| {
        let mark = if row.kind == Kind::Stream { "/" } else { "" };
        format!("{}{}{mark}", "  ".repeat(row.depth.min(8)), row.record.id)
    };
    let effort = |row: &Row| row.record.effort.clone().unwrap_or_default();
    let model = |row: &Row| row.record.model.clone().unwrap_or_default();
    let names = widest("item", rows.iter().map(name), width / 4);
    let efforts = widest("effort", rows.iter().map(effort), width / 10);
    let models = widest("model", rows.iter().map(model), width / 6);
    let used = names + STATUS_WIDTH + efforts + models + 8;
    let is_beside = width >= used + LEAST_FOR_REASON;
    let indent = if is_beside { used } else { 4 };
    let start = |name: &str, (style, status): (Style, &str), effort: &str, model: &str| {
        let status = paint(style, cell(status, STATUS_WIDTH));
        [cell(name, names), status, cell(effort, efforts), cell(model, models)].join("  ") + "  "
    };

    let heading = start("item", (Style::new(), "status"), "effort", "model");
    let mut lines = vec![paint(DIM, (heading + if is_beside { "why" } else { "" }).trim_end())];
    for row in rows {
        let mut why = terminal::wrap(&why(row), width - indent).into_iter();
        let beside = if is_beside { why.next().unwrap_or_default() } else { String::new() };
        lines
            .push(start(&name(row), label(row.record.status), &effort(row), &model(row)) + &beside);
        lines.extend(why.map(|line| " ".repeat(indent) + &line));
    }
    lines
}

fn widest(heading: &str, cells: impl Iterator<Item = String>, most: usize) -> usize {
    let widths = cells.map(|text| terminal::clean(&text).width().min(most));
    widths.fold(heading.width(), usize::max)
}

fn label(status: Status) -> (Style, &'static str) {
    match status {
        Status::Discarded => (DIM, "discarded"),
        Status::Converged => (GOOD, "converged"),
        Status::ModelHandled => (GOOD, "model handled"),
        Status::InvalidAsk => (BAD, "invalid ask"),
        Status::ResolvedOob => (GOOD, "resolved"),
        Status::Escalated => (ALERT, "escalated"),
        Status::Denied => (BOLD, "denied"),
    }
}

fn why(row: &Row) -> String {
    let record = &row.record;
    let mut why = match record.status {
        Status::Discarded => "flagged in its meta".to_owned(),
        Status::Converged => "its last change was cosmetic".to_owned(),
        Status::ModelHandled => "the model is sure enough".to_owned(),
        Status::InvalidAsk => "its payload is blank".to_owned(),
        Status::ResolvedOob => "settled elsewhere".to_owned(),
        Status::Escalated | Status::Denied => admission(record),
    };
    match record.cause {
        Some(Cause::AlwaysAsk) => why += "; a person must decide",
        Some(Cause::OutOfRounds) => why += "; out of rounds",
        _ => {}
    }
    if row.passed_over > 0 {
        why += &format!("; {} inside not evaluated", row.passed_over);
    }
    why
}

fn admission(record: &Record) -> String {
    let [worth, bar] =
        [record.ask_confidence, record.required_confidence].map(|it| it.map_or(0.0, Unit::get));
    match record.reason {
        Some(Reason::Excluded) => "its source is excluded".to_owned(),
        Some(Reason::HardCap) => "the hard cap is reached".to_owned(),
        Some(Reason::Quiet) => "it is a quiet time".to_owned(),
        Some(Reason::HighStakes) => format!("stakes of {} bypass the bar", record.stakes),
        Some(Reason::ClearedBar) => format!("{worth:.2} clears the bar of {bar:.2}"),
        _ => {
            let differ = |places: &usize| format!("{worth:.places$}") != format!("{bar:.places$}");
            let places = (2..10).find(differ).unwrap_or(10);
            format!("{worth:.places$} is below the bar of {bar:.places$}")
        }
    }
}

fn question(record: &Record, width: usize) -> Vec<String> {
    let text = format!("{}: {}", record.id, record.question.as_deref().unwrap_or_default());
    let mut lines: Vec<_> = wrap_painted(BOLD, &text, width);
    for (index, option) in record.options.iter().flatten().enumerate() {
        let star = if record.recommended == Some(index) { '★' } else { ' ' };
        let label = format!("  {star} {}. ", index + 1);
        lines.extend(terminal::beside(&label, 7, terminal::wrap(option, width - 7)));
    }
    lines
}

fn scopes(spent: &BTreeMap<String, u64>, batch: &Batch, width: usize) -> Vec<String> {
    let mut keys: Vec<_> = spent.keys().map(String::as_str).collect();
    keys.extend(batch.occasion.scope.chain());
    keys.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    keys.dedup();
    let names = widest("scope", keys.iter().map(|key| (*key).to_owned()), width - 26);
    let line = |key: &&str| {
        let gauge = batch.policy.gauge(&Scope::new(*key), |key| spent.get(key).map_or(0, |it| *it));
        let (name, bar) = (cell(key, names), gauge.bar);
        format!("{name}  {:>5}  {:>7}  {bar:>8.2}", gauge.spent, gauge.effective)
    };
    let heading = paint(DIM, format!("{}  spent  ceiling  next bar", cell("scope", names)));
    [heading].into_iter().chain(keys.iter().map(line)).collect()
}
