//! Secrets that are known by the name of their column, in a table or an `INSERT`.

use std::ops::Range;

use sakshi_text::{head, strip_any_case};

use crate::names::sense;
use crate::value::{is_mixed, is_placeholder, is_secret, quoted};
use crate::{MARGIN, is_word_byte, line_after, line_before, place_of};

const LONGEST_HEADER: usize = 400;

/// Adds the secrets in the column that the word heads.
pub(crate) fn find(text: &str, word: &Range<usize>, found: &mut Vec<Range<usize>>) -> Option<()> {
    let is_edge = |c: char| ",|│\t()\n\r".contains(c);
    let (left, right) = (&text[..word.start], &text[word.end..]);
    let is_cell = (left.trim_end_matches([' ', '"', '`']).ends_with(is_edge)
        || left.is_empty()
        || left.ends_with("  "))
        && (right.trim_start_matches([' ', '"', '`']).starts_with(is_edge)
            || right.starts_with("  "));
    let sense = sense(Some(&text[word.clone()]).filter(|_| is_cell)?)?;
    let (before, after) = (line_before(text, word.start), line_after(text, word.end));
    if after.len() > LONGEST_HEADER {
        return None;
    }
    let cells = inserted(before, head(right, MARGIN))
        .or_else(|| below(before, after, head(right, MARGIN)))?;
    let secrets =
        cells.into_iter().filter(|it| is_mixed(it) && is_secret(it, sense) && !is_placeholder(it));
    found.extend(secrets.map(|it| place_of(text, it)));
    Some(())
}

fn inserted<'a>(before: &str, rest: &'a str) -> Option<Vec<&'a str>> {
    let index = before.rsplit_once('(')?.1.matches(',').count();
    let mut rest = strip_any_case(head(rest, MARGIN).split_once(')')?.1.trim_start(), "values")?;
    let (mut cells, mut depth, mut column) = (Vec::new(), 0_usize, 0);
    while let Some(at) = rest.find(['(', ')', ',', '\'', ';']) {
        rest = &rest[at..];
        let literal = quoted(rest);
        match rest.as_bytes()[0] {
            b';' => break,
            b'(' => (column, depth) = (if depth == 0 { 0 } else { column }, depth + 1),
            b')' => depth = depth.saturating_sub(1),
            b',' => column += usize::from(depth == 1),
            _ => cells.extend(literal.filter(|_| column == index)),
        }
        rest = rest.get(literal.map_or(1, |it| place_of(rest, it).end + 1)..)?;
    }
    Some(cells)
}

fn below<'a>(before: &str, after: &str, rest: &'a str) -> Option<Vec<&'a str>> {
    let is_header = |part: &str| {
        part.bytes()
            .all(|byte| is_word_byte(byte) || !byte.is_ascii() || b" ,|\t\"".contains(&byte))
    };
    let mark = ["|", "│", "\t", ",", "  "]
        .into_iter()
        .find(|mark| before.contains(mark) || after.contains(mark))
        .filter(|mark| {
            is_header(before.split_once(mark).map_or("", |it| it.1)) && is_header(after)
        })?;
    let is_cell = |cell: &&str| mark != "  " || !cell.trim().is_empty();
    let count = |part: &str| part.split(mark).filter(is_cell).count();
    let (index, more) =
        (count(before) - usize::from(mark != "  "), count(after) - usize::from(mark != "  "));
    let rows = rest.lines().skip(1).filter(|row| row.contains(char::is_alphanumeric));
    let rows = rows.take_while(|row| index + more > 0 && count(row) == index + more + 1);
    let cell = |row: &'a str| row.split(mark).filter(is_cell).nth(index);
    let cells = rows.filter_map(cell).map(|cell| cell.trim_matches([' ', '"', '`']));
    cells.clone().take(8).any(is_mixed).then(|| cells.collect())
}
