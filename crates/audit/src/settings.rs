//! Configurations, task files and workflows. They are read line by line, whatever their format,
//! so that a part of a file can be read as well as all of it.

mod commands;
mod keys;
mod values;

use crate::comparison::surplus;
use crate::{Inspection, Key, Rule, Versions};

/// Longer files are not written by hand.
const MOST_LINES: usize = 5000;
const MOST_CHANGED: usize = 16;

#[derive(Debug)]
struct Line<'a> {
    number: usize,
    indent: usize,
    /// Without its indentation and its comment.
    text: &'a str,
}

impl Line<'_> {
    fn key(&self) -> Key {
        Key::of(self.text.trim_end_matches(','))
    }
}

fn lines(text: &str) -> Vec<Line<'_>> {
    let line = |(number, text): (usize, &'_ str)| {
        let bare = text.trim_start();
        let is_comment = sakshi_text::starts_with_any(bare, &["#", "//", ";", "<!--"]);
        (
            number,
            text.len() - bare.len(),
            if is_comment { 0 } else { bare.find(" #").unwrap_or(bare.len()) },
        )
    };
    let all = text.trim_start_matches('\u{feff}').lines().take(MOST_LINES).enumerate();
    let all = all.map(|it| (line(it), it.1)).map(|((number, indent, length), text)| Line {
        number,
        indent,
        text: sakshi_text::head(text[indent..indent + length].trim_end(), 2000),
    });
    all.filter(|it| !it.text.is_empty()).collect()
}

pub(crate) fn compare(versions: &Versions<'_>, found: &mut Inspection) {
    let [old, new] = [versions.old, versions.new].map(|it| lines(it.unwrap_or_default()));
    let (lost, gained) = (surplus(&old, &new, Line::key), surplus(&new, &old, Line::key));
    found.dropped.extend(lost.iter().map(|it| it.key()));
    keys::compare(versions, (&old, &new), found);
    if !versions.path.ends_with(".cfg") {
        commands::compare(versions, (&lost, &gained), &new, found);
    }
    // Where much is rearranged, what one line gives up another may bring in.
    if lost.len() + gained.len() > MOST_CHANGED {
        let others = found.signs.iter_mut().filter(|it| it.rule != Rule::ThresholdLowered);
        others.for_each(|it| it.needs_failure = true);
    }
    found.signs.sort_by_key(|it| (it.line, it.needs_failure));
    found.signs.dedup_by_key(|it| it.line);
}
