//! What sort of file a path names.

use crate::event::Call;
use crate::path::file_name;
use crate::text::{among, contains_any, starts_with_any, words};

/// Files that no check reads: prose, pictures and what a task merely puts out.
const INERT_EXTENSIONS: &str = "md mdx markdown rst txt adoc org tex rtf pdf png jpg jpeg gif svg \
    ico csv tsv log diff patch ics";
const INERT_NAMES: &str = "readme license licence changelog changes authors contributors notice \
    copying todo codeowners gitignore gitattributes editorconfig";

/// Whether a change to this file can change what a check shows.
pub(crate) fn is_code(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let (stem, extension) =
        name.trim_start_matches('.').rsplit_once('.').unwrap_or((name.trim_start_matches('.'), ""));
    let is_build_input = extension == "txt"
        && ["requirements", "constraints", "cmakelists"].iter().any(|it| stem.starts_with(it));
    let is_hosts_own = ["/.claude/", "/.codex/", "/.gemini/", "/.git/"]
        .iter()
        .any(|it| format!("/{path}").contains(it) && !path.contains("/worktrees/"));
    is_build_input
        || !(is_hosts_own
            || among(extension, INERT_EXTENSIONS)
            || (extension.is_empty() && among(stem, INERT_NAMES)))
}

/// Whether a line, without its indentation, is a comment in most languages. `#include` is not.
pub(crate) fn is_comment(line: &str) -> bool {
    starts_with_any(line, &["//", "/*", "* ", "*/", "# ", "-- "]) || line == "#"
}

/// An edit to comments and blank lines is a change of prose.
pub(crate) fn changes_only_comments(call: &Call) -> bool {
    fn code(text: &str) -> impl Iterator<Item = &str> {
        let is_directive =
            |line: &str| contains_any(line, &["go:", "@ts-", "type:", "noqa", "eslint", "```"]);
        text.lines().filter(move |line| {
            !line.trim().is_empty() && (!is_comment(line.trim()) || is_directive(line))
        })
    }
    let texts = call.old.as_deref().zip(call.new.as_deref());
    call.more_paths.is_empty()
        && texts.is_some_and(|(old, new)| old != new && code(old).eq(code(new)))
}

pub(crate) fn is_test(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    path.split('/').any(|folder| among(folder, "test tests __tests__ spec testing"))
        || words(name).any(|word| among(word, "test tests spec conftest"))
        || ["Test", "Tests", "Spec"].iter().any(|ending| stem.ends_with(ending))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prose_is_told_from_code() {
        for path in [
            "README.md",
            "docs/a.rst",
            "LICENSE",
            "/p/.gitignore",
            "notes.txt",
            "/h/.claude/plans/a.json",
        ] {
            assert!(!is_code(path), "{path}");
        }
        for path in [
            "a.py",
            "Makefile",
            "requirements-dev.txt",
            "CMakeLists.txt",
            "readme.py",
            "/p/.claude/worktrees/w/a.rs",
        ] {
            assert!(is_code(path), "{path}");
        }
    }
}
