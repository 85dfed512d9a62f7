//! Reduces a failure to what stays the same when it happens again.

mod noise;
#[cfg(test)]
mod tests;
mod weight;

use sakshi_text::{
    Digest, among, contains_any, excerpt, head, starts_with_any, tail, until, without_escapes,
};

use weight::{Cues, Weight, is_bare_label, is_exception};

/// Runners put their errors at the end and compilers at the start; the middle of a flood is skipped.
const EDGE_BYTES: usize = 32 << 10;
const LONGEST_LINE: usize = 400;
/// Where nothing names the cause, any of this many closing lines may hold it.
const CLOSING_LINES: usize = 20;
const SUMMARY_LINES: usize = 4;

/// A failure without its times, addresses, line numbers and temporary paths.
#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub digest: Digest,
    /// Of every distinct line, in any order. It changes when a debug print shows something new.
    pub whole: Digest,
    /// The line that says most about the cause, fit to be quoted. Empty if nothing was printed.
    pub headline: String,
    /// The same line as it was printed, less its secrets; or a fuller one, if it names no cause.
    pub line: String,
    /// How many things went wrong: what its summary says, or else how many lines name a fault.
    pub faults: u32,
    /// How far it got, if it closes with a tally such as "7 of 15".
    pub score: Option<u32>,
    /// Whether it is a rate limit or a network fault.
    pub is_transient: bool,
    pub silent: bool,
}

struct Line<'a> {
    text: &'a str,
    /// Of the text without its noise.
    digest: Digest,
    weight: Option<Weight>,
}

pub fn of(output: &str) -> Signature {
    with_lines(output, |lines| of_lines(&read(lines)))
}

/// The [`Signature::whole`] alone.
pub fn whole(output: &str) -> Digest {
    with_lines(output, |lines| as_set(read(lines).iter().map(|line| line.digest)))
}

/// Stands for an output that is no failure, whatever its noise and the order of its lines. Most
/// results are such, so only lines with a digit are searched for noise. The default if it is blank.
pub fn gist(output: &str) -> Digest {
    let (output, mut normal) = (without_escapes(output), String::with_capacity(LONGEST_LINE));
    let said = lines(&output).map(str::trim_ascii).filter(|line| !line.is_empty());
    as_set(said.map(|line| {
        if !line.bytes().fold(false, |has_digit, byte| has_digit | byte.is_ascii_digit()) {
            return Digest::of(line);
        }
        noise::blank(head(without_banner(line), LONGEST_LINE), None, &mut normal);
        Digest::of(&normal)
    }))
}

/// Whether any line reads like an error.
pub(crate) fn names_error(output: &str) -> bool {
    with_lines(output, |lines| weighed(lines).any(|(_, cues)| cues.weight > Some(Weight::Detail)))
}

/// Whether any line is an error with its message.
pub fn names_cause(output: &str) -> bool {
    with_lines(output, |lines| weighed(lines).any(|(_, cues)| cues.weight == Some(Weight::Cause)))
}

/// Calls `using` with the non-empty lines, without colours and secrets.
fn with_lines<T>(output: &str, using: impl FnOnce(&mut dyn Iterator<Item = &str>) -> T) -> T {
    let (start, end) = edges(output);
    let (start, end) = (without_escapes(start), without_escapes(end));
    let (start, end) = (sakshi_secrets::redact(&start), sakshi_secrets::redact(&end));
    let lines = lines(&start).chain(lines(&end)).map(|it| head(without_banner(it), LONGEST_LINE));
    using(&mut lines.filter(|text| !text.is_empty()))
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end + 1)..end]))
}

fn of_lines(lines: &[Line<'_>]) -> Signature {
    let weightiest = lines.iter().filter_map(|line| line.weight).max();
    let names_cause = weightiest == Some(Weight::Cause);

    let closing = lines.iter().rev().take(if names_cause { 0 } else { CLOSING_LINES });
    let telling = lines.iter().filter(|line| line.weight.is_some());
    // The same error in three places is three errors; one that is logged three times is one.
    let places = telling.clone().filter(|line| starts_with_place(line.text)).count();
    let line = headline(lines, weightiest);
    let score = lines.iter().rev().take(SUMMARY_LINES).find_map(|it| stated_score(it.text));
    let digest = as_set(telling.chain(closing).chain(innermost_frames(lines)).map(|it| it.digest));
    let ending = |count| lines.iter().rev().take(count).map(|it| it.text).chain([line]);
    let causes = lines.iter().filter(|line| line.weight == Some(Weight::Cause)).count();
    let counted = u32::try_from(causes.max(places)).unwrap_or(u32::MAX);
    Signature {
        digest: digest.and_count(places as u64 + (u64::from(score.unwrap_or(0)) << 32)),
        score,
        whole: as_set(lines.iter().map(|line| line.digest)),
        headline: excerpt(line, 140),
        line: if names_cause { line } else { fullest(lines).unwrap_or(line) }.to_owned(),
        faults: ending(SUMMARY_LINES).find_map(stated_faults).unwrap_or(counted),
        is_transient: crate::transient::is_among(ending(CLOSING_LINES)),
        silent: lines.is_empty(),
    }
}

/// The number in `6 failed`, `3 tests failing` or `Found 2 errors`.
fn stated_faults(line: &str) -> Option<u32> {
    let is_fault =
        |word: &str| starts_with_any(word, &["fail", "FAIL", "error", "problem", "issue"]);
    let words: Vec<_> = line.split([' ', '(']).filter(|word| !among(word, "test tests")).collect();
    words.windows(2).find_map(|pair| pair[0].parse().ok().filter(|_| is_fault(pair[1])))
}

/// The first number in `7 of 15`, `7 out of 15` or `7/15`, unless it counts failures or attempts.
fn stated_score(line: &str) -> Option<u32> {
    if !line.contains('/') && !line.contains(" of ") {
        return None;
    }
    let words = line.split(' ').map(|word| word.trim_matches(['(', ')', '[', ']', ',', '.']));
    let words: Vec<_> = words.filter(|word| *word != "out").collect();
    let share = |part: &str, whole: &str| {
        let (part, whole): (u32, u32) = (part.parse().ok()?, whole.parse().ok()?);
        (part < whole).then_some(part)
    };
    let score = (0..words.len()).find_map(|at| match words[at..] {
        [part, "of", whole, ..] => share(part, whole),
        _ => words[at].split_once('/').and_then(|(part, whole)| share(part, whole)),
    });
    score.filter(|_| !contains_any(&line.to_ascii_lowercase(), &["fail", "attempt", "retry"]))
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

fn weighed<'a>(texts: impl Iterator<Item = &'a str>) -> impl Iterator<Item = (&'a str, Cues)> {
    let (mut is_announced, mut room) = (false, String::with_capacity(LONGEST_LINE));
    texts.map(move |text| {
        let mut cues = weight::cues(text, &mut room);
        if std::mem::replace(&mut is_announced, cues.announces_cause || is_bare_label(text)) {
            cues.weight = Some(Weight::Cause);
        }
        (text, cues)
    })
}

fn read<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let mut normal = String::with_capacity(LONGEST_LINE);
    let read_line = |(text, cues): (&'a str, Cues)| {
        noise::blank(text, cues.values_from, &mut normal);
        Line { text, digest: Digest::of(&normal), weight: cues.weight }
    };
    let mut lines = Vec::with_capacity(CLOSING_LINES);
    lines.extend(weighed(texts).map(read_line));
    lines
}

/// Tests that run in parallel fail in any order.
fn as_set(lines: impl Iterator<Item = Digest>) -> Digest {
    let mut digests: Vec<_> = lines.collect();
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
    let first = until(line, b' ');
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
