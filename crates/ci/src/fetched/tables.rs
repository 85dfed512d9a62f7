//! Results as `gh` and `glab` print them for people.

use std::collections::BTreeMap;

use sakshi_text::{contains_any, until};

use super::state::{Job, Report, State};

/// The line above the table of checks in a terminal.
const SUMMARIES: &[(&str, State)] = &[
    ("All checks were successful", State::Passed),
    ("Some checks were not successful", State::Failed),
    ("Some checks are still pending", State::Pending),
    ("Some checks were cancelled", State::Unsettled),
];
const CANCELLED: &[&str] = &["was canceled", "was cancelled", "Canceling since"];

/// What `--watch` has printed last.
fn last_screen(text: &str) -> &str {
    text.rsplit("Refreshing ").next().unwrap_or(text)
}

/// `gh pr checks`: a name, a state, a time and a link on each line.
pub(super) fn checks(text: &str) -> Report {
    let (mut report, mut places) = (Report::default(), BTreeMap::new());
    for line in last_screen(text).lines() {
        if let Some((_, state)) = SUMMARIES.iter().find(|row| row.0 == line.trim()) {
            report.verdict = Some(*state);
        } else if let [name, word, time, ref rest @ ..] = Vec::from_iter(line.split('\t'))[..]
            && time.starts_with(|c: char| c.is_ascii_digit())
        {
            // A later table has the later state.
            let job = Job::new(name, State::named(word).unwrap_or(State::Unsettled));
            let place = *places.entry((name, rest.first().copied())).or_insert(report.jobs.len());
            match report.jobs.get_mut(place) {
                Some(earlier) => *earlier = job,
                None => report.jobs.push(job),
            }
        } else if let Some(rest) = line.strip_prefix("X  ").filter(|_| report.verdict.is_some()) {
            report.jobs.extend(rest.split("  ").next().map(|name| Job::new(name, State::Failed)));
        }
    }
    report
}

/// `gh run view` and `gh run watch`: a heading with the run's number, and then its jobs.
pub(super) fn run(text: &str) -> Report {
    let (mut report, text) = (Report { is_partial: true, ..Report::default() }, last_screen(text));
    for line in text.lines().map(str::trim_end) {
        let marked = line.split_once(' ').filter(|(mark, _)| mark.chars().count() == 1);
        let marked = marked.and_then(|(mark, rest)| Some((State::named(mark)?, rest)));
        if let Some((_, word)) =
            line.split_once(" completed with '").filter(|it| it.0.contains("Run "))
        {
            report.verdict = State::named(until(word, b'\''));
            return report;
        } else if let Some((state, rest)) = marked {
            if let Some((name, _)) = rest.rsplit_once(" (ID ") {
                report.jobs.push(Job::new(name.rsplit_once(" in ").map_or(name, |it| it.0), state));
            } else if rest
                .rsplit_once(" · ")
                .is_some_and(|(_, id)| id.parse::<u64>().is_ok() || id.contains("(Attempt"))
            {
                (report.verdict, report.jobs) = (Some(state), Vec::new());
            }
        }
    }
    // What was cancelled has the same mark as what failed.
    if contains_any(text, CANCELLED) && !text.contains("Process completed with exit code") {
        return Report::default();
    }
    report
}

/// `gh run view --log-failed`: a job, a step and a time before each line of a failed job.
pub(super) fn failed_log(text: &str) -> Report {
    let job = |line: &str| {
        let mut fields = line.splitn(3, '\t');
        let (name, time) = (fields.next()?, fields.nth(1)?.trim_start_matches('\u{feff}'));
        // `grep -n` puts a number before the line.
        let numbered =
            name.split_once([':', '-']).filter(|(number, _)| number.parse::<u32>().is_ok());
        let is_time = time.starts_with("20") && time.as_bytes().get(10) == Some(&b'T');
        is_time.then(|| Job::new(numbered.map_or(name, |it| it.1), State::Failed))
    };
    let mut jobs = Vec::from_iter(text.lines().filter_map(job));
    jobs.dedup_by(|a, b| a.name == b.name);
    let is_running = jobs.is_empty() && text.contains("is still in progress; logs will be");
    Report { verdict: is_running.then_some(State::Pending), ..Report::of(jobs) }
}

/// `gh run list`: a status, a conclusion, a title, a workflow and a branch on each line.
pub(super) fn runs(text: &str) -> Report {
    let run = |line: &str| {
        let fields = Vec::from_iter(line.split('\t'));
        let [status, conclusion, _, workflow, branch, _, id, ..] = fields[..] else { return None };
        id.parse::<u64>().ok()?;
        let state = State::named(conclusion).or(State::named(status)).unwrap_or(State::Unsettled);
        Some(Job { branch: branch.to_owned(), ..Job::new(workflow, state) })
    };
    Report::of(text.lines().filter_map(run).collect())
}

/// `glab ci`: a state in brackets before each job or pipeline.
pub(super) fn gitlab(text: &str) -> Report {
    let mut report = Report::default();
    for line in text.lines().map(str::trim) {
        let verdict = ["Pipeline state:", "Pipeline State:", "status:"]
            .iter()
            .find_map(|it| line.strip_prefix(it));
        if let Some(word) = verdict {
            report.verdict = State::named(word);
        } else if let Some((word, rest)) =
            line.strip_prefix('(').and_then(|it| it.split_once(") • "))
        {
            let state = State::named(word).unwrap_or(State::Unsettled);
            let mut fields = rest
                .split('\t')
                .flat_map(|it| it.split("  "))
                .map(str::trim)
                .filter(|it| !it.is_empty());
            let job = if rest.starts_with('#') {
                let branch = fields.find(|it| !it.starts_with(['#', '('])).unwrap_or_default();
                Job { branch: branch.to_owned(), ..Job::new("", state) }
            } else {
                // A job may be allowed to fail, so only the pipeline's state is a verdict.
                report.is_partial = true;
                Job::new(fields.last().unwrap_or_default(), state)
            };
            report.jobs.push(job);
        }
    }
    if report.is_partial && matches!(report.verdict, None | Some(State::Pending)) {
        report.jobs.clear();
    }
    report
}
