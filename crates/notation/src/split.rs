//! Cutting a stream into records.

use std::ops::Range;

use crate::fields::Reading;
use crate::kind::Version;
use crate::line::{Line, Role, lines};

/// The verbatim text of each record in a stream.
///
/// A record starts at a line with a TYPE tag, or at one without that reads as a head. Inside a hint
/// that takes a domain, one of `G:`, `A:` and `→`, and no deeper indentation, so that code stays code.
/// Prose is cut into paragraphs. Only blank lines, `---` and the fences around records are left out.
///
/// ```
/// let stream = "[db] wal→durable G:0 A:0,0\n[ε] PRAGMA journal_mode=WAL\n[ci] cache→fast G:0 A:0,0";
/// assert_eq!(sakshi_notation::split(stream).len(), 2);
/// ```
pub fn split(stream: &str) -> Vec<&str> {
    let mut cutter = Cutter::default();
    lines(stream).for_each(|line| cutter.take(&line));
    cutter.records.into_iter().map(|span| &stream[span]).collect()
}

/// Whether a line, read alone, is so plainly a head that it is no part of a hint before it.
pub(crate) fn ends_hint(alone: &Reading<'_>) -> bool {
    let version = alone.version();
    let has_arrow = version == Version::V2 && alone.head.body.contains('→');
    alone.head.domain.is_some() && (version > Version::V2 || has_arrow)
}

#[derive(Default)]
struct Cutter {
    records: Vec<Range<usize>>,
    head_indent: usize,
    in_prose: bool,
    in_hint: bool,
    after_gap: bool,
    fence: Fence,
    fence_start: usize,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Fence {
    #[default]
    Closed,
    /// It holds records.
    Around,
    /// It is part of the latest record, unless another starts inside it.
    Within,
}

impl Cutter {
    fn take(&mut self, line: &Line<'_>) {
        match (line.role, self.fence) {
            (Role::Blank, _) => self.after_gap = true,
            (Role::Fence, Fence::Closed) => {
                (self.fence, self.fence_start) = (Fence::Within, line.span().start)
            }
            (Role::Fence, Fence::Within) => {
                self.fence = Fence::Closed;
                self.extend(line);
            }
            (Role::Fence, Fence::Around) => {
                (self.fence, self.in_hint, self.after_gap) = (Fence::Closed, false, true);
            }
            (role, _) => {
                self.take_text(line);
                self.in_hint =
                    matches!(role, Role::Hint(_)) || self.in_hint && role == Role::Unmarked;
                self.after_gap = false;
            }
        }
    }

    fn take_text(&mut self, line: &Line<'_>) {
        let alone = Reading::of(line.text());
        if !self.records.is_empty() && !self.starts_record(line, &alone) {
            return self.extend(line);
        }
        let mut span = line.span();
        self.in_prose = alone.version() == Version::V1;
        self.in_hint = false;
        self.head_indent = line.indent();
        match self.fence {
            Fence::Within if self.in_prose && self.records.is_empty() => {
                span.start = self.fence_start
            }
            Fence::Within => self.fence = Fence::Around,
            _ => {}
        }
        self.records.push(span);
    }

    fn starts_record(&self, line: &Line<'_>, alone: &Reading<'_>) -> bool {
        if line.role != Role::Unmarked {
            return line.role == Role::Typed;
        }
        if self.in_hint {
            line.indent() <= self.head_indent && ends_hint(alone)
        } else if alone.version() > Version::V1 && (alone.head.domain.is_some() || !self.in_prose) {
            true
        } else {
            self.after_gap && self.fence != Fence::Within
        }
    }

    fn extend(&mut self, line: &Line<'_>) {
        if let Some(record) = self.records.last_mut() {
            record.end = line.span().end;
        }
    }
}
