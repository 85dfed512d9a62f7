//! What task runners and CI services put before each line that they pass on.

use crate::output::bare;
use crate::tasks::Task;

const LONGEST_LABEL: usize = 100;

/// The task that a line is labelled with, if one is named, and the line without its label.
pub(crate) fn split(line: &str) -> Option<(Option<&str>, &str)> {
    if let Some(rest) = after_time(line).or_else(|| line.strip_prefix(['│', '┃'])) {
        let rest = bare(rest);
        return Some(of_task(rest).unwrap_or((None, rest)));
    }
    of_task(line)
}

/// The line without its label.
pub(crate) fn unlabelled(line: &str) -> &str {
    let line = bare(line);
    split(line).map_or(line, |(_, rest)| rest)
}

fn of_task(line: &str) -> Option<(Option<&str>, &str)> {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    if first.len() > LONGEST_LABEL {
        return None;
    }
    // `[lint] …`
    if let Some(task) = first.strip_prefix('[').and_then(|first| first.strip_suffix(']')) {
        return Some((Some(task), bare(rest)));
    }
    // Turborepo's `app:lint: …`
    if let Some((_, task)) = first.strip_suffix(':').and_then(|first| first.split_once(':')) {
        return Task::named(task).map(|_| (Some(task), bare(rest)));
    }
    let rest = rest.trim_start();
    let (second, after) = rest.split_once(' ').unwrap_or((rest, ""));
    // Compose's `app-1  | …` and BuildKit's `#8 0.41 …`
    let is_service = second == "|" && first.contains(['-', '_']);
    if is_service || (first.starts_with('#') && second.contains('.') && is_number(second)) {
        return Some((None, bare(after)));
    }
    // A workspace's `packages/app lint: …`, and `packages/app lint$ …` before the command.
    let task = second.strip_suffix([':', '$']).filter(|_| first.starts_with(is_of_package))?;
    Task::named(task)?;
    Some((Some(task), bare(if second.ends_with('$') { &rest[task.len()..] } else { after })))
}

fn is_of_package(first: char) -> bool {
    first.is_ascii_lowercase() || matches!(first, '@' | '.')
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// What follows `2026-01-31T12:00:00.0Z `, at a line's start or after a job's and a step's name.
fn after_time(line: &str) -> Option<&str> {
    [Some(line), line.splitn(3, '\t').nth(2)].into_iter().flatten().find_map(|field| {
        let is_time = field.starts_with("20") && field.as_bytes().get(10) == Some(&b'T');
        field.split_once(' ').filter(|(time, _)| is_time && time.ends_with('Z')).map(|it| it.1)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_told_from_a_line_s_own_words() {
        for (line, expected) in [
            ("[test:unit] 2 passed", Some((Some("test:unit"), "2 passed"))),
            ("@shop/web:lint: 0 errors", Some((Some("lint"), "0 errors"))),
            ("apps/web test: 2 passed", Some((Some("test"), "2 passed"))),
            ("apps/web test$ jest", Some((Some("test"), "$ jest"))),
            ("web-1  | 2 passed", Some((None, "2 passed"))),
            ("#8 0.41 2 passed", Some((None, "2 passed"))),
            ("unit\tRun\t2026-01-31T12:00:00.1Z ok  \tshop\t1s", Some((None, "ok  \tshop\t1s"))),
            ("cart.go:3:1: 2 passed", None),
            ("Failing tests: 2", None),
            ("12 | 2 passed", None),
        ] {
            assert_eq!(split(line), expected, "{line}");
        }
    }
}
