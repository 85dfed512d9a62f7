//! Reads a result of CI that `gh` or `glab` has printed.

mod json;
mod state;
mod tables;

use sakshi_checks::Outcome;
use sakshi_shell::{Command, Link};
use sakshi_text::{among, contains_any, excerpt, path, tail, without_escapes};

use crate::part::value;
use state::{Question, State};

const LONGEST_OUTPUT: usize = 1 << 20;
const MOST_FAILING: usize = 5;
const LONGEST_NAME: usize = 80;
/// Flags whose value is the next word.
const VALUED: &str = "-R --repo --json -q --jq -t --template -i --interval -j --job -a --attempt \
    -b --branch -c --commit -L --limit -w --workflow -s --status -e --event -u --user --created \
    -H --header -X --method -f -F --output -p --pipeline-id -P --per-page --page -r --ref";
/// With these a list may lack the newest run.
const LIST_FILTERS: &str = "-s --status --created -u --user --page";
/// A host's note that it has left part of the output out.
const CUT_MARKS: &[&str] = &["truncated output", " truncated]", " truncated…", "Output too large"];

/// What CI has said.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fetched {
    /// `Pass`, `Fail`, or `Missing` while it is pending.
    pub outcome: Outcome,
    /// The names of the first few jobs that failed.
    pub failing: Vec<String>,
    /// The pull request, run, branch or commit that the command names.
    pub subject: Option<String>,
}

/// `None` unless the command fetches a result and the output shows it beyond doubt.
///
/// A command whose `link` is a pipe may have lost a failure there, so it passes only on a verdict
/// for the whole. A caller that knows that the pipe kept every line can clear that link.
pub fn fetched(command: &Command, output: &str) -> Option<Fetched> {
    if !among(command.program(), "gh glab") || command.captured {
        return None;
    }
    let operands = operands(command);
    let (question, subject) = question(command, &operands)?;
    let text = without_escapes(tail(output, LONGEST_OUTPUT));
    let query = value(&command.args, "-q --jq -t --template");
    let is_json = command.has("--json")
        || operands.first() == Some(&"api")
        || command.has("json --output=json");
    let mut report = match question {
        _ if is_json => json::read(&text, question, query),
        _ if command.program() == "glab" => tables::gitlab(&text),
        Question::Checks => tables::checks(&text),
        Question::Run => tables::run(&text),
        Question::FailedLog => tables::failed_log(&text),
        Question::List => tables::runs(&text),
    };
    let picks = |query: &str| {
        let picks_place = query
            .split('[')
            .skip(1)
            .any(|it| it.starts_with(|c: char| c.is_ascii_digit() || c == ':' || c == '-'));
        contains_any(query, &["select", "first", "last", "limit", "{{"])
            || picks_place && question != Question::List
    };
    report.is_partial |= command.link == Link::Pipe
        || query.is_some_and(picks)
        || output.len() > LONGEST_OUTPUT
        || contains_any(&text, CUT_MARKS);
    if question == Question::List {
        // A filter may have dropped the newest run, which leaves an old failure on top.
        if command.has(LIST_FILTERS) || report.is_partial {
            return None;
        }
        report.keep_newest(
            subject.is_some(),
            command.has("-w --workflow") || command.program() == "glab",
        )?;
    }
    let outcome = report.outcome()?;
    let mut failing = Vec::new();
    for job in report.jobs.iter().filter(|job| job.state == State::Failed && !job.name.is_empty()) {
        let name =
            excerpt(&sakshi_secrets::redact(sakshi_text::head(&job.name, 400)), LONGEST_NAME);
        if outcome != Outcome::Fail || failing.len() == MOST_FAILING {
            break;
        }
        failing.extend((!failing.contains(&name)).then_some(name));
    }
    let subject =
        subject.filter(|it| !it.contains(['$', '`', '{'])).map(|it| excerpt(it, LONGEST_NAME));
    Some(Fetched { outcome, failing, subject })
}

fn operands(command: &Command) -> Vec<&str> {
    let (mut operands, mut words) = (Vec::new(), command.args.iter());
    while let Some(word) = words.next() {
        if among(word, VALUED) {
            words.next();
        } else if !word.starts_with('-') {
            operands.push(word.as_str());
        }
    }
    operands
}

fn question<'a>(command: &'a Command, operands: &[&'a str]) -> Option<(Question, Option<&'a str>)> {
    let flag = |flags| value(&command.args, flags);
    let is_link = |word: &str| word.contains("://");
    let named = operands
        .get(2)
        .map(|it| if is_link(it) { path::file_name(it) } else { it.trim_start_matches('#') });
    let asks_rollup = flag("--json").is_some_and(|fields| fields.contains("statusCheckRollup"));
    Some(match (command.program(), operands) {
        ("gh", ["pr", "checks", ..]) => (Question::Checks, named),
        ("gh", ["pr", "view", ..]) if asks_rollup => (Question::Checks, named),
        ("gh", ["run", "view", ..]) if command.has("--log-failed") => (Question::FailedLog, named),
        // A whole log shows the errors of steps that may fail, too.
        ("gh", ["run", "view" | "watch", ..]) if !command.has("--log") => (Question::Run, named),
        ("gh", ["run", "list" | "ls", ..]) => (Question::List, flag("-b --branch -c --commit")),
        ("gh", ["api", address, ..]) => {
            let (address, query) = address.split_once('?').unwrap_or((address, ""));
            let commit = address.strip_suffix("/check-runs")?.split_once("/commits/")?.1;
            let is_filtered =
                contains_any(query, &["status=", "check_name=", "filter=", "app_id="]);
            (!is_filtered && !command.has("-f -F")).then_some((Question::Checks, Some(commit)))?
        }
        ("glab", ["ci" | "pipeline", "status" | "view" | "get", ..]) => {
            (Question::Run, named.or(flag("-b --branch -p --pipeline-id")))
        }
        ("glab", ["ci" | "pipeline", "list", ..]) => (Question::List, flag("-r --ref")),
        _ => return None,
    })
}
