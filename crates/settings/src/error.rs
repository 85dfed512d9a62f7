//! Why a settings file was left alone.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use sakshi_supervisor::slips::Syntax;

/// A file that could not be read, understood or written. It has not been changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct SettingsError {
    /// The file.
    pub file: PathBuf,
    /// The line at fault, from 1, if the fault is in the text.
    pub line: Option<usize>,
    /// What is wrong, in plain words.
    pub cause: String,
}

impl SettingsError {
    pub(crate) fn new(file: &Path, cause: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.into() }
    }

    pub(crate) fn io(file: &Path, verb: &str, error: &io::Error) -> Self {
        Self::new(file, format!("cannot {verb} it: {error}"))
    }
}

/// A fault in a text whose file is not known here.
#[derive(Debug)]
pub(crate) struct Flaw {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl Flaw {
    pub(crate) fn at(text: &[u8], offset: usize, cause: impl Into<String>) -> Self {
        let breaks = text.iter().take(offset).filter(|&&byte| byte == b'\n').count();
        Self { line: breaks + 1, cause: cause.into() }
    }

    /// Adds the slip in its line, if a known one is to blame.
    pub(crate) fn explained(self, syntax: Syntax, text: &str) -> Self {
        Self { cause: syntax.explain(&self.cause, text, self.line), ..self }
    }

    pub(crate) fn of_toml(text: &str, span: Option<Range<usize>>, message: &str) -> Self {
        let offset = span.map_or(0, |span| span.start);
        Self::at(text.as_bytes(), offset, format!("not valid TOML: {message}"))
            .explained(Syntax::Toml, text)
    }

    pub(crate) fn in_file(self, file: &Path) -> SettingsError {
        SettingsError { file: file.to_owned(), line: Some(self.line), cause: self.cause }
    }
}
