//! Paths and URLs that stand in a sentence without backticks.

use std::ops::Range;

use super::{bare, listed};

/// `src/x` is a path, and `and/or` is not.
const FOLDERS: &str = "app apps assets bin build cmd config crates db dist doc docs etc examples internal lib \
    origin packages pkg public scripts spec src target test tests tmp tools usr var vendor";

const ABBREVIATIONS: &str = "a.k.a a.m e.g i.e p.m w.r.t";

pub(super) fn urls(text: &str) -> Vec<Range<usize>> {
    let mut urls: Vec<Range<usize>> = Vec::new();
    let mut scanned = 0;
    for (at, _) in text.match_indices("://") {
        if at < scanned {
            continue;
        }
        let start =
            scanned + text[scanned..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        let ends = |c: char| c.is_whitespace() || "\"<>|`→。，".contains(c);
        scanned = text[at..].find(ends).map_or(text.len(), |length| at + length);
        let end = start + bare(&text[start..scanned]).len();
        if start < at && end > at + "://".len() {
            urls.push(start..end);
        }
    }
    urls
}

/// The path that `word` is, if it is one.
pub(super) fn path(word: &str) -> Option<&str> {
    let word = unglued(bare(word));
    let word = word.strip_suffix("'s").unwrap_or(word);
    let word = word.strip_prefix("src:").unwrap_or(word);
    let segments: Vec<_> = word.split(['/', '\\']).collect();
    let is_path = match segments[..] {
        [file] => is_file(file),
        ["" | "." | ".." | "~", _] => true,
        [folder, file] => {
            file.is_empty()
                || is_file(file)
                || listed(FOLDERS, folder)
                || word.contains(['_', '\\', '$', '@'])
                || is_file(folder)
        }
        _ => true,
    };
    (is_path && word.contains(char::is_alphabetic)).then_some(word)
}

fn is_file(word: &str) -> bool {
    let name = word.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
    let has_extension = name.rsplit_once('.').is_some_and(|(stem, extension)| {
        let letters = extension.starts_with(|c: char| c.is_ascii_lowercase());
        letters && extension.chars().all(|c| c.is_ascii_alphanumeric()) && !stem.ends_with('.')
    });
    has_extension && !listed(ABBREVIATIONS, &word.to_lowercase())
        || matches!(name, "Dockerfile" | "Makefile")
}

/// Chinese and Japanese put no space around a path.
fn unglued(word: &str) -> &str {
    let is_wide = |c: char| c >= '\u{2e80}';
    let start = Some(word.trim_start_matches(is_wide))
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_alphanumeric()));
    let word = start.unwrap_or(word);
    Some(word.trim_end_matches(is_wide))
        .filter(|rest| rest.ends_with(|c: char| c.is_ascii_alphanumeric()))
        .unwrap_or(word)
}
