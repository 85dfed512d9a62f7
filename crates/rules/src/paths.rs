//! Patterns of paths, much as Git's ignore files have them.

use sakshi_text::glob;
use sakshi_text::path::{ancestry, from_home, is_anchored};

/// A pattern stands for at most this many once its braces are opened.
const MOST_CHOICES: usize = 64;

/// Whether a pattern names the file or a folder above it. Only one that begins with `/` or `~` is
/// tied to the top of the project, and only such a one reaches outside it.
pub(crate) fn covers(pattern: &str, file: &str) -> bool {
    let file = file.to_lowercase();
    choices(pattern).iter().any(|pattern| {
        let pattern = pattern.trim_end_matches('/');
        let pattern = pattern.strip_suffix("/**").unwrap_or(pattern);
        let is_it = |pattern: &str, file: &str| ancestry(file).any(|it| glob::matches(pattern, it));
        match (is_anchored(pattern), is_anchored(&file)) {
            (true, true) => {
                is_it(pattern, &file) || from_home(&file).is_some_and(|it| is_it(pattern, &it))
            }
            (true, false) => is_it(pattern.trim_start_matches('/'), &file),
            (false, true) => false,
            (false, false) => is_it(&format!("**/{}", pattern.trim_start_matches("./")), &file),
        }
    })
}

pub(crate) fn any_covers(patterns: &[String], file: &str) -> bool {
    patterns.iter().any(|pattern| covers(pattern, file))
}

/// For each form of the pattern, a text that every path which it covers must hold.
pub(crate) fn cues(pattern: &str) -> impl Iterator<Item = String> {
    choices(pattern).into_iter().map(|pattern| {
        let parts = pattern.split(['*', '/', '~']).filter(|it| *it != ".");
        parts.max_by_key(|it| it.len()).unwrap_or_default().to_owned()
    })
}

/// `*.{ts,tsx}` as `*.ts` and `*.tsx`, in lower case.
fn choices(pattern: &str) -> Vec<String> {
    let (mut open, mut done) = (vec![pattern.replace('\\', "/").to_lowercase()], Vec::new());
    while let Some(pattern) = open.pop().filter(|_| done.len() < MOST_CHOICES) {
        let braced =
            pattern.split_once('{').and_then(|(start, rest)| Some((start, rest.split_once('}')?)));
        match braced {
            Some((start, (list, end))) => {
                open.extend(list.split(',').map(|it| [start, it.trim(), end].concat()));
            }
            None => done.push(pattern),
        }
    }
    done
}
