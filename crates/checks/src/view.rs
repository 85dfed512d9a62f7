//! How much of a check's output came through its pipe.

/// How much of a check's output was seen.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct View {
    /// Lines may be missing before the first, as after `tail`.
    pub lacks_start: bool,
    /// Lines may be missing after the last, as after `head`.
    pub lacks_end: bool,
    /// Each line has passed all of these.
    pub filters: Vec<Filter>,
}

/// A search that lets some lines through.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// Plain texts, of which a line must hold one. A leading `^` ties one to the line's start.
    /// Without any, nothing is known to come through.
    pub texts: Vec<String>,
    /// It lets the other lines through instead.
    pub inverts: bool,
    pub ignores_case: bool,
}

impl Filter {
    /// Whether the line is sure to come through.
    pub fn keeps(&self, line: &str) -> bool {
        let folded = |text: &str| if self.ignores_case { text.to_lowercase() } else { text.into() };
        let line = folded(line);
        let is_held = |text: &String| match text.strip_prefix('^') {
            Some(start) => line.starts_with(&folded(start)),
            None => line.contains(&folded(text)),
        };
        !self.texts.is_empty() && self.texts.iter().any(is_held) != self.inverts
    }
}

impl View {
    pub const WHOLE: Self = Self { lacks_start: false, lacks_end: false, filters: Vec::new() };
    pub const START: Self = Self { lacks_start: false, lacks_end: true, filters: Vec::new() };
    pub const END: Self = Self { lacks_start: true, lacks_end: false, filters: Vec::new() };

    pub(crate) fn is_whole(&self) -> bool {
        *self == Self::WHOLE
    }

    /// Whether one of these lines would have been seen, had the run ended with them.
    pub(crate) fn would_show(&self, lines: &str) -> bool {
        !self.lacks_end && lines.lines().any(|line| self.filters.iter().all(|it| it.keeps(line)))
    }
}
