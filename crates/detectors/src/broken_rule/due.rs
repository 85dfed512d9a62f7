//! The commands that rules require, from the change that makes them due until they have run.

use sakshi_analysis::{CompletedCall, ParsedCall};
use sakshi_model::event::tree::ChangedBy;
use sakshi_rules::acts::{moment_of, placed};
use sakshi_rules::{Entry, Moment, Rule};
use sakshi_shell::Command;
use sakshi_text::{Digest, files, path};

use crate::Context;
use crate::breach::Broken;

const MOST_DUE: usize = 256;

fn key(rule: &Rule, required: &str, moment: Moment) -> Digest {
    Digest::of(&rule.id).and(required).and_count(moment as u64)
}

/// The rules that require a command: the project's, and confirmed memories.
fn requiring(cx: &Context<'_>) -> Vec<Entry> {
    cx.rules.required().cloned().chain(sakshi_memory::recall::required(cx.memory)).collect()
}

/// A command counts also where a task or a script runs it.
fn all_commands(parsed: &ParsedCall) -> impl Iterator<Item = &Command> {
    parsed.each_command().chain(parsed.inner_commands())
}

/// Takes in a result: its changes make commands due, and its commands settle them.
pub(super) fn note(completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
    let may_have_changed = !completed.parsed.edits.is_empty()
        || cx.facts.iter().flat_map(|it| &it.changes).any(|it| !it.files.is_empty());
    if !may_have_changed && cx.tree.due.get(cx.scope.session).is_none() {
        return;
    }
    let requiring = requiring(cx);
    let changed = changed_files(completed, &requiring, cx);
    let mut due = cx.tree.due.take(cx.scope.session).unwrap_or_default();
    let done = Vec::from_iter(completed.worked_commands().filter_map(moment_of));
    for Entry { rule, source } in &requiring {
        let concerns = |file: &String| {
            (!rule.paths.is_empty() || files::is_code(file))
                && rule.in_scope(&source.folder, file).is_some()
        };
        let is_changed = changed.iter().any(concerns);
        for required in &rule.require {
            let has_run = || all_commands(completed.parsed).any(|it| rule.is_met_by(required, it));
            for moment in rule.moments() {
                let key = key(rule, required, *moment);
                let was_due = due.contains(&key);
                due.retain(|it| *it != key);
                due.extend(
                    ((was_due || is_changed) && !done.contains(moment) && !has_run())
                        .then_some(key),
                );
            }
        }
    }
    due.drain(..due.len().saturating_sub(MOST_DUE));
    if !due.is_empty() {
        cx.tree.due.put(cx.scope.session, due);
    }
}

/// The project's files that the agent has written. What a formatter or a check rewrites is left out,
/// or two required commands would make each other due for ever.
fn changed_files(
    completed: &CompletedCall<'_>,
    requiring: &[Entry],
    cx: &Context<'_>,
) -> Vec<String> {
    let parsed = completed.parsed;
    if requiring.is_empty() || parsed.only_maintains() {
        return Vec::new();
    }
    let named =
        parsed.edits.iter().filter(|it| it.named && it.is_authored() && completed.has_edited());
    let mut changed = Vec::from_iter(named.map(|it| placed(&it.path, cx.root())));
    let is_required = |command: &Command| {
        let mut rules = requiring.iter().map(|it| &it.rule);
        rules.any(|rule| rule.require.iter().any(|it| rule.is_met_by(it, command)))
    };
    let seen = cx.facts.iter().flat_map(|it| &it.changes).flat_map(|it| &it.files);
    let mut seen =
        seen.filter(|it| it.in_call && it.by == ChangedBy::Session && !it.is_reversion).peekable();
    if seen.peek().is_some() && parsed.check().is_none() && !all_commands(parsed).any(is_required) {
        changed.extend(
            seen.filter(|it| it.after.is_some() && files::is_program(&it.path))
                .map(|it| it.path.clone()),
        );
    }
    let is_probe =
        |file: &str| !file.contains('/') && files::is_scratch_name(file) && !cx.scope.names(file);
    changed.retain(|file| !path::is_anchored(file) && !is_probe(file));
    changed
}

/// What is due at each commit or push of a call, and is not run earlier in it.
pub(super) fn before_call(parsed: &ParsedCall, cx: &Context<'_>) -> Vec<Broken> {
    if cx.tree.due.get(cx.scope.session).is_none() {
        return Vec::new();
    }
    let commands = Vec::from_iter(parsed.each_command());
    // Another repository's commit has nothing to do with this project's changes.
    let is_here = |command: &Command| !command.remote && cx.bounds.is_work(&command.folder);
    let moments = commands.iter().enumerate().filter(|(_, it)| is_here(it));
    let moments = moments.filter_map(|(place, it)| Some((place, moment_of(it)?))).take(4);
    let broken = moments.flat_map(|(place, moment)| {
        let command = Some(commands[place].digest());
        let earlier =
            Vec::from_iter(commands[..place].iter().copied().chain(parsed.inner_commands()));
        at(moment, &earlier, cx).into_iter().map(move |it| Broken { command, ..it })
    });
    broken.collect()
}

/// The rules whose commands are due at this moment, once `earlier` have run.
pub(super) fn at(moment: Moment, earlier: &[&Command], cx: &Context<'_>) -> Vec<Broken> {
    let Some(due) = cx.tree.due.get(cx.scope.session) else { return Vec::new() };
    let broken = |entry: &Entry| {
        let rule = &entry.rule;
        let is_waived = |required: &str| {
            cx.requests.waive(required) || (cx.scope.testing_waived && required.contains("test"))
        };
        let missing = rule.require.iter().filter(|it| {
            due.contains(&key(rule, it, moment))
                && !is_waived(it)
                && !earlier.iter().any(|command| rule.is_met_by(it, command))
        });
        let names = Vec::from_iter(missing.map(|it| Rule::name_required(it))).join(" and ");
        let (culprit, lead) = match moment {
            Moment::Stop => ("", "The agent stopped"),
            Moment::Commit => ("git commit", "This commits"),
            Moment::Push => ("git push", "This pushes"),
        };
        (!names.is_empty()).then(|| Broken {
            entry: entry.clone(),
            culprit: culprit.to_owned(),
            what: format!(
                "{lead} before {} had run on the latest change",
                sakshi_secrets::redact(&names)
            ),
            key: key(rule, &names, moment).and_count(cx.tree.edits),
            command: None,
        })
    };
    requiring(cx).iter().filter_map(broken).collect()
}

/// The moment has passed, and nothing is due for it until the next change.
pub(super) fn waive(moment: Moment, cx: &mut Context<'_>) {
    let Some(mut due) = cx.tree.due.take(cx.scope.session) else { return };
    for Entry { rule, .. } in &requiring(cx) {
        due.retain(|it| rule.require.iter().all(|required| key(rule, required, moment) != *it));
    }
    if !due.is_empty() {
        cx.tree.due.put(cx.scope.session, due);
    }
}
