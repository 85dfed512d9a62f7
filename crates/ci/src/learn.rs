//! Chooses a project's checks from its CI, then its tasks, then its manifests.

use sakshi_checks::CheckKind;
use sakshi_shell::Command;
use sakshi_shell::quoted;
use sakshi_text::{among, path, steers};

use crate::call::{Call, TaskName, loses_task, named};
use crate::expand::Expander;
use crate::files::{Files, Reader, is_inside};
use crate::holes::{cut, has_hole};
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
const MOST_FOLDERS: usize = 24;
/// The tasks that a person would run, the likeliest first.
const USUAL_TASKS: &str = "test tests test:unit test-unit unit lint typecheck type-check \
    check-types check:types types typing mypy clippy vet phpstan check verify ci py build";
/// Folders whose manifests are not the project's own.
const FOREIGN: &str = "node_modules vendor third_party target build dist docs doc examples example \
    test tests testing testdata fixtures scripts tools bench benches benchmarks fuzz venv";
/// With one of these at the top as well, a folder is a member whose tests the top runs.
const WORKSPACES: &str = "Cargo.toml pom.xml package.json build.gradle build.gradle.kts Makefile";
/// Of the variables before a command, these only shape a report.
const REPORTING: &[&str] = &["COLOR", "COVERAGE", "PROFILE", "JUNIT"];

/// Learns the checks of the project. A file that cannot be read costs only its own.
pub fn learn(files: &dyn Files) -> ProjectChecks {
    let reader = Reader::new(files);
    let mut learner = Learner {
        reader: &reader,
        expander: Expander::new(&reader),
        checks: Vec::new(),
        left: MOST_COMMANDS,
    };
    let mut steps = [github::steps(&reader), pipelines::steps(&reader)].concat();
    steps.sort_by_key(|step| step.is_remote);
    for step in &steps {
        learner.candidates(step, true).into_iter().for_each(|check| learner.add(check));
    }
    let has_ci = !learner.checks.is_empty();
    learner.add_own("");
    if !has_ci {
        learner.add_folders();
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
    reader: &'a Reader<'a>,
    expander: Expander<'a>,
    checks: Vec<ProjectCheck>,
    left: usize,
}

/// A kind of check, or `None` for type checkers of any kind.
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
        // A folder that a script enters may be one that CI has made.
        let is_there =
            command.folder == step.script.folder || !self.reader.list(&command.folder).is_empty();
        let is_known = is_there && is_inside(&command.folder) && !has_hole(&command.path);
        if !is_known || command.remote || loses_task(&whole) {
            return None;
        }
        let mut parts = self.expander.parts(&command, 0);
        parts.retain(|part| part.kind.is_some() && !part.is_unfit && is_inside(&part.folder));
        let name = Call::of(&command).and_then(|call| Some(named(&call.tasks.first()?.name)?.kind));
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
    fn add_own(&mut self, folder: &str) {
        let files = Vec::from_iter(FAMILIES.iter().map(|row| self.expander.file(row.0, folder)));
        let mut steps = Vec::new();
        for name in USUAL_TASKS.split(' ') {
            let files = files.iter().filter(|file| file.tasks.contains_key(name));
            steps.extend(files.map(|file| Step::new(&file.command(name), folder, &file.source)));
        }
        let first = self.checks.len();
        for step in steps.into_iter().chain(manifests::steps(self.reader, folder)) {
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

    /// The projects in the top's folders, such as a `web` beside a server.
    fn add_folders(&mut self) {
        let (reader, top) = (self.reader, self.reader.list(""));
        let has_tests = self.checks.iter().any(|check| check.kind == CheckKind::Test);
        let is_shared = |name: &String| has_tests && among(name, WORKSPACES) && top.contains(name);
        let folders = top.iter().filter(|name| !name.contains('.') && !among(name, FOREIGN));
        for folder in folders.take(MOST_FOLDERS) {
            if !reader.list(folder).iter().any(is_shared) {
                self.add_own(folder);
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
            (!started.contains(name), !parts.iter().any(is_wanted), name.name.len())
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
