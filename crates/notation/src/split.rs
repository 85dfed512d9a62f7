//! Cutting a stream into records.

use std::ops::Range;

use crate::fields::Reading;
use crate::kind::Version;
use crate::line::{Line, Role, lines};

/// The verbatim text of each record in a stream.
///
/// A record starts at a line with a TYPE tag, or at one without that reads as a head. Inside a hint
/// that takes a domain and also `G:`, `A:` or `→`, so that code such as `[package]` stays code. Prose
/// is cut into paragraphs. Only blank lines, `---` and the fences around records are left out.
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

#[derive(Default)]
struct Cutter {
    records: Vec<Range<usize>>,
    in_prose: bool,
    in_hint: bool,
    after_gap: bool,
    fence: Fence,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Fence {
    #[default]
    Closed,
    /// It holds records.
    Around,
    /// It was opened after the head of the latest record, and is part of it.
    Within,
}

impl Cutter {
    fn take(&mut self, line: &Line<'_>) {
        match (line.role, self.fence) {
            (Role::Blank, _) => self.after_gap = true,
            (Role::Fence, Fence::Closed) => self.fence = Fence::Within,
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
        if !self.records.is_empty() && !self.starts_record(line.role, &alone) {
            return self.extend(line);
        }
        self.records.push(line.span());
        self.in_prose = alone.version() == Version::V1;
        self.in_hint = false;
        if self.fence == Fence::Within {
            self.fence = Fence::Around;
        }
    }

    fn starts_record(&self, role: Role<'_>, alone: &Reading<'_>) -> bool {
        if role != Role::Unmarked {
            return role == Role::Typed;
        }
        let (version, has_domain) = (alone.version(), alone.head.domain.is_some());
        if self.in_hint {
            let arrow = version == Version::V2 && alone.head.body.contains('→');
            has_domain && (version > Version::V2 || arrow)
        } else if version > Version::V1 && (has_domain || !self.in_prose) {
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
