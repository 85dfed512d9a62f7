//! Why a settings file was left alone.

use std::io;
use std::path::{Path, PathBuf};

/// A file that could not be read, understood or written. It has not been changed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct SettingsError {
    pub file: PathBuf,
    /// The line at fault, from 1, if the fault is in the text.
    pub line: Option<usize>,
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
pub struct TextError {
    pub(crate) line: usize,
    pub(crate) cause: String,
}

impl TextError {
    /// A fault at this offset into the text.
    pub fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        let breaks = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Self { line: breaks + 1, cause: cause.into() }
    }

    pub(crate) fn in_file(self, file: &Path) -> SettingsError {
        SettingsError { file: file.to_owned(), line: Some(self.line), cause: self.cause }
    }
}
