//! Chooses a project's checks from its CI, then its tasks, then its manifests.

use sakshi_checks::CheckKind;
use sakshi_shell::Command;
use sakshi_text::{among, path, steers};

use crate::call::{Call, TaskName, named};
use crate::expand::Expander;
use crate::files::{Files, Reader, is_inside};
use crate::holes::{cut, has_hole, quoted};
use crate::part::Part;
use crate::project::{ProjectCheck, ProjectChecks};
use crate::step::Step;
use crate::taskfiles::{FAMILIES, LOCK_FILES};
use crate::{github, manifests, pipelines};

const MOST_CHECKS: usize = 12;
const MOST_CANDIDATES: usize = 64;
const MOST_COMMANDS: usize = 3000;
const LONGEST_COMMAND: usize = 200;
/// Of the parts of all tasks that are kept, beyond those that the checks start.
const MOST_KEPT: usize = 128;
const MOST_FOLDERS: usize = 16;
/// The tasks that a person would run, the likeliest first.
const USUAL_TASKS: &str = "test tests test:unit test-unit unit lint typecheck type-check \
    check-types check:types types typing mypy clippy vet phpstan check verify ci py build";
/// Folders whose manifests are not the project's own.
const FOREIGN: &str = "node_modules vendor third_party target build dist docs doc examples example \
    test tests testdata fixtures scripts tools bench benches benchmarks fuzz venv";
/// Of the variables before a command, these only shape a report.
const REPORTING: &[&str] = &["COLOR", "COVERAGE", "PROFILE", "JUNIT"];

/// Learns the checks of the project. A file that cannot be read costs only its own.
pub fn learn(files: &dyn Files) -> ProjectChecks {
    let reader = Reader::new(files);
    let mut learner =
        Learner { expander: Expander::new(&reader), checks: Vec::new(), left: MOST_COMMANDS };
    let mut steps = [github::steps(&reader), pipelines::steps(&reader)].concat();
    steps.sort_by_key(|step| step.is_remote);
    for step in &steps {
        learner.candidates(step, true).into_iter().for_each(|check| learner.add(check));
    }
    let has_ci = !learner.checks.is_empty();
    learner.add_own(&reader, "");
    if !has_ci {
        let top = reader.list("");
        let folders = top.iter().filter(|name| !name.contains('.') && !among(name, FOREIGN));
        // A manifest like the top's belongs to a member of the top's workspace.
        let is_shared = |name: &String| {
            top.contains(name)
                && among(
                    name,
                    "Cargo.toml pom.xml package.json build.gradle build.gradle.kts Makefile",
                )
        };
        let has_tests = learner.checks.iter().any(|check| check.kind == CheckKind::Test);
        let is_own = |folder: &&String| {
            let names = reader.list(folder);
            !(names.is_empty() || has_tests && names.iter().any(is_shared))
        };
        folders
            .take(2 * MOST_FOLDERS)
            .filter(is_own)
            .take(MOST_FOLDERS)
            .for_each(|it| learner.add_own(&reader, it));
    }
    learner.finish()
}

/// Whether a change of this file may change what is learned.
pub fn is_source(path: &str) -> bool {
    let (name, extension) = (path::file_name(path), path::extension(path));
    let is_of_ci = |folder: &str| {
        among(folder, ".github .forgejo .gitea .gitlab .ci ci") || folder.starts_with(".gitlab")
    };
    let is_pipeline = among(extension, "yml yaml")
        && (path.split('/').any(is_of_ci)
            || name.starts_with("action.")
            || name.contains("gitlab-ci"));
    is_pipeline
        || among(path, pipelines::FILES)
        || extension == "mk"
        || name.starts_with("Makefile")
        || FAMILIES.iter().any(|row| among(name, row.1))
        || LOCK_FILES.iter().any(|row| among(name, row.1))
        || manifests::is_manifest(name)
}

struct Learner<'a> {
    expander: Expander<'a>,
    checks: Vec<ProjectCheck>,
    left: usize,
}

/// A kind of check, with type checkers apart from the rest.
fn sort_of(kind: Option<CheckKind>, checks_types: bool) -> Option<CheckKind> {
    kind.filter(|_| !checks_types)
}

impl Learner<'_> {
    fn candidates(&mut self, step: &Step, in_ci: bool) -> Vec<ProjectCheck> {
        let commands = if self.left > 0 { step.script.binding_commands() } else { Vec::new() };
        self.left = self.left.saturating_sub(commands.len());
        commands.into_iter().filter_map(|command| self.candidate(command, step, in_ci)).collect()
    }

    fn candidate(&mut self, whole: Command, step: &Step, in_ci: bool) -> Option<ProjectCheck> {
        let command = cut(whole.clone());
        let tasks = |command| Call::of(command).map(|call| call.tasks).unwrap_or_default();
        // With its task cut out, `make` would mean another one. Plain `tox` runs them all.
        let has_lost_task = tasks(&whole) != tasks(&command) && command.program() != "tox";
        if has_lost_task || has_hole(&command.path) || command.remote || !is_inside(&command.folder)
        {
            return None;
        }
        let mut parts = self.expander.parts(&command, 0);
        parts.retain(|part| part.kind.is_some() && !part.is_unfit && is_inside(&part.folder));
        let name = tasks(&command).first().and_then(|task| named(&task.2)).map(|check| check.kind);
        let most = parts.iter().filter_map(|part| part.kind).max()?;
        let has_lint = parts.iter().any(|it| it.kind == Some(CheckKind::Lint) || it.checks_types);
        let kind = match name {
            Some(CheckKind::Lint) if most != CheckKind::Test && has_lint => CheckKind::Lint,
            _ => most,
        };
        // What a task builds on its way is no part of what it checks.
        parts.retain(|it| {
            kind == CheckKind::Build || it.kind != Some(CheckKind::Build) || it.checks_types
        });
        Some(ProjectCheck {
            command: typed(&command)?,
            kind,
            checks_types: parts.iter().all(|part| part.checks_types),
            source: sakshi_text::clean(&step.source),
            in_ci,
            parts,
            filters: step.filters.clone(),
        })
    }

    /// Of two checks of which one does all that the other does, only the wider is kept.
    fn add(&mut self, mut new: ProjectCheck) {
        let widen = |kept: &mut Vec<String>, other: &[String]| {
            if kept != other {
                kept.clear();
            }
        };
        let is_alike = |a: &ProjectCheck, b: &ProjectCheck| {
            (a.kind, a.checks_types) == (b.kind, b.checks_types)
        };
        if let Some(wider) =
            self.checks.iter_mut().find(|old| is_alike(old, &new) && new.is_covered_by(&old.parts))
        {
            return widen(&mut wider.filters, &new.filters);
        }
        let is_replaced = |old: &ProjectCheck| is_alike(old, &new) && old.is_covered_by(&new.parts);
        let place = self.checks.iter().position(is_replaced).unwrap_or(self.checks.len());
        let replaced = Vec::from_iter(self.checks.extract_if(.., |old| is_replaced(old)));
        replaced.iter().for_each(|old| widen(&mut new.filters, &old.filters));
        if self.checks.len() < MOST_CANDIDATES {
            self.checks.insert(place, new);
        }
    }

    /// The folder's tasks and plain commands, for each sort of check that is still lacking.
    fn add_own(&mut self, reader: &Reader<'_>, folder: &str) {
        let files = Vec::from_iter(FAMILIES.iter().map(|row| self.expander.file(row.0, folder)));
        let mut steps = Vec::new();
        for name in USUAL_TASKS.split(' ') {
            let files = files.iter().filter(|file| file.tasks.contains_key(name));
            steps.extend(files.map(|file| Step::new(&file.command(name), folder, &file.source)));
        }
        let first = self.checks.len();
        for step in steps.into_iter().chain(manifests::steps(reader, folder)) {
            for check in self.candidates(&step, false) {
                let sort = sort_of(Some(check.kind), check.checks_types);
                let has_it = |old: &ProjectCheck| {
                    sort_of(Some(old.kind), old.checks_types) == sort
                        || old.in_ci
                            && old.parts.iter().any(|it| sort_of(it.kind, it.checks_types) == sort)
                };
                let rivals = self.checks.iter().skip(if folder.is_empty() { 0 } else { first });
                if !rivals.clone().any(has_it)
                    && !rivals.clone().any(|old| old.parts == check.parts)
                    && self.checks.len() < MOST_CANDIDATES
                {
                    self.checks.push(check);
                }
            }
        }
    }

    fn finish(mut self) -> ProjectChecks {
        let mut checks = self.checks;
        // The commonest sort gives way, so that no sort is crowded out.
        while checks.len() > MOST_CHECKS {
            let sorts =
                Vec::from_iter(checks.iter().map(|it| sort_of(Some(it.kind), it.checks_types)));
            let weight = |sort| if sort == Some(CheckKind::Build) { 3 } else { 1 };
            let crowd = |at: &usize| {
                (sorts.iter().filter(|it| **it == sorts[*at]).count() - 1) * weight(sorts[*at])
            };
            checks.remove((0..sorts.len()).max_by_key(crowd).unwrap_or_default());
        }
        self.expander.finish();
        let commands = checks.iter().flat_map(|check| sakshi_shell::commands(&check.command, ""));
        let started: Vec<TaskName> =
            commands.filter_map(|it| Call::of(&it)).flat_map(|it| it.tasks).collect();
        let is_wanted =
            |part: &Part| checks.iter().flat_map(|it| &it.parts).any(|it| it.tool == part.tool);
        let mut tasks = Vec::from_iter(self.expander.tasks);
        for (_, parts) in &mut tasks {
            parts.retain(|part| {
                is_inside(&part.folder)
                    && (is_wanted(part) || part.is_opaque || part.kind.is_some())
            });
        }
        tasks.retain(|(name, parts)| {
            started.contains(name) || parts.iter().any(|it| it.kind.is_some() || is_wanted(it))
        });
        tasks.sort_by_key(|(name, parts)| {
            (!started.contains(name), !parts.iter().any(is_wanted), name.2.len())
        });
        let mut kept = 0;
        tasks.retain(|(name, parts)| {
            kept += parts.len();
            kept <= MOST_KEPT || started.contains(name)
        });
        ProjectChecks { checks, tasks }
    }
}

/// The command as one would type it at the top, if that is one short and plain line.
fn typed(command: &Command) -> Option<String> {
    let is_reporting = |word: &&String| {
        word.split_once('=').is_some_and(|(name, _)| sakshi_text::contains_any(name, REPORTING))
    };
    let prefix = command.prefix.iter().filter(|word| !is_reporting(word));
    let words = prefix.chain([&command.path]).chain(&command.args);
    let mut line = Vec::from_iter(words.map(|word| quoted(word))).join(" ");
    if !command.folder.is_empty() {
        line = format!("cd {} && {line}", quoted(&command.folder));
    }
    (line.len() <= LONGEST_COMMAND && !line.contains(steers) && !line.contains(['\n', '`']))
        .then_some(line)
}
