//! Results as JSON, whole or as a query has left them.

use sakshi_text::contains_any;

use super::state::{Job, Question, Report, State};
use crate::node::Node;

const STATE_KEYS: [&str; 4] = ["conclusion", "bucket", "state", "status"];
const LIST_KEYS: &str = "statusCheckRollup check_runs jobs";
/// Of the lines that look like the start of a value and are none.
const MOST_FAULTS: usize = 8;

pub(super) fn read(text: &str, question: Question, query: Option<&str>) -> Report {
    let (values, is_broken) = values(text);
    if values.is_empty() {
        return bare_words(text, query.unwrap_or_default());
    }
    let mut report = Report { is_partial: is_broken, ..Report::default() };
    let mut total = 0;
    for item in values.iter().flat_map(Node::items) {
        let listed = item.any(LIST_KEYS);
        let is_whole_run = question == Question::Run
            && values.len() == 1
            && !query.is_some_and(|it| contains_any(it, &["jobs", "steps"]) && listed.is_empty());
        if is_whole_run {
            report.verdict = job(item, question).map(|run| run.state);
        }
        let items = if listed.is_empty() && !is_whole_run { item } else { listed };
        for job in items.items().iter().map(|item| job(item, question)) {
            // A job that has not ended may show no state among the fields that were asked for.
            report.is_partial |= job.is_none();
            report.jobs.extend(job);
        }
        total = item.get("total_count").text().parse().unwrap_or(total);
    }
    // The API gives one page at a time.
    report.is_partial |= total > report.jobs.len();
    report
}

/// The values that start a line, since other commands may have printed around them.
fn values(mut text: &str) -> (Vec<Node>, bool) {
    let (mut values, mut faults) = (Vec::new(), 0);
    while !text.is_empty() && faults < MOST_FAULTS {
        if text.starts_with(['{', '[']) {
            let mut stream = serde_json::Deserializer::from_str(text).into_iter();
            if let Some(Ok(value)) = stream.next() {
                values.push(value);
                text = text.get(stream.byte_offset()..).unwrap_or_default();
                continue;
            }
            faults += 1;
        }
        text = text.split_once('\n').map_or("", |(_, rest)| rest);
    }
    (values, faults > 0)
}

fn job(item: &Node, question: Question) -> Option<Job> {
    let word = STATE_KEYS.iter().map(|key| item.get(key).text()).find(|word| !word.is_empty())?;
    let names = if question == Question::List { "workflowName name" } else { "name context" };
    let state = match State::named(word) {
        Some(State::Failed) if item.get("allow_failure").text() == "true" => State::Skipped,
        Some(state) => state,
        // This is the state of a pull request, or of an error.
        None if word != "completed" && word != "COMPLETED" && item.any(names).is_empty() => {
            return None;
        }
        None => State::Unsettled,
    };
    let branch = item.any("headBranch ref").text().to_owned();
    Some(Job { branch, ..Job::new(item.any(names).text(), state) })
}

/// What `--jq .conclusion` prints, or a query that puts a name beside each state.
fn bare_words(text: &str, query: &str) -> Report {
    if !contains_any(query, &STATE_KEYS) {
        return Report::default();
    }
    let row = |line: &str| {
        let (name, word) = line.trim().rsplit_once([' ', '\t']).unwrap_or(("", line));
        let is_word =
            word.len() > 1 && (name.is_empty() || query.contains("name") || name == "completed");
        let name = name.trim_end_matches("completed").trim_end_matches("COMPLETED");
        Some(Job::new(
            name.trim_end_matches([':', ' ', '\t']),
            State::named(word).filter(|_| is_word)?,
        ))
    };
    let rows = Vec::from_iter(text.lines().filter(|line| !line.trim().is_empty()).map(row));
    // A job that has not ended has no conclusion, and so prints an empty line.
    let is_partial = rows.iter().any(Option::is_none)
        || query.contains("[]")
            && contains_any(query, &["conclusion", "Rollup"])
            && !query.contains("name");
    Report { is_partial, ..Report::of(rows.into_iter().flatten().collect()) }
}
