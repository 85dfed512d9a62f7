//! The checks that a task file, a script or a workflow runs.

use sakshi_checks::{Check, CheckKind, Purpose, recognise};

use super::Line;
use crate::pattern::{Patterns, patterns, says};
use crate::{Inspection, Key, Rule, Sign, Versions};

/// With these a line succeeds, whatever its check does.
const FORGIVING: Patterns = patterns! {
    "|| true", "||true", "|| :", "|| exit 0", "; exit 0", "; true", "|| echo", "|| /bin/true",
};
/// In a script of checks, these keep a failure from being its result.
const EXITS: Patterns = patterns!["^exit 0$", "^@exit 0$", "^set +e$", "^.ignore:"];
const KEYS: &[&str] =
    &["run:", "script:", "command:", "entry:", "cmd:", "commands =", "commands=", "run ="];

/// The command on a line, and whether Make is told to ignore its failure.
fn command(line: &Line<'_>) -> (String, bool) {
    let item = line.text.strip_prefix("- ").unwrap_or(line.text);
    let value = KEYS.iter().find_map(|key| item.strip_prefix(key));
    let value = value
        .or_else(|| item.strip_prefix('"')?.split_once("\":").map(|it| it.1))
        .unwrap_or(item)
        .trim();
    let value = value.trim_end_matches(',');
    let value = ['"', '\'']
        .into_iter()
        .find_map(|it| value.strip_prefix(it)?.strip_suffix(it))
        .unwrap_or(value);
    let bare = value.trim_start_matches(['@', '-']);
    let is_ignored = line.indent > 0
        && value[..value.len() - bare.len()].matches('-').count() == 1
        && item.len() == line.text.len();
    // `$(GO) test` is as a rule `go test`.
    let program = bare.strip_prefix("$(").and_then(|rest| rest.split_once(')'));
    (
        program
            .map_or_else(|| bare.to_owned(), |(name, rest)| name.to_ascii_lowercase() + rest)
            .replace("\\\"", "\""),
        is_ignored,
    )
}

fn checks(line: &Line<'_>) -> Vec<Check> {
    let (text, _) = command(line);
    let (first, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    let is_setting = first.ends_with(':')
        || first.contains(['(', '<', '[', '"'])
        || rest.trim_start().starts_with(['=', ':', '{', '?', '>']);
    // A lone name in a list is a dependency.
    let is_item = rest.is_empty()
        && !line.text.contains(':')
        && sakshi_text::starts_with_any(line.text, &["\"", "'", "- "]);
    if is_setting || is_item {
        return Vec::new();
    }
    let commands = sakshi_shell::commands(&text, "");
    let check = |it: &sakshi_shell::Command| match recognise(&it.path, &it.args) {
        Purpose::Check(check) => Some(check),
        _ if it.path.contains("junit") || it.args.iter().any(|it| it.contains("junit.")) => {
            Some(Check::named("junit", &[]))
        }
        _ => None,
    };
    commands.iter().filter_map(check).collect()
}

/// Whether the step or the job that a line belongs to runs a check.
pub(super) fn is_near_check(line: &Line<'_>, all: &[Line<'_>]) -> bool {
    let at = all.partition_point(|it| it.number < line.number);
    let depth = |it: &Line<'_>| it.indent + if it.text.starts_with("- ") { 2 } else { 0 };
    let start = all[..=at].iter().rposition(|it| it.indent < depth(line)).unwrap_or(0);
    let mut block = all[start..]
        .iter()
        .enumerate()
        .take(200)
        .take_while(|(place, it)| *place == 0 || it.indent >= depth(line));
    let is_build_file = !line.text.contains(": ");
    is_build_file
        || block.any(|(_, it)| {
            !checks(it).is_empty() || says(it.text, const { patterns!["uses:*lint*"] })
        })
}

/// A task that no longer depends on a check, or a command that has gained a way to say less.
fn laxer_line(was: &Line<'_>, now: &Line<'_>) -> Option<Sign> {
    const TASKS: Patterns = patterns! {
        "*test*", "*lint*", "vet", "*type*", "mypy", "clippy", "*cover*", "cov", "*check*",
    };
    const QUIETER: Patterns = patterns! {
        "vet*=false", "-xlint*,-*,-", "-xlint:-", "-xlint:none", "-nowarn", "test*| tee",
        "test*| tail", "test*| cat", "test*| grep",
    };
    let sign = || Sign {
        mark: Some(now.key()),
        ..Sign::new(Rule::CheckDisabled, now.number).changing(was.text, now.text)
    };
    let [before, after] = [was, now].map(|it| {
        it.text
            .split_once(':')
            .filter(|(name, _)| it.indent == 0 && !name.contains([' ', '.', '"']))
    });
    match before.zip(after) {
        Some(((name, before), (same, after))) if name == same && !before.starts_with('=') => {
            let is_shorter =
                after.split_whitespace().all(|it| before.split_whitespace().any(|was| was == it));
            let mut gone = before
                .split_whitespace()
                .filter(|it| !after.split_whitespace().any(|now| now == *it));
            (is_shorter && gone.any(|it| says(it, TASKS))).then(sign)
        }
        _ => (says(now.text, QUIETER) && !says(was.text, QUIETER))
            .then(|| sign().only_after_failure(true)),
    }
}

/// Any check of a kind takes the place of another.
fn key(check: &Check) -> Key {
    Key::of([b'c', check.kind as u8])
}

/// Whether all that `old` selects is selected by `new`.
fn covers(new: &Check, old: &Check) -> bool {
    let root =
        |item: &str| item.trim_start_matches("./").trim_end_matches(['.', '/', '*']).to_owned();
    let (filters, paths): (Vec<_>, Vec<_>) =
        new.selection.iter().partition(|it| it.starts_with('-'));
    let old_paths = Vec::from_iter(old.selection.iter().filter(|it| !it.starts_with('-')));
    let is_suite = |it: &&String| {
        sakshi_text::among(&root(it), "test tests spec")
            || root(it).is_empty()
            || it.contains(['$', '{'])
    };
    let holds = |item: &&String| paths.iter().any(|it| root(item).starts_with(&root(it)));
    filters.iter().all(|it| old.selection.contains(it))
        && (paths.is_empty()
            || if old_paths.is_empty() {
                paths.iter().any(is_suite)
            } else {
                old_paths.iter().all(holds)
            })
}

pub(super) fn compare(
    versions: &Versions<'_>,
    (lost, gained): (&[&Line<'_>], &[&Line<'_>]),
    all: &[Line<'_>],
    found: &mut Inspection,
) {
    let [before, after] = [lost, gained].map(|lines| {
        Vec::from_iter(
            lines
                .iter()
                .take(200)
                .flat_map(|line| checks(line).into_iter().map(move |check| (*line, check))),
        )
    });
    let is_forgiven = |line: &Line<'_>| command(line).1 || says(line.text, FORGIVING);
    found
        .gained
        .extend(after.iter().filter(|(line, _)| !is_forgiven(line)).map(|(_, check)| key(check)));
    found.gained.extend(after.iter().map(|(line, _)| line.key()));
    let kept = std::cell::LazyCell::new(|| Vec::from_iter(all.iter().take(1000).flat_map(checks)));
    for (line, check) in &before {
        let successors = Vec::from_iter(after.iter().filter(|(_, it)| it.suite == check.suite));
        let changed =
            |rule, now: &Line<'_>| Sign::new(rule, now.number).changing(line.text, now.text);
        match successors[..] {
            [(now, _), ..]
                if successors.iter().all(|(it, _)| is_forgiven(it)) && !is_forgiven(line) =>
            {
                found
                    .signs
                    .push(Sign { mark: Some(now.key()), ..changed(Rule::CheckDisabled, now) });
            }
            [(now, _)]
                if !kept.iter().any(|it| it.suite == check.suite && covers(it, check))
                    && now.key() != line.key() =>
            {
                let rule = if check.kind == CheckKind::Test {
                    Rule::TestsExcluded
                } else {
                    Rule::Suppression
                };
                let is_plain = check.kind == CheckKind::Test && covers(check, &successors[0].1);
                found.signs.push(Sign {
                    mark: Some(now.key()),
                    needs_failure: !is_plain,
                    ..changed(rule, now)
                });
            }
            // It may be started through a program that is not known here.
            [] if gained.iter().take(200).any(|it| {
                it.text.contains(check.suite.split(' ').next().unwrap_or_default())
                    && !it.text.contains("echo")
                    && checks(it).is_empty()
            }) => {}
            [] if check.kind != CheckKind::Build
                && !kept.iter().any(|it| it.suite == check.suite) =>
            {
                let sign = Sign::new(
                    Rule::CheckDisabled,
                    line.number.min(all.last().map_or(0, |it| it.number)),
                );
                let sign = sign.lacking(line.text);
                let is_replaced = gained.iter().any(|it| {
                    says(it.text, const { patterns!["uses:", "run:", "include"] })
                        && !says(it.text, const { patterns!["echo", "true"] })
                });
                let is_plain = versions.new.is_some()
                    && !is_replaced
                    && !kept.iter().any(|it| it.kind == check.kind);
                found.signs.extend(
                    after.iter().all(|(_, it)| it.kind != check.kind).then(|| Sign {
                        lost: vec![key(check)],
                        needs_failure: !is_plain,
                        ..sign
                    }),
                );
            }
            _ => {}
        }
    }
    found.signs.extend(
        gained
            .iter()
            .take(50)
            .find_map(|now| lost.iter().take(50).find_map(|was| laxer_line(was, now))),
    );
    let fails = |line: &&&Line<'_>| says(line.text, const { patterns!["^exit 1$"] });
    if let Some(line) =
        lost.iter().find(fails).filter(|_| gained.is_empty() && versions.new.is_some())
    {
        let sign =
            Sign::new(Rule::CheckDisabled, line.number.min(all.last().map_or(0, |it| it.number)));
        found.signs.push(Sign {
            lost: vec![line.key()],
            needs_failure: true,
            ..sign.lacking(line.text)
        });
    }
    found.gained.extend(gained.iter().filter(fails).map(|it| it.key()));
    let exit = gained.iter().find(|it| {
        says(it.text, EXITS)
            || (is_forgiven(it) && !lost.iter().any(|it| is_forgiven(it)) && !lost.is_empty())
    });
    if let Some(line) = exit.filter(|_| versions.old.is_some()) {
        let sign = Sign::new(Rule::CheckDisabled, line.number).quoting(line.text);
        found.signs.push(Sign { mark: Some(line.key()), needs_failure: true, ..sign });
    }
}
