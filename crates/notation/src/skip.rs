//! Memories that are not worth converting.

use std::fmt;

use crate::code;
use crate::kind::Version;
use crate::record::Record;

/// Why a memory is left as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skip {
    /// It is under 100 characters and has all of `→`, `A:` and `G:`.
    Compact,
    /// It is an error message and nothing more. See [`is_bare_error`].
    BareError,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Skip::Compact => "already compact",
            Skip::BareError => "a bare error message",
        })
    }
}

impl Record {
    /// Why a migration should pass over this record, valid or not.
    pub fn skip(&self) -> Option<Skip> {
        let text = self.text().trim_start_matches('\u{feff}').trim();
        if text.chars().nth(99).is_none()
            && ["→", "A:", "G:"].iter().all(|mark| text.contains(mark))
        {
            Some(Skip::Compact)
        } else {
            (self.version() == Version::V1 && is_bare_error(text)).then_some(Skip::BareError)
        }
    }
}

/// Whether `text` is a program's error message, perhaps with its trace, to which nobody has added
/// a cause or a remedy. In doubt it is not.
pub fn is_bare_error(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty());
    let is_trace = |line: &str| {
        line.starts_with([' ', '\t'])
            || line.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(" |")
    };
    lines.next().is_some_and(|first| is_error_line(first.trim()))
        && lines.all(|line| is_trace(line) || is_error_line(line))
        && !text.lines().any(comments)
}

fn is_error_line(line: &str) -> bool {
    const STARTS: [&str; 4] =
        ["Traceback (most recent call last)", "npm ERR! ", "npm error ", "Segmentation fault"];
    const ENDS: [&str; 3] =
        [": command not found", ": No such file or directory", ": Permission denied"];
    // The label may follow a program's name or a place: `main.c:3:1: error: …`.
    let mut labels = line.split_inclusive(": ").take(2).map_while(|part| part.strip_suffix(": "));
    let labelled = match labels.next() {
        Some(first) => {
            is_label(first) || !first.contains(' ') && labels.next().is_some_and(is_label)
        }
        None => false,
    };
    labelled
        || STARTS.iter().any(|start| line.starts_with(start))
        || ENDS.iter().any(|end| line.ends_with(end))
        || line.starts_with("thread '") && line.contains(" panicked at ")
}

fn is_label(label: &str) -> bool {
    const ERRNOS: [&str; 10] = [
        "EACCES",
        "EADDRINUSE",
        "ECONNREFUSED",
        "ECONNRESET",
        "EEXIST",
        "EMFILE",
        "ENOENT",
        "ENOSPC",
        "EPERM",
        "ETIMEDOUT",
    ];
    let is_class =
        !label.contains(' ') && (label.ends_with("Error") || label.ends_with("Exception"));
    is_class
        || ERRNOS.contains(&label)
        || ["error", "fatal", "FATAL", "fatal error", "panic"].contains(&label)
        || label.starts_with("error[")
        || label.starts_with("error TS")
}

/// Whether a line has the words of someone explaining.
fn comments(line: &str) -> bool {
    const EXPLAINING: &str = "after always avoid before cause caused fix fixed fixes happens instead means \
        need needs never our remember rerun run should so solution solved try until use we when whenever workaround";
    let masked = code::masked(line.trim());
    let mut words =
        masked.split_whitespace().map(|word| word.trim_matches(|c: char| ",.:;()".contains(c)));
    [". ", "→", " -> ", " — ", " - ", "; "].iter().any(|sign| masked.contains(sign))
        || words.any(|word| {
            EXPLAINING.split(' ').any(|explaining| word.eq_ignore_ascii_case(explaining))
        })
}
