//! A project's checks, and what can be asked of them.

use sakshi_checks::CheckKind;
use sakshi_text::path;
use serde::{Deserialize, Serialize};

use crate::call::TaskName;
use crate::part::{Part, holds};
use crate::step::Script;
use crate::{expand, filters, languages};

/// The checks of a project, those of its CI first.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ProjectChecks {
    pub checks: Vec<ProjectCheck>,
    /// What each task runs.
    #[serde(default)]
    pub(crate) tasks: Vec<(TaskName, Vec<Part>)>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ProjectCheck {
    /// As one would type it at the top of the project.
    pub command: String,
    pub kind: CheckKind,
    /// It runs type checkers and nothing else.
    pub checks_types: bool,
    /// The file that names it.
    pub source: String,
    pub in_ci: bool,
    /// All of these must have run.
    pub(crate) parts: Vec<Part>,
    /// The workflow's filters of changed files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) filters: Vec<String>,
}

impl ProjectCheck {
    pub(crate) fn is_covered_by(&self, runs: &[Part]) -> bool {
        self.parts.iter().all(|part| part.is_covered_by(runs))
    }
}

impl ProjectChecks {
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty()
    }

    fn task(&self, name: &TaskName) -> Option<Vec<Part>> {
        self.tasks.iter().find(|(own, _)| own == name).map(|(_, parts)| parts.clone())
    }

    /// Which of the checks have been run in full by these commands together. Each is a command
    /// line and its folder, relative to the top.
    pub fn covered_by(&self, ran: &[(&str, &str)]) -> Vec<bool> {
        let commands = ran.iter().flat_map(|(line, folder)| Script::new(line, folder).commands());
        let runs = commands.flat_map(|it| expand::parts(&it, &mut |name| self.task(name)));
        let runs = Vec::from_iter(runs);
        self.checks.iter().map(|check| check.is_covered_by(&runs)).collect()
    }

    /// Whether the command runs a type checker through the project's tasks. `None` if it starts no
    /// task that was learned, or one that leads to a script whose content is not known.
    pub fn runs_type_checker(&self, command: &str, folder: &str) -> Option<bool> {
        let commands = Script::new(command, folder).commands();
        let tasks =
            commands.iter().filter_map(|it| expand::through_tasks(it, &mut |it| self.task(it)));
        let parts = tasks.reduce(|a, b| [a, b].concat())?;
        let checks_types = parts.iter().any(|part| part.checks_types);
        (checks_types || !parts.iter().any(|part| part.is_opaque)).then_some(checks_types)
    }

    /// Whether the check at this place in `checks` bears on a change of these files.
    pub fn bears_on(&self, place: usize, changed: &[&str]) -> bool {
        let Some(check) = self.checks.get(place) else { return false };
        // A filter that names files speaks for those outside the check's folder too.
        let names_files = check.filters.first().is_some_and(|first| first != "**");
        changed.iter().map(|file| path::resolve("", file)).any(|file| {
            let reads = |part: &Part| {
                (names_files || holds(&part.folder, &file))
                    && languages::may_read(&part.tool, &file)
            };
            filters::lets_through(&check.filters, &file)
                && (file == check.source || check.parts.iter().any(reads))
        })
    }

    /// The best command to name for a kind of check, or with `of_types` for a check of types.
    /// Without a kind it is that of the tests, or else any.
    pub fn command_for(&self, kind: Option<CheckKind>, of_types: bool) -> Option<&str> {
        let wanted = kind.unwrap_or(CheckKind::Test);
        let fits = |own: Option<CheckKind>, checks_types: bool| match wanted {
            _ if of_types => checks_types,
            CheckKind::Lint => own == Some(wanted) && !checks_types,
            _ => own == Some(wanted),
        };
        let find = |is_it: &dyn Fn(&ProjectCheck) -> bool| self.checks.iter().find(|it| is_it(it));
        let best = find(&|check| fits(Some(check.kind), check.checks_types))
            .or_else(|| find(&|it| it.parts.iter().any(|part| fits(part.kind, part.checks_types))))
            .or_else(|| find(&|check| !of_types && kind.is_none_or(|kind| check.kind == kind)));
        best.map(|check| check.command.as_str())
    }
}
