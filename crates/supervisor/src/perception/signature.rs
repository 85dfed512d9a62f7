//! Reduces a failure to what stays the same when it happens again.

use crate::digest::Digest;
use crate::path::TEMPORARY;
use crate::text::{among, contains_any, excerpt, head, starts_with_any, tail, without_escapes};

/// Runners put their errors at the end and compilers at the start; the middle of a flood is skipped.
const EDGE_BYTES: usize = 32 << 10;
const LONGEST_LINE: usize = 400;

/// A failure without its times, addresses, line numbers and temporary paths.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Signature {
    pub(crate) digest: Digest,
    /// Of every distinct line, in any order. It changes when a debug print shows something new.
    pub(crate) whole: Digest,
    /// The line that says most about the cause, fit to be quoted. Empty if nothing was printed.
    pub(crate) headline: String,
    /// Whether nothing was printed.
    pub(crate) silent: bool,
    /// Whether any line reads like an error.
    pub(crate) names_error: bool,
    /// Whether any line is an error with its message.
    pub(crate) names_cause: bool,
}

/// How much a line says about a failure's cause.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    /// Expected and actual values, and the like.
    Detail,
    /// A count or a test's name.
    Summary,
    /// An error with its message.
    Cause,
}

pub(crate) fn of(output: &str) -> Signature {
    let start = head(output, EDGE_BYTES);
    let (start, end) = match &output[start.len()..] {
        rest if rest.len() <= EDGE_BYTES => (output, ""),
        rest => {
            let start = start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines);
            let end = tail(rest, EDGE_BYTES);
            (start, end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines))
        }
    };
    let (start, end) = (without_escapes(start), without_escapes(end));
    let (start, end) = (crate::redact(&start), crate::redact(&end));
    let lines = start.split(['\n', '\r']).chain(end.split(['\n', '\r']));
    let lines: Vec<_> = lines
        .map(|line| head(without_banner(line), LONGEST_LINE))
        .filter(|line| !line.is_empty())
        .collect();

    let mut telling = Vec::new();
    let mut best: Option<(Weight, &str)> = None;
    let mut lowered = String::new();
    for (index, line) in lines.iter().enumerate() {
        lowered.clear();
        lowered.push_str(line);
        lowered.make_ascii_lowercase();
        let announces = |line: &str| line.contains("panicked at") || is_bare_label(line);
        let is_announced = index > 0 && announces(lines[index - 1]);
        let Some(weight) = is_announced.then_some(Weight::Cause).or_else(|| weigh(line, &lowered))
        else {
            continue;
        };
        telling.push(Digest::of(normalise(line)));
        // Python prints the exception that ended the program last; compilers lead with the cause.
        let replaces = |(held, _)| weight > held || (weight == held && is_exception(line));
        if best.is_none_or(replaces) {
            best = Some((weight, line));
        }
    }
    let names_error = best.is_some_and(|(weight, _)| weight > Weight::Detail);
    let names_cause = best.is_some_and(|(weight, _)| weight == Weight::Cause);
    if !names_cause {
        // Nothing names the cause, so any of the closing lines may hold it.
        telling.extend(lines.iter().rev().take(20).map(|line| Digest::of(normalise(line))));
    }
    // Tests that run in parallel fail in any order.
    telling.sort_unstable();
    telling.dedup();
    let headline = best.map(|(_, line)| line).or(lines.last().copied()).unwrap_or_default();
    let headline = headline.strip_prefix("E ").unwrap_or(headline);
    let mut all: Vec<_> = lines.iter().map(|line| Digest::of(normalise(line))).collect();
    all.sort_unstable();
    all.dedup();
    Signature {
        whole: all.into_iter().fold(Digest::default(), Digest::with),
        digest: telling.into_iter().fold(Digest::default(), Digest::with),
        headline: excerpt(headline, 140),
        silent: lines.is_empty(),
        names_error,
        names_cause,
    }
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

fn weigh(line: &str, lowered: &str) -> Option<Weight> {
    const CAUSES: [&str; 15] = [
        "syntax error",
        "error:",
        "error[",
        "error ts",
        "exception:",
        "fatal:",
        "panic:",
        "not found",
        "no such file",
        "no module named",
        "permission denied",
        "connection refused",
        "undefined reference",
        "segmentation fault",
        "timed out",
    ];
    const SUMMARIES: [&str; 12] = [
        "fail",
        "error",
        "err!",
        "exception",
        "panicked",
        "not ok",
        "cannot ",
        "could not",
        "unable to",
        "✗",
        "✕",
        "●",
    ];
    const DETAILS: [&str; 9] =
        ["assert", "expected", "received", "actual", "left:", "right:", "got ", "want ", " != "];
    // A runner's own closing remarks name no cause.
    const CLOSERS: [&str; 4] =
        ["error: test failed", "error: could not compile", "error: aborting", "error: test run"];
    let passes = line.ends_with("ok") || contains_any(line, &["PASSED", "✓", "✔"]);
    if passes && !line.contains("FAIL")
        || lowered.contains("warning:")
        || line.contains("chars cut")
    {
        None
    } else if starts_with_any(lowered, &CLOSERS)
        || is_bare_label(line)
        || line.starts_with("ERROR: test")
    {
        Some(Weight::Summary)
    } else if line.starts_with("E  ")
        || is_exception(line)
        || contains_any(lowered, &CAUSES)
        || starts_with_any(lowered, &["failed to ", "could not ", "unable to "])
    {
        Some(Weight::Cause)
    } else if contains_any(lowered, &SUMMARIES) {
        Some(Weight::Summary)
    } else {
        contains_any(lowered, &DETAILS).then_some(Weight::Detail)
    }
}

/// `ERROR:` with its message on the next line.
fn is_bare_label(line: &str) -> bool {
    line.eq_ignore_ascii_case("error:")
}

/// `ValueError: …`, `django.db.utils.IntegrityError: …` or a bare `AssertionError`.
fn is_exception(line: &str) -> bool {
    let name = line.split_once(": ").map_or(line, |(name, _)| name);
    let is_name = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte));
    let is_qualified = || {
        let class = name.rsplit_once('.').map(|(_, class)| class);
        name.len() < line.len()
            && class.is_some_and(|c| c.len() > 6 && c.starts_with(char::is_uppercase))
    };
    is_name && (name.ends_with("Error") || name.ends_with("Exception") || is_qualified())
}

/// Blanks what differs between two runs of the same failure. Other numbers stay: `got 6` after
/// `got 7` is an error that moves.
fn normalise(line: &str) -> String {
    let mut normal = String::with_capacity(line.len());
    let mut rest = line;
    let mut previous = "";
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first == '/' && TEMPORARY.iter().any(|folder| crate::path::below(rest, folder).is_some())
        {
            length = rest.find([' ', '\'', '"', ':', ')', ',']).unwrap_or(rest.len());
            normal.push_str("<tmp>");
        } else if first.is_ascii_alphanumeric() {
            length = volatile_prefix(rest).unwrap_or(0);
            if length > 0 {
                normal.push('#');
            } else {
                length = token_length(rest);
                let (token, after) = rest.split_at(length);
                let volatile = is_volatile(token, previous, &normal, after);
                normal.push_str(if volatile { "#" } else { token });
                previous = token;
            }
        } else if !(normal.ends_with(first) && matches!(first, ' ' | '=' | '_' | '-')) {
            // Runners pad their banners to the terminal's width.
            normal.push(first);
        }
        rest = &rest[length..];
    }
    normal
}

/// A word, or a number with its fraction and any unit that touches it.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_number = bytes.first().is_some_and(u8::is_ascii_digit);
    let continues = |at: usize| {
        bytes[at].is_ascii_alphanumeric()
            || (is_number && bytes[at] == b'.' && bytes.get(at + 1).is_some_and(u8::is_ascii_digit))
    };
    (0..bytes.len()).find(|at| !continues(*at)).unwrap_or(bytes.len())
}

/// The length of a date, a time of day or a UUID at the start of the text.
fn volatile_prefix(text: &str) -> Option<usize> {
    const SHAPES: [&str; 6] = [
        "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx",
        "9999-99-99T99",
        "9999-99-99",
        "9999/99/99",
        "99:99:99",
        "9:99:99",
    ];
    let fits = |(wanted, byte): (u8, u8)| match wanted {
        b'9' => byte.is_ascii_digit(),
        b'x' => byte.is_ascii_hexdigit(),
        _ => wanted == byte,
    };
    let shape = SHAPES
        .iter()
        .find(|shape| text.len() >= shape.len() && shape.bytes().zip(text.bytes()).all(fits))?;
    let rest = text[shape.len()..].bytes();
    Some(
        shape.len()
            + rest.take_while(|byte| byte.is_ascii_digit() || b":.,_Z".contains(byte)).count(),
    )
}

fn is_volatile(token: &str, previous: &str, before: &str, after: &str) -> bool {
    const UNITS: &str = "s ms us ns m h sec secs second seconds min minutes milliseconds";
    const COUNTERS: &str = "line lines ln col column pid process thread goroutine seed port \
                            attempt time duration ms elapsed id";
    if token.starts_with("tmp") && token.len() >= 9 {
        return true;
    }
    let has_digit = token.bytes().any(|byte| byte.is_ascii_digit());
    let is_hash = token.len() >= 7
        && token.bytes().all(|byte| byte.is_ascii_hexdigit())
        && (token.len() >= 10 || token.bytes().any(|byte| byte.is_ascii_alphabetic()));
    if has_digit && (is_hash || (token.starts_with("0x") && token.len() >= 6)) {
        return true;
    }
    if !token.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    let unit =
        token.trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | 'm' | 'h'));
    let next = crate::text::words(head(after, 16)).next().unwrap_or_default();
    let is_time = (unit == "s" && token.len() > 1)
        || among(unit, UNITS)
        || (after.starts_with([' ', 'µ']) && (among(next, UNITS) || next == "µs"));
    // `a.py:12:3`, `a.ts(12,3)`, `A.java:[12,3]`, `[1234]`, `==1234==`, `'main' (1234)`
    let follows_place = before.strip_suffix([':', ',', '(']).is_some_and(|before| {
        let name = before.rsplit([' ', '/']).next().unwrap_or_default();
        name.ends_with('#')
            || (name.contains(['.', '<']) && !name.ends_with(|c: char| c.is_ascii_digit()))
    });
    let is_label = before.ends_with(":[")
        || before.ends_with("' (")
        || (after.starts_with(']') && before.ends_with('[') && token.len() >= 3)
        || after.starts_with("==")
        || after.starts_with("%]")
        || (before.trim_start_matches(['>', ' ']).is_empty()
            && starts_with_any(after, &[" |", "\t"]))
        || before.ends_with("Makefile:");
    is_time
        || follows_place
        || is_label
        || COUNTERS.split_whitespace().any(|word| word.eq_ignore_ascii_case(previous))
}

#[cfg(test)]
mod tests {
    use super::of;

    #[test]
    fn what_varies_between_reruns_is_ignored() {
        for (first, second) in [
            ("=== 1 failed in 0.52s ===", "== 1 failed in 12.07s =="),
            ("FAIL a (12 ms)\nTime: 1.2 s", "FAIL a (7 ms)\nTime: 10.31 s"),
            ("BUILD FAILED in 1m12s", "BUILD FAILED in 48s"),
            ("2026-01-02T03:04:05.678Z ERROR: down", "2026-01-03T13:14:15.001Z ERROR: down"),
            ("[03:04:05] error: down", "[9:14:15] error: down"),
            ("TypeError: <A at 0x7f3a2c10>", "TypeError: <A at 0x55d0e4f8>"),
            ("src/a.c:12:3: error: no x", "src/a.c:140:17: error: no x"),
            ("a.ts(12,3): error TS2304", "a.ts(13,9): error TS2304"),
            ("[ERROR] A.java:[12,3] no x", "[ERROR] A.java:[15,31] no x"),
            ("bash: line 15270: x: not found", "bash: line 9: x: not found"),
            ("error: no /tmp/pytest-of-a/pytest-3/x", "error: no /tmp/pytest-of-a/pytest-4/x"),
            ("error: no /var/folders/ab/T/q1", "error: no /var/folders/ab/T/z9"),
            (
                "thread 'a' (412) panicked at a.rs:1:2:\nboom",
                "thread 'a' (977) panicked at a.rs:9:2:\nboom",
            ),
            (
                "error: job 123e4567-e89b-12d3-a456-426614174000",
                "error: job 00000000-aaaa-42d3-b456-abcdefabcdef",
            ),
            ("error: pid 41 died in 9f86d081", "error: pid 977 died in 60303ae2"),
            ("FAILED a\nFAILED b", "FAILED b\nFAILED a"),
            ("\x1b[31merror:\x1b[0m no x\r\n", "error: no x\n"),
            ("debug: x=1\nKeyError: 'a'", "debug: y=2\ndebug: z\nKeyError: 'a'"),
        ] {
            assert_eq!(of(first).digest, of(second).digest, "{first:?} and {second:?}");
        }
    }

    #[test]
    fn an_error_that_moves_is_another_error() {
        for (first, second) in [
            ("FAILED a: expected 5, got 6", "FAILED a: expected 5, got 7"),
            ("E   assert 0.5 == 1", "E   assert 0.75 == 1"),
            ("E   assert f(1,2) == [3]", "E   assert f(1,3) == [3]"),
            ("5 failed, 1 passed", "4 failed, 2 passed"),
            ("KeyError: 'a'", "KeyError: 'b'"),
            ("panicked at a.rs:1:2:\nboom", "panicked at a.rs:1:2:\nbang"),
            ("error: x\n  left: 1\n right: 3", "error: x\n  left: 2\n right: 3"),
            ("score 0.41\nFAIL", "score 0.47\nFAIL"),
            ("wrong colour", "wrong size"),
        ] {
            assert_ne!(of(first).digest, of(second).digest, "{first:?} and {second:?}");
        }
    }

    #[test]
    fn the_headline_is_the_cause() {
        for (output, headline) in [
            (
                "Traceback:\n  raise KeyError(k)\nKeyError: 'a'\nDuring...\nValueError: b",
                "ValueError: b",
            ),
            (
                "error[E0425]: no `x`\nerror[E0308]: y\nerror: could not compile",
                "error[E0425]: no 'x'",
            ),
            (
                "test a ... FAILED\npanicked at a.rs:1:2:\nboom\nerror: test failed, to rerun",
                "boom",
            ),
            ("running 1 test\nFAILED test_add: expected 5", "FAILED test_add: expected 5"),
            (">  assert a == 5\nE   assert 6 == 5\n== 1 failed ==", "assert 6 == 5"),
            ("usage: x\nbad flag", "bad flag"),
            ("", ""),
            ("Failed to edit (a\nb) in x. Not found, no edits", "Failed to edit (a"),
            ("ERROR:\nNo replacement was made", "No replacement was made"),
            (&format!("{0} 1 failed {0}", "=".repeat(500)), "1 failed"),
        ] {
            assert_eq!(of(output).headline, headline);
        }
    }
}
