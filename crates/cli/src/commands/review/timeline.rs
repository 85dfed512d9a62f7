//! One run, step by step.

use anstyle::Style;
use jiff::tz::TimeZone;
use sakshi_supervisor::event::Tool;
use sakshi_supervisor::{Action, Outcome, Receipt, Status};
use unicode_width::UnicodeWidthStr;

use super::account::{Account, Remark, Row, StepRow};
use super::ranking::tally;
use crate::terminal::{ALERT, BAD, BOLD, DIM, GOOD, clean, clip, counted, paint, wrap};
use crate::{reasons, receipts};

/// A timeline of more rows than this is folded around what matters.
const UNFOLDED: usize = 60;
/// The rows kept before a remark.
const CONTEXT: usize = 4;
/// The columns before a row's text.
const GUTTER: usize = 15;

pub(super) struct View {
    pub(super) width: usize,
    pub(super) all: bool,
    pub(super) why: bool,
}

impl View {
    pub(super) fn draw(&self, account: &Account) -> Vec<String> {
        let mut lines =
            vec![paint(BOLD, clean(&account.file)), paint(DIM, facts(account)), String::new()];
        let shown = self.shown(&account.rows);
        let rows: Vec<_> = account.rows.iter().zip(shown).collect();
        for stretch in rows.chunk_by(|(_, a), (_, b)| a == b) {
            match stretch {
                [(_, false), _, ..] => lines.push(fold(stretch.iter().map(|(row, _)| *row))),
                _ => stretch.iter().for_each(|(row, _)| self.row(row, account, &mut lines)),
            }
        }
        let last = steps(account.rows.iter()).last().map_or(0, |row| row.step.number);
        if last < account.steps {
            let rest = counted(account.steps - last, "more step");
            lines.push(paint(DIM, format!("    ⋮  {rest} not drawn; --json lists their findings")));
        }
        if lines.last().is_some_and(|line| !line.is_empty()) {
            lines.push(String::new());
        }
        if let Some(receipt) = account.receipt.as_ref().filter(|it| **it != Receipt::default()) {
            lines.extend(receipts::text(receipt, self.width));
            lines.push(String::new());
        }
        lines.extend(
            wrap(&conclusion(account), self.width).into_iter().map(|line| paint(BOLD, line)),
        );
        if !self.why && account.messages > 0 {
            lines.push(paint(DIM, "Add --why to see each debate in full."));
        }
        lines
    }

    fn shown(&self, rows: &[Row]) -> Vec<bool> {
        let speaks = |row: &Row| matches!(row, Row::Step(row) if row.remarks.iter().any(|remark| remark.message.is_some()));
        let shown = |(place, row): (usize, &Row)| {
            self.all
                || rows.len() <= UNFOLDED
                || !matches!(row, Row::Step(_))
                || place + CONTEXT >= rows.len()
                || rows[place.saturating_sub(1)..].iter().take(CONTEXT + 2).any(speaks)
        };
        rows.iter().enumerate().map(shown).collect()
    }

    fn row(&self, row: &Row, account: &Account, lines: &mut Vec<String>) {
        let spoken = |who: &str, text: &str| {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            format!(
                "{:8}{} {}",
                "",
                paint(BOLD, format!("{who:<6}")),
                clip(&text, self.width - GUTTER)
            )
        };
        match row {
            Row::Prompt(text) => {
                lines.push(spoken(if account.agent.is_some() { "task" } else { "user" }, text))
            }
            Row::Stop(text, remark) => {
                lines.push(spoken("agent", text));
                remark.iter().for_each(|remark| self.remark(remark, false, lines));
            }
            Row::Compact => lines.push(paint(DIM, format!("{:GUTTER$}(context compacted)", ""))),
            Row::Step(row) => {
                lines.push(self.step(row));
                let spoken = row.remarks.iter().filter(|remark| remark.message.is_some());
                let silent = row.remarks.last().filter(|_| spoken.clone().next().is_none());
                for remark in spoken.chain(silent) {
                    self.remark(remark, account.stuck_at == Some(row.step.number), lines);
                }
            }
        }
    }

    fn step(&self, StepRow { step, by_subagent, outcome, .. }: &StepRow) -> String {
        let (style, mark, note) = match (step.status, outcome) {
            (Some(Status::Failed), _) => (BAD, "✗", step.error.as_deref().unwrap_or("failed")),
            (Some(Status::Running), _) => (DIM, "…", "still running"),
            (Some(Status::NotRun), _) => (DIM, "-", "not run"),
            (None, _) => (DIM, "?", "no result on record"),
            (_, Some(Outcome::Pass)) => (GOOD, "✓", "passed"),
            (_, Some(_)) => (DIM, "?", "no result shown"),
            (Some(Status::Empty), _) => (DIM, " ", "nothing found"),
            _ => (Style::new(), " ", ""),
        };
        let tool = match step.tool {
            Tool::Shell => "run",
            Tool::Read => "read",
            Tool::Edit => "edit",
            Tool::Search => "search",
            Tool::Other => "tool",
        };
        let room = self.width - GUTTER;
        let label =
            if *by_subagent { format!("(subagent) {}", step.label) } else { step.label.clone() };
        let label = clip(&label, room - (note.width() + 2).min(room / 2));
        let note = if note.is_empty() {
            String::new()
        } else {
            paint(style, clip(note, room - label.width() - 2))
        };
        format!(
            "{:>5} {} {} {label}  {note}",
            step.number,
            paint(style, mark),
            paint(DIM, format!("{tool:<6}"))
        )
    }

    fn remark(&self, remark: &Remark, stuck: bool, lines: &mut Vec<String>) {
        let kinds: Vec<_> =
            remark.reasons.findings.iter().map(|finding| finding.kind.to_string()).collect();
        let kinds =
            if kinds.is_empty() { "a new explanation".to_owned() } else { kinds.join(", ") };
        let Some(message) = &remark.message else {
            let why = remark.reasons.silence.map(|why| format!(": {why}")).unwrap_or_default();
            let line = format!("{kinds}{}, no message{why}", if stuck { " and stuck" } else { "" });
            return lines
                .push(paint(DIM, format!("{:GUTTER$}{}", "", clip(&line, self.width - GUTTER))));
        };
        let deed = match (remark.action, remark.before_call) {
            (Action::Deny, _) => "sakshi would have held this call back",
            (Action::Ask, true) => "sakshi would have held this call for the user's answer",
            (Action::Ask, false) => "sakshi would have told the agent to ask the user",
            (Action::Block, _) => "sakshi would have kept the agent from stopping",
            (Action::Proceed, _) => "sakshi would have told only the user",
            _ => "sakshi would have said",
        };
        let stuck = if stuck && !remark.before_call { ", stuck" } else { "" };
        let room = self.width - 10;
        let mut block: Vec<_> = wrap(&format!("{kinds}{stuck}: {deed}"), room)
            .into_iter()
            .map(|line| paint(ALERT, line))
            .collect();
        block.extend(wrap(message, room));
        block.extend(
            wrap(&reasons::brief(&remark.reasons), room).into_iter().map(|line| paint(DIM, line)),
        );
        if self.why {
            block.push(String::new());
            block.extend(reasons::full(&remark.reasons, room));
        }
        let bar = paint(ALERT, "┃");
        lines.extend(block.into_iter().map(|line| format!("{:8}{bar} {line}", "")));
    }
}

fn steps<'a>(rows: impl Iterator<Item = &'a Row>) -> impl Iterator<Item = &'a StepRow> {
    rows.filter_map(|row| if let Row::Step(step) = row { Some(step) } else { None })
}

fn fold<'a>(rows: impl Iterator<Item = &'a Row>) -> String {
    let (mut count, mut failed) = (0, 0);
    for row in steps(rows) {
        count += 1;
        failed += u64::from(row.step.status == Some(Status::Failed));
    }
    paint(
        DIM,
        format!("    ⋮{:10}{}, {failed} failed (--all shows them)", "", counted(count, "step")),
    )
}

fn facts(account: &Account) -> String {
    let mut facts = vec![account.format.name().to_owned()];
    facts.extend(account.agent.as_ref().map(|agent| format!("subagent {}", clip(agent, 40))));
    facts.push(format!("{}, {} failed", counted(account.steps, "step"), account.failures));
    if let Some((start, end)) = account.started.zip(account.ended) {
        let lasted = match end.duration_since(start).as_secs() {
            0 => "under a second".to_owned(),
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7200 => format!("{} min", seconds / 60),
            seconds => format!("{} h", seconds / 3600),
        };
        facts.push(format!(
            "{} for {lasted}",
            start.to_zoned(TimeZone::system()).strftime("%Y-%m-%d %H:%M")
        ));
    }
    facts.join(" · ")
}

fn conclusion(account: &Account) -> String {
    if account.findings.is_empty() && account.messages == 0 {
        return "No findings: sakshi would have stayed silent.".to_owned();
    }
    let stuck = account.stuck_at.map(|step| format!(" Stuck at step {step}.")).unwrap_or_default();
    let spoken = match account.messages {
        0 if account.notices > 0 => "told only the user".to_owned(),
        0 => "stayed silent".to_owned(),
        1 => "spoken once".to_owned(),
        times => format!("spoken {times} times"),
    };
    let found =
        if account.findings.is_empty() { "none".to_owned() } else { tally(&account.findings) };
    format!("Findings: {found}.{stuck} sakshi would have {spoken}.")
}
