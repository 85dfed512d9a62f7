//! Secrets that are listed under one name.

use std::ops::Range;

use sakshi_text::{contains_any, head, tail};

use super::Named;
use crate::names::before_part;
use crate::rules::{LISTS, NameKind};
use crate::value::{is_placeholder, is_secret};
use crate::{files, line_after, line_before, place_of};

/// Adds the secrets that are listed under the word, and says where the list ends.
pub(crate) fn find_listed(
    text: &str,
    word: &Range<usize>,
    found: &mut Vec<Range<usize>>,
) -> Option<usize> {
    let name = &text[word.clone()];
    let rest = text[word.end..].trim_start_matches(['"', '\'', ' ']).strip_prefix([':', '='])?;
    let (ending, _) = LISTS.iter().find(|(ending, _)| before_part(name, ending).is_some())?;
    let (before, after) = (line_before(text, word.start), line_after(text, word.end));
    let list = match line_after(rest, 0).trim() {
        "" | "[" | "{" => Named { text, name, sense: NameKind::Key, before, after }.indented()?,
        line => line
            .trim_start_matches(['[', '{'])
            .split([']', '}', '…'])
            .next()
            .filter(|_| line.starts_with(['[', '{']) || !line.contains(' '))?,
    };
    let end = place_of(text, list).end;
    let secrets = if *ending == "data" {
        let around = [tail(&text[..word.start], 1024), head(&text[end..], 256)];
        around.iter().find(|it| contains_any(it, &["kind: Secret", "\"kind\": \"Secret\""]))?;
        files::values(list, files::Layout::Settings)
    } else {
        let items = list.split([' ', '\n', '\r', '\t', '"', '\'', ',', '\\']);
        items
            .filter(|it| is_secret(it, NameKind::Key) && !it.ends_with(':') && !is_placeholder(it))
            .collect()
    };
    found.extend(secrets.into_iter().map(|it| place_of(text, it)));
    Some(end)
}
