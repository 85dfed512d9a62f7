//! The first line of a record, cut into brackets, body and annotation words.

use std::ops::Range;

use crate::annotation::Marker;
use crate::code;
use crate::kind::Kind;
use crate::line::{Line, bracket, last_word};

#[derive(Debug, Default)]
pub(crate) struct Head<'a> {
    pub(crate) text: &'a str,
    pub(crate) span: Range<usize>,
    pub(crate) kind: Option<Kind>,
    pub(crate) domain: Option<&'a str>,
    pub(crate) body: &'a str,
    pub(crate) body_start: usize,
    /// In reading order.
    pub(crate) annotations: Vec<Annotation<'a>>,
}

#[derive(Debug)]
pub(crate) struct Annotation<'a> {
    pub(crate) marker: Marker,
    pub(crate) value: &'a str,
    pub(crate) span: Range<usize>,
}

impl<'a> Head<'a> {
    pub(crate) fn of(line: &Line<'a>) -> Head<'a> {
        let (text, span) = (line.text(), line.span());
        let typed = bracket(text).and_then(|(tag, rest)| Some((Kind::from_tag(tag)?, rest)));
        let (kind, rest) = typed.map_or((None, text), |(kind, rest)| (Some(kind), rest));
        let (domain, mut body) =
            bracket(rest).map_or((None, rest), |(word, rest)| (Some(word), rest));
        let body_start = span.end - body.len();

        let mut annotations = Vec::new();
        let mut located = false;
        loop {
            let (before, word) = last_word(body);
            let Some((marker, value)) = Marker::of(word) else { break };
            if marker == Marker::Location && std::mem::replace(&mut located, true) {
                break;
            }
            let end = body_start + body.len();
            annotations.push(Annotation { marker, value, span: end - word.len()..end });
            body = before;
        }
        annotations.reverse();
        Head { text, span, kind, domain, body, body_start, annotations }
    }

    pub(crate) fn find(&self, marker: Marker) -> Option<&Annotation<'a>> {
        self.annotations.iter().find(|annotation| annotation.marker == marker)
    }

    /// Where the Markdown mark of a list or heading is, if the head starts with one.
    pub(crate) fn markdown(&self) -> Option<Range<usize>> {
        let marked = ["- ", "* ", "**", "#"].iter().any(|mark| self.text.starts_with(mark));
        marked.then(|| self.span.start..self.span.start + 1)
    }

    /// Where the first full stop is that makes sentences of the body.
    pub(crate) fn full_stop(&self) -> Option<Range<usize>> {
        let stop = sentence_end(&code::masked(self.body))?;
        Some(self.body_start + stop.start..self.body_start + stop.end)
    }
}

/// The first full stop that ends a sentence, in a text whose code is masked.
pub(crate) fn sentence_end(masked: &str) -> Option<Range<usize>> {
    masked.match_indices(['.', '。']).find_map(|(at, stop)| {
        let rest = &masked[at + stop.len()..];
        let capital = rest.starts_with(char::is_whitespace)
            && rest.trim_start().starts_with(char::is_uppercase);
        (rest.is_empty() || stop == "." && capital).then_some(at..at + stop.len())
    })
}
