//! Reduces a failure to what stays the same when it happens again.

mod noise;
#[cfg(test)]
mod tests;
mod weight;

use crate::digest::Digest;
use crate::text::{excerpt, head, tail, without_escapes};
use weight::{Weight, is_bare_label, is_exception};

/// Runners put their errors at the end and compilers at the start; the middle of a flood is skipped.
const EDGE_BYTES: usize = 32 << 10;
const LONGEST_LINE: usize = 400;
/// Where nothing names the cause, any of this many closing lines may hold it.
const CLOSING_LINES: usize = 20;

/// A failure without its times, addresses, line numbers and temporary paths.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Signature {
    pub(crate) digest: Digest,
    /// Of every distinct line, in any order. It changes when a debug print shows something new.
    pub(crate) whole: Digest,
    /// The line that says most about the cause, fit to be quoted. Empty if nothing was printed.
    pub(crate) headline: String,
    /// The same line as it was printed, less its secrets; or a fuller one, if it names no cause.
    pub(crate) line: String,
    /// Whether it is a rate limit or a network fault.
    pub(crate) is_transient: bool,
    /// Whether nothing was printed.
    pub(crate) silent: bool,
    /// Whether any line reads like an error.
    pub(crate) names_error: bool,
    /// Whether any line is an error with its message.
    pub(crate) names_cause: bool,
}

struct Line<'a> {
    text: &'a str,
    /// Of the text without its noise.
    digest: Digest,
    weight: Option<Weight>,
}

pub(crate) fn of(output: &str) -> Signature {
    let (start, end) = edges(output);
    let (start, end) = (without_escapes(start), without_escapes(end));
    let (start, end) = (crate::redact(&start), crate::redact(&end));
    let lines = read(start.split(['\n', '\r']).chain(end.split(['\n', '\r'])));
    let weightiest = lines.iter().filter_map(|line| line.weight).max();
    let names_cause = weightiest == Some(Weight::Cause);

    let closing = lines.iter().rev().take(if names_cause { 0 } else { CLOSING_LINES });
    let telling = lines.iter().filter(|line| line.weight.is_some());
    // The same error in three places is three errors; one that is logged three times is one.
    let places = telling.clone().filter(|line| starts_with_place(line.text)).count();
    let line = headline(&lines, weightiest);
    Signature {
        digest: as_set(telling.chain(closing).chain(innermost_frames(&lines)))
            .and_count(places as u64),
        whole: as_set(lines.iter()),
        headline: excerpt(line, 140),
        line: if names_cause { line } else { fullest(&lines).unwrap_or(line) }.to_owned(),
        is_transient: super::transient::is_among(
            lines.iter().rev().take(CLOSING_LINES).map(|it| it.text).chain([line]),
        ),
        silent: lines.is_empty(),
        names_error: weightiest > Some(Weight::Detail),
        names_cause,
    }
}

/// The whole lines at each end of the output.
fn edges(output: &str) -> (&str, &str) {
    let start = head(output, EDGE_BYTES);
    if output.len() - start.len() <= EDGE_BYTES {
        return (output, "");
    }
    let end = tail(output, EDGE_BYTES);
    (
        start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines),
        end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines),
    )
}

fn read<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let mut normal = String::new();
    let mut is_announced = false;
    let texts = texts.map(|text| head(without_banner(text), LONGEST_LINE));
    let read_line = |text: &'a str| {
        let cues = weight::cues(text);
        let weight = if is_announced { Some(Weight::Cause) } else { cues.weight };
        is_announced = cues.announces_cause || is_bare_label(text);
        noise::blank(text, cues.values_from, &mut normal);
        Line { text, digest: Digest::of(&normal), weight }
    };
    texts.filter(|text| !text.is_empty()).map(read_line).collect()
}

/// Tests that run in parallel fail in any order.
fn as_set<'a>(lines: impl Iterator<Item = &'a Line<'a>>) -> Digest {
    let mut digests: Vec<_> = lines.map(|line| line.digest).collect();
    digests.sort_unstable();
    digests.dedup();
    digests.into_iter().fold(Digest::default(), Digest::with)
}

/// Where each error was raised: Python says so last before it, JavaScript and Java first after it.
fn innermost_frames<'a>(lines: &'a [Line<'a>]) -> Vec<&'a Line<'a>> {
    let mut frames = Vec::new();
    let mut latest = None;
    let mut follows_cause = false;
    for line in lines {
        let is_python_frame = line.text.starts_with("File \"")
            || line.text.starts_with("def ")
            || (starts_with_place(line.text) && line.text.contains(": in "));
        if is_python_frame {
            latest = Some(line);
        } else if line.text.starts_with("at ") && follows_cause {
            frames.push(line);
        } else if line.weight == Some(Weight::Cause) {
            frames.extend(latest.take());
        }
        follows_cause = line.weight == Some(Weight::Cause);
    }
    frames
}

/// `a.c:12:3`, `a.ts(12,3)`, `[ERROR] A.java:[12,3]`, or a linter's bare `12:3`.
fn starts_with_place(line: &str) -> bool {
    let line = line.strip_prefix("[ERROR] ").unwrap_or(line);
    let first = line.split(' ').next().unwrap_or(line);
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    first.match_indices([':', '(']).any(|(at, _)| {
        let (file, position) = (&first[..at], first[at + 1..].trim_start_matches('['));
        let extension = file.rsplit_once('.').map_or("", |(_, extension)| extension);
        (extension.starts_with(char::is_alphabetic) && position.starts_with(char::is_numeric))
            || (is_number(file) && is_number(position))
    })
}

/// Python prints the exception that ended the program last; compilers lead with the cause.
fn headline<'a>(lines: &[Line<'a>], weightiest: Option<Weight>) -> &'a str {
    let mut best = lines.iter().filter(|line| line.weight.is_some() && line.weight == weightiest);
    let line = best.clone().rfind(|line| is_exception(line.text)).or(best.next()).or(lines.last());
    let text = line.map_or("", |line| line.text);
    text.strip_prefix("E ").unwrap_or(text).trim_start()
}

/// "BUILD FAILURE" and "FAIL" are true of every failure.
fn fullest<'a>(lines: &[Line<'a>]) -> Option<&'a str> {
    let telling =
        lines.iter().rev().filter(|line| line.weight.is_some() || starts_with_place(line.text));
    telling.map(|line| line.text).max_by_key(|text| {
        text.split(' ').filter(|word| word.starts_with(char::is_alphabetic)).count()
    })
}

/// Runners pad their titles to the terminal's width.
fn without_banner(line: &str) -> &str {
    let line = line.trim();
    match line.get(..2) {
        Some("==" | "__" | "!!" | "--") if line.ends_with(&line[..2]) => {
            line.trim_matches(['=', '_', '!', '-', ' '])
        }
        _ => line,
    }
}
