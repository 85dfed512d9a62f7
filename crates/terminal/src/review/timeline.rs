//! One run, step by step.

use anstyle::Style;
use sakshi_app::receipt::JudgedReceipt;
use sakshi_checks::Outcome;
use sakshi_model::event::Tool;
use sakshi_model::{Action, Receipt, Status};
use sakshi_parliament::{Argument, Decision};
use sakshi_review::{MomentKind, Remark, Row, RunReview, Timeline, TimelineEntry};
use unicode_width::UnicodeWidthStr;

use super::ranking::tally;
use crate::{
    ALERT, BAD, BOLD, DIM, GOOD, clean, clip, counted, paint, receipt, wrap, wrap_painted,
};

/// A timeline of more rows than this is folded around what matters.
const UNFOLDED: usize = 60;
/// The rows kept before a remark.
const CONTEXT: usize = 4;
/// The columns before a row's text.
const GUTTER: usize = 15;

pub struct View {
    pub width: usize,
    /// Whether to fold nothing.
    pub all: bool,
    /// Whether each message is explained in full.
    pub why: bool,
}

impl View {
    /// The steps of a run with what was found, its receipt, and a conclusion.
    pub fn draw(&self, run: &RunReview) -> Vec<String> {
        let mut lines = vec![paint(BOLD, clean(&run.file)), paint(DIM, facts(run)), String::new()];
        let rows = run.timeline.as_ref().map(Timeline::rows).unwrap_or_default();
        let last = rows.iter().rfind(|row| row.is_step()).map_or(0, |row| row.moment.step);
        let rows: Vec<_> = rows.iter().zip(self.shown(&rows)).collect();
        for stretch in rows.chunk_by(|(_, a), (_, b)| a == b) {
            match stretch {
                [(_, false), _, ..] => lines.push(fold(stretch.iter().map(|(row, _)| *row))),
                _ => stretch.iter().for_each(|(row, _)| self.row(row, run, &mut lines)),
            }
        }
        if last < run.steps {
            let rest = counted(run.steps - last, "more step");
            lines.push(paint(DIM, format!("    ⋮  {rest} not drawn; --json lists their findings")));
        }
        if lines.last().is_some_and(|line| !line.is_empty()) {
            lines.push(String::new());
        }
        if let Some(receipt) = run.receipt.as_ref().filter(|it| **it != Receipt::default()) {
            lines
                .extend(receipt::text(&JudgedReceipt::new(receipt.clone(), run.steps), self.width));
            lines.push(String::new());
        }
        lines.extend(wrap_painted(BOLD, &conclusion(run), self.width));
        if !self.why && run.messages > 0 {
            lines.push(paint(DIM, "Add --why to see each debate in full."));
        }
        lines
    }

    fn shown(&self, rows: &[Row]) -> Vec<bool> {
        let speaks = |row: &Row| row.is_step() && row.remarks.iter().any(|it| it.message.is_some());
        let shown = |(place, row): (usize, &Row)| {
            self.all
                || rows.len() <= UNFOLDED
                || !row.is_step()
                || place + CONTEXT >= rows.len()
                || rows[place.saturating_sub(1)..].iter().take(CONTEXT + 2).any(speaks)
        };
        rows.iter().enumerate().map(shown).collect()
    }

    fn row(&self, row: &Row, run: &RunReview, lines: &mut Vec<String>) {
        let spoken = |who: &str, text: &str| {
            let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
            let who = paint(BOLD, format!("{who:<6}"));
            format!("{:8}{who} {}", "", clip(&text, self.width - GUTTER))
        };
        let TimelineEntry { kind, text, step, .. } = row.moment;
        match kind {
            MomentKind::Prompt => {
                lines.push(spoken(if run.agent.is_some() { "task" } else { "user" }, text))
            }
            MomentKind::Stop => {
                lines.push(spoken("agent", text));
                row.remarks.iter().for_each(|remark| self.remark(remark, false, lines));
            }
            MomentKind::Compact => {
                lines.push(paint(DIM, format!("{:GUTTER$}(context compacted)", "")))
            }
            _ => {
                lines.push(self.step(row));
                let spoken = row.remarks.iter().filter(|remark| remark.message.is_some());
                let silent = row.remarks.last().filter(|_| spoken.clone().next().is_none());
                for remark in spoken.chain(silent) {
                    self.remark(remark, run.stuck_at == Some(*step), lines);
                }
            }
        }
    }

    fn step(&self, Row { moment: step, by_subagent, .. }: &Row) -> String {
        let (style, mark, note) = match (step.status, step.outcome) {
            (Some(Status::Failed), _) => (BAD, "✗", step.error.as_deref().unwrap_or("failed")),
            (Some(Status::Running), _) => (DIM, "…", "still running"),
            (Some(Status::NotRun), _) => (DIM, "-", "not run"),
            (None, _) => (DIM, "?", "no result on record"),
            (_, Some(Outcome::Pass)) => (GOOD, "✓", "passed"),
            (_, Some(_)) => (DIM, "?", "no result shown"),
            (Some(Status::Empty), _) => (DIM, " ", "nothing found"),
            _ => (Style::new(), " ", ""),
        };
        let tool = match step.tool.unwrap_or(Tool::Other) {
            Tool::Shell => "run",
            Tool::Read => "read",
            Tool::Edit => "edit",
            Tool::Search => "search",
            Tool::Other => "tool",
        };
        let room = self.width - GUTTER;
        let label =
            if *by_subagent { format!("(subagent) {}", step.text) } else { step.text.clone() };
        let label = clip(&label, room - (note.width() + 2).min(room / 2));
        let note = if note.is_empty() {
            String::new()
        } else {
            paint(style, clip(note, room - label.width() - 2))
        };
        let (mark, tool) = (paint(style, mark), paint(DIM, format!("{tool:<6}")));
        format!("{:>5} {mark} {tool} {label}  {note}", step.step)
    }

    fn remark(&self, remark: &Remark, stuck: bool, lines: &mut Vec<String>) {
        let kinds: Vec<_> =
            remark.findings.iter().map(|finding| finding.kind.to_string()).collect();
        let kinds =
            if kinds.is_empty() { "a new explanation".to_owned() } else { kinds.join(", ") };
        let (Some(message), Some(reasons)) = (&remark.message, &remark.reasons) else {
            let why = remark.silence.as_ref().map(|why| format!(": {why}")).unwrap_or_default();
            let line = format!("{kinds}{}, no message{why}", if stuck { " and stuck" } else { "" });
            return lines
                .push(paint(DIM, format!("{:GUTTER$}{}", "", clip(&line, self.width - GUTTER))));
        };
        let effect = match (remark.action, remark.before_call) {
            (Action::Deny, _) => "sakshi would have held this call back",
            (Action::Ask, true) => "sakshi would have held this call for the user's answer",
            (Action::Ask, false) => "sakshi would have told the agent to ask the user",
            (Action::Block, _) => "sakshi would have kept the agent from stopping",
            (Action::Proceed, _) => "sakshi would have told only the user",
            _ => "sakshi would have said",
        };
        let stuck = if stuck && !remark.before_call { ", stuck" } else { "" };
        let room = self.width - 10;
        let mut block = wrap_painted(ALERT, &format!("{kinds}{stuck}: {effect}"), room);
        block.extend(wrap(message, room));
        let vote = reasons.debate.as_ref().and_then(summary).unwrap_or_default();
        block.extend(wrap_painted(DIM, &vote, room));
        if self.why {
            block.push(String::new());
            block.extend(crate::reasons::full(reasons, room));
        }
        let bar = paint(ALERT, "┃");
        lines.extend(block.into_iter().map(|line| format!("{:8}{bar} {line}", "")));
    }
}

fn fold<'a>(rows: impl Iterator<Item = &'a Row<'a>>) -> String {
    let (mut count, mut failed) = (0, 0);
    for row in rows {
        count += 1;
        failed += u64::from(row.moment.status == Some(Status::Failed));
    }
    let steps = counted(count, "step");
    paint(DIM, format!("    ⋮{:10}{steps}, {failed} failed (--all shows them)", ""))
}

fn facts(run: &RunReview) -> String {
    let mut facts = vec![run.format.name.to_owned()];
    facts.extend(run.agent.as_ref().map(|agent| format!("subagent {}", clip(agent, 40))));
    facts.push(format!("{}, {} failed", counted(run.steps, "step"), run.failures));
    if let Some((start, end)) = run.started.zip(run.ended) {
        let lasted = match end.duration_since(start).as_secs() {
            0 => "under a second".to_owned(),
            seconds @ ..120 => format!("{seconds} s"),
            seconds @ ..7200 => format!("{} min", seconds / 60),
            seconds => format!("{} h", seconds / 3600),
        };
        facts.push(format!("{} for {lasted}", crate::local_time(start)));
    }
    facts.join(" · ")
}

fn conclusion(run: &RunReview) -> String {
    if run.findings.is_empty() && run.messages == 0 {
        return "No findings: sakshi would have stayed silent.".to_owned();
    }
    let stuck = run.stuck_at.map(|step| format!(" Stuck at step {step}.")).unwrap_or_default();
    let spoken = match run.messages {
        0 if run.notices > 0 => "told only the user".to_owned(),
        0 => "stayed silent".to_owned(),
        1 => "spoken once".to_owned(),
        times => format!("spoken {times} times"),
    };
    let found = if run.findings.is_empty() { "none".to_owned() } else { tally(&run.findings) };
    format!("Findings: {found}.{stuck} sakshi would have {spoken}.")
}

/// The vote in one sentence.
fn summary(debate: &Decision) -> Option<String> {
    let winner = debate.winner()?;
    let strongest = winner.arguments.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
    let Argument { voice, criterion, .. } = strongest;
    let because = criterion.as_ref().map(|criterion| format!(" ({criterion})")).unwrap_or_default();
    let lead = debate.runner_up.as_ref().zip(debate.margin);
    let lead =
        lead.map(|(other, margin)| format!(", {margin:.2} ahead of {other}")).unwrap_or_default();
    Some(format!("Why: {voice}{because} carried the vote for {}{lead}.", winner.name))
}
