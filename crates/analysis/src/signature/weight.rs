//! How much a line says about a failure's cause, from one pass over its words.

use sakshi_text::{contains_any, starts_with_any};

/// A runner's own closing remarks name no cause.
const CLOSERS: [&str; 5] = [
    "error: test failed",
    "error: could not compile",
    "error: aborting",
    "error: test run",
    "ERROR: test",
];
const COMPLAINTS: [&str; 6] =
    ["Failed to ", "failed to ", "Could not ", "could not ", "Unable to ", "unable to "];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// Expected and actual values, and the like.
    Detail,
    /// A count or a test's name.
    Summary,
    /// An error with its message.
    Cause,
}

#[derive(Default)]
pub(super) struct Cues {
    pub(super) weight: Option<Weight>,
    /// Where the line starts to show values that a test compared.
    pub(super) values_from: Option<usize>,
    /// The next line is the message of a panic.
    pub(super) announces_cause: bool,
}

/// `lowered` is a buffer that is reused from line to line.
pub(super) fn cues(line: &str, lowered: &mut String) -> Cues {
    lowered.clear();
    lowered.push_str(line);
    lowered.make_ascii_lowercase();
    let mut cues = Cues::default();
    let (mut passes, mut fails, mut is_aside) = (line.ends_with("ok"), false, false);
    let (mut previous, mut measured_at) = ("", None);
    for (at, word) in words(lowered) {
        let (typed, after) = (&line[at..at + word.len()], &lowered[at + word.len()..]);
        cues.weight = cues.weight.max(weigh_word(previous, word, after));
        passes |= typed == "PASSED";
        fails |= typed.starts_with("FAIL");
        is_aside |= (word.ends_with("warning") && after.starts_with(':'))
            || (previous, word) == ("chars", "cut");
        cues.announces_cause |= (previous, word) == ("panicked", "at");
        match word {
            "took" | "was" => measured_at = measured_at.or(Some(at)),
            "limit" | "budget" | "threshold" | "max" | "maximum" | "allowed" | "than" => {
                cues.values_from = cues.values_from.or(measured_at);
            }
            _ if introduces_values(word, at, after) => {
                cues.values_from = cues.values_from.or(Some(at));
            }
            _ => {}
        }
        previous = word;
    }
    if shows_difference(line) {
        cues.values_from = cues.values_from.or(line.find(['\'', '"', ' ']));
    }
    passes |= !line.is_ascii() && line.contains(['✓', '✔']);
    cues.weight = if (passes && !fails) || is_aside { None } else { weigh_line(line, &cues) };
    cues
}

/// Runs of ASCII letters, with where each starts.
fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(u8::is_ascii_alphabetic)?;
        end = start + bytes[start..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        Some((start, &line[start..end]))
    })
}

fn weigh_word(previous: &str, word: &str, after: &str) -> Option<Weight> {
    let is_error = word.ends_with("error") || word.ends_with("exception");
    match (previous, word) {
        _ if is_error && starts_with_any(after, &[":", "[", " ts", " cs"]) => Some(Weight::Cause),
        (_, "fatal" | "panic") if after.starts_with(':') => Some(Weight::Cause),
        ("syntax", "error")
        | ("not", "found")
        | ("such", "file")
        | ("module", "named")
        | ("permission", "denied")
        | ("connection", "refused")
        | ("undefined", "reference")
        | ("segmentation", "fault")
        | ("timed", "out") => Some(Weight::Cause),
        (_, "errors" | "exceptions" | "panicked" | "cannot")
        | ("not", "ok")
        | ("could", "not")
        | ("unable", "to") => Some(Weight::Summary),
        (_, "err") if after.starts_with('!') => Some(Weight::Summary),
        _ if is_error || word.starts_with("fail") || word.ends_with("failed") => {
            Some(Weight::Summary)
        }
        (_, "expected" | "unexpected" | "received" | "actual" | "got" | "want" | "wanted")
        | ("but", "was") => Some(Weight::Detail),
        _ => word.starts_with("assert").then_some(Weight::Detail),
    }
}

fn introduces_values(word: &str, at: usize, after: &str) -> bool {
    match word {
        "expected" | "expecting" | "want" | "wanted" | "asserting" => true,
        "got" | "actual" | "received" => at == 0 || starts_with_any(after, &[":", " \"", " '"]),
        "left" | "right" => after.starts_with(':'),
        _ => word.starts_with("assert") && word != "assertions",
    }
}

/// An inequality, or a line of a diff between two values.
fn shows_difference(line: &str) -> bool {
    starts_with_any(line, &["- ", "+ ", "-'", "+'", "-\"", "+\""]) || contains_any(line, &[" != "])
}

fn weigh_line(line: &str, cues: &Cues) -> Option<Weight> {
    if starts_with_any(line, &CLOSERS) || is_bare_label(line) {
        Some(Weight::Summary)
    } else if line.starts_with("E  ") || is_exception(line) || starts_with_any(line, &COMPLAINTS) {
        Some(Weight::Cause)
    } else if !line.is_ascii() && line.contains(['✗', '✕', '✖', '×', '●']) {
        cues.weight.max(Some(Weight::Summary))
    } else {
        cues.weight.or(cues.values_from.map(|_| Weight::Detail))
    }
}

/// `ERROR:` with its message on the next line.
pub(super) fn is_bare_label(line: &str) -> bool {
    line.eq_ignore_ascii_case("error:")
}

/// `ValueError: …`, `django.db.utils.IntegrityError: …` or a bare `AssertionError`.
pub(super) fn is_exception(line: &str) -> bool {
    let is_of_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
    let (name, after) = line.split_at(line.bytes().take_while(is_of_name).count());
    let is_name = after.is_empty() || after.starts_with(": ");
    let is_qualified = || {
        let class = name.rsplit_once('.').map(|(_, class)| class);
        name.len() < line.len()
            && class.is_some_and(|c| c.len() > 6 && c.starts_with(char::is_uppercase))
    };
    is_name && (name.ends_with("Error") || name.ends_with("Exception") || is_qualified())
}
