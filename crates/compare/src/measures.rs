//! What a column's name says of the measure in it.

use crate::columns::SCORES;

/// Things of which less is better, in the singular.
const COSTS: [&str; 24] = [
    "cost",
    "price",
    "spend",
    "usd",
    "dollar",
    "time",
    "runtime",
    "walltime",
    "duration",
    "elapsed",
    "latency",
    "latencies",
    "second",
    "sec",
    "ms",
    "minute",
    "token",
    "step",
    "turn",
    "error",
    "failure",
    "retries",
    "timeout",
    "loss",
];
/// Words that turn a cost round, as in `time_saved`.
const REVERSALS: [&str; 10] = [
    "saved",
    "saving",
    "savings",
    "free",
    "no",
    "without",
    "left",
    "remaining",
    "completed",
    "reduction",
];
const TIMES: [&str; 5] = ["s", "sec", "second", "minute", "hour"];
/// Agents that show by their names alone which part of a heading they are.
const EARLIER: [&str; 3] = ["old", "before", "baseline"];

/// Each way to cut a name between two words, as in `old_cost`, `Cost (old)` or `oldCost`.
fn cuts(name: &str) -> impl Iterator<Item = usize> {
    let pairs = name.chars().zip(name.char_indices().skip(1));
    pairs.filter_map(|(before, (at, c))| {
        let starts = !before.is_alphanumeric() || (before.is_lowercase() && c.is_uppercase());
        (c.is_alphanumeric() && starts).then_some(at)
    })
}

fn bare(part: &str) -> &str {
    part.trim_matches(|c: char| !c.is_alphanumeric())
}

fn words(name: &str) -> Vec<String> {
    let ends: Vec<usize> = [0].into_iter().chain(cuts(name)).chain([name.len()]).collect();
    ends.windows(2).map(|ends| bare(&name[ends[0]..ends[1]]).to_lowercase()).collect()
}

fn is_among(word: &str, known: &[&str]) -> bool {
    known.contains(&word) || word.strip_suffix('s').is_some_and(|one| known.contains(&one))
}

/// Whether a name is like `cost` or `duration_s`, and not like `tokens_per_second`.
pub(crate) fn is_cost(name: &str) -> bool {
    let words = words(name.rsplit_once('.').filter(|it| is_score(it.0)).map_or(name, |it| it.1));
    let mut sides = words.split(|word| word == "per");
    let (counted, per) = (sides.next().unwrap_or_default(), sides.next().unwrap_or_default());
    let has = |words: &[String], known: &[&str]| words.iter().any(|word| is_among(word, known));
    let is_speed = has(per, &TIMES) && has(counted, &["token", "step", "turn"]);
    has(counted, &COSTS)
        && !is_speed
        && !has(counted, &REVERSALS)
        && !has(counted, &["passed", "correct", "solved", "resolved", "accuracy", "score"])
}

/// Whether a name is like `resolved` or `pass_rate`.
pub(crate) fn is_score(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, &SCORES) || word == "accuracy")
}

/// The agent and the measure of each heading, if all are like `old_cost` or all like `cost_old`,
/// and every agent has every measure.
pub(crate) fn paired(headings: &[&str]) -> Option<Vec<(String, String)>> {
    [true, false].into_iter().find_map(|agent_first| {
        let readings: Vec<_> = headings.iter().map(|it| readings(it, agent_first)).collect();
        readings.first()?.iter().find_map(|(_, measure)| grid(&readings, measure))
    })
}

/// Each way to read a heading as an agent and a measure, the shortest agent first.
fn readings(heading: &str, agent_first: bool) -> Vec<(&str, &str)> {
    let parts = cuts(heading).map(|at| (bare(&heading[..at]), bare(&heading[at..])));
    let parts: Vec<_> = parts.filter(|(head, _)| !head.is_empty()).take(16).collect();
    if agent_first { parts } else { parts.into_iter().rev().map(|(a, b)| (b, a)).collect() }
}

/// The pairs that follow if `first` is one of the measures.
fn grid(readings: &[Vec<(&str, &str)>], first: &str) -> Option<Vec<(String, String)>> {
    let agents: Vec<&str> =
        readings.iter().flatten().filter(|it| it.1 == first).map(|it| it.0).collect();
    let pairs: Vec<(&str, &str)> = readings
        .iter()
        .map(|ways| ways.iter().rfind(|(agent, _)| agents.contains(agent)).copied())
        .collect::<Option<_>>()?;
    let is_full = |measure: &str| {
        agents.iter().all(|agent| pairs.iter().filter(|it| **it == (*agent, measure)).count() == 1)
    };
    let is_measure = |name: &str| is_cost(name) || is_score(name);
    let is_evident = pairs.iter().any(|(_, measure)| is_measure(measure))
        || (pairs.len() > agents.len()
            && agents.iter().any(|agent| EARLIER.contains(&&*agent.to_lowercase())));
    let holds = agents.len() > 1
        && is_evident
        && !agents.iter().any(|agent| is_measure(agent))
        && pairs.iter().all(|(_, measure)| is_full(measure));
    holds.then(|| pairs.iter().map(|(a, m)| ((*a).to_owned(), (*m).to_owned())).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_are_known_by_whole_words() {
        for name in ["cost", "duration_s", "totalTokens", "Latency (ms)", "result.errors", "loss"] {
            assert!(is_cost(name), "{name}");
        }
        for name in ["resolved", "tokens_per_second", "time_saved", "solved_per_dollar", "gloss"] {
            assert!(!is_cost(name), "{name}");
        }
    }
}
