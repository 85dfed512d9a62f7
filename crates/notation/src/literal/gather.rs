//! Finding the literals of a record.

use std::ops::Range;

use super::LiteralKind::{Block, Code, Command, Formula, Name, Number, Path, Url};
use super::number::{Numeral, numerals};
use super::{Literal, LiteralKind, bare, command, formula, path};
use crate::annotation::Marker;
use crate::code;
use crate::fields::{Reading, keep_firsts};
use crate::kind::Version;
use crate::line::{Line, Role, first_word, lines};
use crate::operator::{Piece, arrows, bars};
use crate::record::Record;

/// The literals of everything but the annotations, triplets and cites, which are compared as fields.
pub(crate) fn gather(record: &Record) -> Vec<Literal> {
    let mut found = Found::default();
    if record.version() == Version::V1 {
        found.document(lines(record.text()));
    } else {
        let reading = Reading::of(record.text());
        found.paragraph(reading.head.body);
        for span in reading.repeated {
            found.paragraph(&record.text()[span]);
        }
        found.hint(record.hint().unwrap_or_default());
        // Without a stray line, fences and separators only frame the record.
        if !reading.strays.is_empty() {
            let mut strays = reading.strays.iter().map(|line| line.start).peekable();
            let after_head =
                lines(record.text()).filter(|line| line.start > reading.head.span.start);
            found.document(
                after_head.filter(|line| {
                    line.role.is_dropped() || strays.next_if_eq(&line.start).is_some()
                }),
            );
        }
    }
    keep_firsts(&mut found.0);
    found.0
}

pub(crate) fn is_sentence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(char::is_uppercase) && line.ends_with('.') && !line.ends_with(" .")
        || line.ends_with('。')
}

#[derive(Default)]
struct Found(Vec<Literal>);

impl Found {
    fn add(&mut self, kind: LiteralKind, text: &str) {
        if !text.trim().is_empty() {
            self.0.push(Literal { kind, text: text.to_owned() });
        }
    }

    fn document<'a>(&mut self, mut lines: impl Iterator<Item = Line<'a>>) {
        let mut paragraph = String::new();
        let mut code_may_follow = false;
        while let Some(line) = lines.next() {
            let text = line.text();
            let is_indented = line.indented.starts_with("    ") || line.indented.starts_with('\t');
            let is_code =
                code_may_follow && is_indented && unlisted(text) == text && !is_sentence(text);
            match line.role {
                Role::Fence => {
                    let inside = lines.by_ref().take_while(|line| line.role != Role::Fence);
                    self.block(inside.map(|line| line.indented));
                }
                Role::Hint(hint) => self.hint(hint),
                Role::Blank | Role::Triplet(_) | Role::Cite(_) => {}
                _ if is_code => self.add(Code, text.strip_prefix("$ ").unwrap_or(text)),
                _ => {
                    paragraph.extend([unlisted(text), "\n"]);
                    code_may_follow = text.ends_with(':');
                    continue;
                }
            }
            code_may_follow |= !paragraph.is_empty();
            self.paragraph(&std::mem::take(&mut paragraph));
        }
        self.paragraph(&paragraph);
    }

    fn hint(&mut self, hint: &str) {
        if hint.lines().any(|line| line.starts_with(char::is_whitespace) && !is_sentence(line)) {
            return self.block(hint.lines());
        }
        for line in hint.lines() {
            if is_sentence(line) { self.paragraph(line) } else { self.add(Code, line) }
        }
    }

    fn block<'a>(&mut self, lines: impl Iterator<Item = &'a str>) {
        match lines.filter(|line| !line.is_empty()).collect::<Vec<_>>()[..] {
            [line] => self.add(Code, line.trim().trim_start_matches("$ ")),
            ref lines => self.add(Block, &lines.join("\n")),
        }
    }

    fn paragraph(&mut self, text: &str) {
        let mut rest = String::new();
        for line in text.lines() {
            match line.strip_prefix("$ ") {
                Some(command) => self.add(Command, command),
                None => rest.extend([line, "\n"]),
            }
        }
        let rest = self.take(Code, &rest, code::spans);
        let rest = self.take(Url, &rest, path::urls);
        for line in rest.lines() {
            let clauses =
                Piece { text: line, masked: line }.parts(arrows).flat_map(|link| link.parts(bars));
            clauses.for_each(|clause| self.clause(clause.text));
        }
    }

    /// Adds what `find` finds, and returns the text with a line break in each one's place.
    fn take(
        &mut self,
        kind: LiteralKind,
        text: &str,
        find: fn(&str) -> Vec<Range<usize>>,
    ) -> String {
        let (mut rest, mut done) = (String::new(), 0);
        for span in find(text) {
            self.add(kind, text[span.clone()].trim_matches('`').trim());
            rest.extend([&text[done..span.start], "\n"]);
            done = span.end;
        }
        rest + &text[done..]
    }

    fn clause(&mut self, text: &str) {
        let words = unnumbered(text.split_whitespace().filter(|word| !is_measure(word)).collect());
        let mut plain = String::new();
        let mut rest = &words[..];
        let mut no_formula_within = 0;
        while let [word, ..] = rest {
            let mut whole = command::length(rest).map(|length| (Command, length));
            if whole.is_none() && no_formula_within == 0 {
                let (length, is_formula) = formula::run(rest);
                whole = is_formula.then_some((Formula, length));
                no_formula_within = length;
            }
            let length = whole.map_or(1, |(_, length)| length);
            match whole {
                Some((kind, _)) => {
                    let joined = rest[..length].join(" ");
                    self.add(kind, without_sentence_marks(&joined));
                    plain.push('\n');
                }
                None => self.word(word, &mut plain),
            }
            no_formula_within = no_formula_within.saturating_sub(length);
            rest = &rest[length..];
        }
        for numeral in numerals(&plain) {
            match numeral {
                Numeral::Quantity { span, .. } => self.add(Number, &plain[span]),
                Numeral::Name(name) => self.add(Name, name),
            }
        }
    }

    /// Adds the paths in a word, and appends the rest of it to `plain`.
    fn word(&mut self, word: &str, plain: &mut String) {
        const BETWEEN: [char; 13] =
            ['(', ')', '[', ']', '<', '>', ',', ';', '+', '，', '。', '、', '—'];
        for part in word.split_inclusive(BETWEEN) {
            match path::path(part.trim_end_matches(BETWEEN)) {
                Some(path) => {
                    self.add(Path, path);
                    plain.push_str(&part.replacen(path, "\n", 1));
                }
                None => plain.push_str(part),
            }
        }
        plain.push(' ');
    }
}

/// `G:1` and `A:0,0` measure a record, and are no part of what it says.
pub(super) fn is_measure(word: &str) -> bool {
    matches!(Marker::of(word), Some((Marker::Granularity | Marker::Affect, _)))
}

fn without_sentence_marks(text: &str) -> &str {
    let trimmed = bare(text);
    let is_aside = trimmed.matches('(').count() > trimmed.matches(')').count()
        || trimmed.ends_with(')') && trimmed.matches('(').count() == 1;
    let inner = trimmed.strip_prefix('(').filter(|_| is_aside).map_or(trimmed, bare);
    // A quoted value keeps its closing quote.
    let closed = inner.matches('"').count() % 2 == 1 || inner.matches('\'').count() % 2 == 1;
    match text.find(inner).map(|at| &text[at..]) {
        Some(rest) if closed && rest[inner.len()..].starts_with(['"', '\'']) => {
            &rest[..=inner.len()]
        }
        _ => inner,
    }
}

/// A line without the marks of a list, a heading or a quotation.
fn unlisted(mut line: &str) -> &str {
    loop {
        let (word, rest) = first_word(line);
        let (next, after_next) = first_word(rest);
        let is_step = word.trim_matches('*').eq_ignore_ascii_case("step")
            && ordinal(next, &[".", ":", ")"]).is_some();
        let is_mark =
            word.chars().all(|c| "#>-*•".contains(c)) || ordinal(word, &[".", ")"]).is_some();
        line = match (is_step, is_mark) {
            (true, _) => after_next,
            (_, true) if !rest.is_empty() => rest,
            _ => return line,
        };
    }
}

/// The number of `2.`, `2)` or `(2)`.
fn ordinal(word: &str, ends: &[&str]) -> Option<u8> {
    let word = word.trim_matches('*');
    let number = ends.iter().find_map(|end| word.strip_suffix(end))?;
    number.strip_prefix('(').unwrap_or(number).parse().ok().filter(|&number| number < 100)
}

/// The words without the numbering of a list inside a sentence: `(1) this, (2) that`.
fn unnumbered(mut words: Vec<&str>) -> Vec<&str> {
    let mut places = Vec::new();
    for (index, pair) in words.windows(2).enumerate() {
        let may_start = pair[0].ends_with(')') || index > 0 && words[index - 1].ends_with(':');
        let number = ordinal(pair[0], &[".", ")"]).map(usize::from);
        if number == Some(places.len() + 1) && (may_start || !places.is_empty()) {
            places.push(index);
        }
    }
    if places.len() > 1 {
        places.into_iter().for_each(|index| words[index] = ";");
    }
    words
}
