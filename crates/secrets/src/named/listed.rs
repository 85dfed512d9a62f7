//! Secrets that are listed under one name.

use std::ops::Range;

use sakshi_text::{head, tail};

use super::Named;
use crate::names::before_part;
use crate::rules::{LISTS, Sense};
use crate::value::{is_secret, is_stand_in};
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
        "" | "[" | "{" => Named { text, name, sense: Sense::Key, before, after }.indented()?,
        line => line
            .trim_start_matches(['[', '{'])
            .split([']', '}', '…'])
            .next()
            .filter(|_| line.starts_with(['[', '{']) || !line.contains(' '))?,
    };
    let start = place_of(text, list).start;
    if *ending == "data" {
        let around = [tail(&text[..word.start], 1024), head(&text[start + list.len()..], 256)];
        around
            .iter()
            .find(|it| it.contains("kind: Secret") || it.contains("\"kind\": \"Secret\""))?;
        found.extend(
            files::values(list, crate::rules::Layout::Settings)
                .into_iter()
                .map(|it| place_of(text, it)),
        );
    } else {
        let items = list.split([' ', '\n', '\r', '\t', '"', '\'', ',', '\\']);
        found.extend(
            items
                .filter(|it| is_secret(it, Sense::Key) && !it.ends_with(':') && !is_stand_in(it))
                .map(|it| place_of(text, it)),
        );
    }
    Some(start + list.len())
}
