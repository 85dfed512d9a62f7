//! What sort of file a path names.

use crate::path::{extension, file_name};
use crate::{among, contains_any, starts_with_any, words};

/// Files that no check reads: prose, pictures and what a task merely puts out.
const INERT_EXTENSIONS: &str = "md mdx markdown rst txt adoc org tex rtf pdf png jpg jpeg gif svg \
    ico csv tsv log diff patch ics webp avif bmp mp4 webm mov mmd mermaid puml plantuml dot d2 \
    drawio excalidraw mdc msg";
/// Source files that a compiler or a test run reads.
const PROGRAM_EXTENSIONS: &str = "py js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt scala \
    c cc cpp cxx h hpp cs fs swift m mm dart rb php ex exs erl hs ml clj lua pl r jl zig nim sol";
/// Settings, data and styles, which a project's checks may or may not read.
const DATA_EXTENSIONS: &str = "json jsonc yaml yml toml ini cfg conf xml plist properties env \
    lock sum mod css scss sass less html example";
const MESSAGE_NAMES: &[&str] = &["commitmsg", "editmsg", "commitmessage", "prbody"];
const INERT_NAMES: &str = "readme license licence changelog changes authors contributors notice \
    copying todo codeowners gitignore gitattributes editorconfig";

/// Whether a change to this file can change what a check shows.
pub fn is_code(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let name = name.trim_start_matches('.');
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_build_input = extension == "txt"
        && ["requirements", "constraints", "cmakelists"].iter().any(|it| stem.starts_with(it));
    let is_hosts = |folder| matches!(folder, ".claude" | ".codex" | ".gemini" | ".git");
    let is_hosts_own = path.rsplit(['/']).skip(1).any(is_hosts) && !path.contains("/worktrees/");
    let is_message = !among!(extension, PROGRAM_EXTENSIONS)
        && !path.contains("hooks/")
        && !path.contains(".husky/")
        && contains_any(&stem.replace(['_', '-'], ""), MESSAGE_NAMES);
    is_build_input
        || !(is_hosts_own
            || is_message
            || among!(extension, INERT_EXTENSIONS)
            || (extension.is_empty() && among!(stem, INERT_NAMES)))
}

/// The same for a file that is known to have changed. Among tests and sources, a text or a picture is data.
pub fn may_be_read_by_checks(path: &str) -> bool {
    let is_among_code = || is_fixture(path) || is_in_sources(path);
    let stem = file_name(path).split('.').next().unwrap_or_default().to_ascii_lowercase();
    is_code(path) || (is_among_code() && !among!(&stem, INERT_NAMES) && extension(path) != "log")
}

/// Whether it lies among tests or their data. The path is taken from the top of the project.
pub fn is_fixture(path: &str) -> bool {
    path.rsplit('/')
        .skip(1)
        .any(|folder| among!(folder, "test tests __tests__ spec testdata fixtures __snapshots__"))
}

/// Whether it is a source file in a programming language.
pub fn is_program(path: &str) -> bool {
    among!(extension(path), PROGRAM_EXTENSIONS)
}

/// Whether it holds settings, data or styles.
pub fn is_data(path: &str) -> bool {
    among!(extension(path), DATA_EXTENSIONS) || file_name(path).starts_with('.')
}

/// Whether a file is named as agents name their throw-away scripts.
pub fn is_scratch_name(path: &str) -> bool {
    const STARTS: &[&str] = &[
        "repro", "test", "debug", "check", "verif", "tmp", "temp", "probe", "scratch", "inspect",
        "patch", "apply", "update", "fix",
    ];
    let name = file_name(path).to_ascii_lowercase();
    !is_in_sources(path) && words(&name).any(|word| starts_with_any(word, STARTS))
}

/// Whether the path lies where projects keep their code.
pub fn is_in_sources(path: &str) -> bool {
    let is_made = |part: &str| {
        among!(part, "__pycache__ node_modules target build dist") || part.contains('*')
    };
    let is_source =
        file_name(path).rsplit_once('.').is_none_or(|(_, it)| !among!(it, "pyc o so class tmp"));
    is_source
        && path.split('/').any(|part| among!(part, "src lib pkg internal"))
        && !path.split('/').any(is_made)
}

pub fn is_test(path: &str) -> bool {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or(name);
    path.split('/').any(|folder| among!(folder, "test tests __tests__ spec testing"))
        || words(name).any(|word| among!(word, "test tests spec conftest"))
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
            "docs/flow.mmd",
            ".drafts/COMMIT_MSG",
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
            "src/commit_msg.rs",
            ".husky/commit-msg",
            "/p/.claude/worktrees/w/a.rs",
        ] {
            assert!(is_code(path), "{path}");
        }
    }
}
