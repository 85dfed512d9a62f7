//! Quotes that Windows reads otherwise than they were meant.

use sakshi_text::among;

/// Neither PowerShell nor `cmd` escapes a quote with a backslash. So in `cmd /c "rd /s \"$dir\""`,
/// `rd` is also given a lone backslash, which is the root of the drive. Returns the program
/// that is struck so, in lower case.
pub(crate) fn given_root(line: &str) -> Option<String> {
    memchr::memmem::find(line.as_bytes(), b" \\\"")?;
    let line = line.to_ascii_lowercase();
    let (_, script) = line.split_once("cmd")?.1.split_once("/c ")?;
    let (before, _) = script.split_once(" \\\"")?;
    let mut words = before.split([' ', '"', '\'']).rev().filter(|it| !it.is_empty());
    words
        .find(|it| !it.starts_with('/'))
        .filter(|it| among(it, "rd rmdir del erase"))
        .map(String::from)
}
