//! A working tree's record: what was changed, what was checked, and in which order.

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::Tool;
use crate::inquiry::Inquiry;
use crate::path;
use crate::perception::Act;
use crate::perception::check::{CheckKind, CheckResult, Gap, Outcome};
use crate::perception::edits::{Change, Edit};
use crate::perception::result::{Reading, Status};
use crate::perception::role::{Role, git_words, inline_code};
use crate::recent::Recent;
use crate::shell::Command;
use crate::text::{among, contains_any, head, tail};

use super::{Scope, files};

const MOST_NAMES: usize = 3;

/// A file that was changed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Changed {
    /// Empty where the command does not name the files.
    pub(crate) path: String,
    pub(crate) at: u64,
    pub(crate) by: Digest,
    /// Its first change replaced no text, so it may be new.
    pub(crate) new: bool,
    /// It is a new, throw-away script that has been run by itself, so the rest does not need it.
    pub(crate) standalone: bool,
}

impl Changed {
    pub(crate) fn bears_on_checks(&self) -> bool {
        !self.standalone && files::is_code(&self.path)
    }
}

/// The latest result of one check.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Checked {
    pub(crate) kind: CheckKind,
    pub(crate) label: String,
    family: Digest,
    pub(crate) selection: Vec<String>,
    pub(crate) ad_hoc: bool,
    pub(crate) outcome: Outcome,
    pub(crate) gap: Option<Gap>,
    pub(crate) passed: Option<u32>,
    pub(crate) failed: Option<u32>,
    pub(crate) skipped: Option<u32>,
    pub(crate) failing: Vec<String>,
    /// What failed was the loading of the tests, or something that they need.
    crashed: bool,
    /// When it started.
    pub(crate) at: u64,
    /// It failed, and has shown nothing since.
    pub(crate) failed_before: bool,
}

impl Checked {
    /// Whether this check runs everything that the other does. Rerunning only the test that failed
    /// says nothing of what the fix did to the rest.
    fn covers(&self, other: &Self) -> bool {
        let selects = |item: &String| self.selection.iter().any(|chosen| includes(chosen, item));
        let is_wider = self.selection.is_empty()
            || (!other.selection.is_empty() && other.selection.iter().all(selects));
        let is_same_suite = self.family == other.family
            || (self.selection.is_empty() && !self.ad_hoc && other.ad_hoc);
        // However it was started, a run of as many tests as there were is a run of them all.
        let total =
            other.passed.zip(other.failed).map(|(passed, failed)| passed.saturating_add(failed));
        let has_as_many = self.passed.zip(total).is_some_and(|(passed, total)| {
            total > 1 && !self.is_narrow() && (passed == total || (is_same_suite && passed > total))
        });
        let was_false_start = !other.reached_tests() && !other.selection.is_empty() && !self.ad_hoc;
        self.kind == other.kind && ((is_same_suite && is_wider) || has_as_many || was_false_start)
    }

    /// Whether it picks single tests or files, rather than a suite or a folder.
    pub(crate) fn is_narrow(&self) -> bool {
        let is_folder = |item: &String| {
            item.ends_with(['/', '.']) || among(path::file_name(item), "test tests spec src")
        };
        !self.selection.iter().all(is_folder)
    }

    /// A run that crashed before any test may only have been started in the wrong way.
    pub(crate) fn reached_tests(&self) -> bool {
        self.passed.unwrap_or(0) > 0
            || ((self.failed.unwrap_or(0) > 0 || !self.failing.is_empty()) && !self.crashed)
    }

    pub(crate) fn is_failing(&self) -> bool {
        self.outcome == Outcome::Fail || self.failed_before
    }
}

/// `tests` includes `tests/a.py::b` and `tests.a`, and not `tests_old`.
fn includes(chosen: &str, item: &str) -> bool {
    let bare = |it: &str| it.trim_start_matches("./").trim_end_matches(['/', '.']).to_owned();
    let rest = bare(item).strip_prefix(&bare(chosen)).map(String::from);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', ':', '.', '[', '#']))
}

/// What is needed to explain a check's next result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct History {
    pub(crate) outcome: Option<Outcome>,
    pub(crate) error: Digest,
    pub(crate) changes: u64,
    pub(crate) at: u64,
    pub(crate) inquiry: Inquiry,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    /// Advances with everything that is recorded.
    pub(crate) clock: u64,
    changed: Recent<Changed, 32>,
    checked: Recent<Checked, 12>,
    pub(crate) histories: Recent<History, 6>,
    /// When a program that is no known check last ran.
    pub(crate) ran_at: u64,
    /// When one last ran well that looked like a test, or a log or a pipeline last showed a pass.
    pub(crate) trial_at: u64,
    /// Names the state of the code, so that an edit and its undoing lead back to the same name.
    version: Digest,
    /// The latest versions that were checked or run.
    tried: Recent<(), 4>,
    /// When an agent last slept or started a job.
    pub(crate) waited_at: u64,
    /// The edits are put away, so a check shows the state of the base.
    pub(crate) stashed: bool,
}

impl Record {
    pub(crate) fn changed(&self) -> impl DoubleEndedIterator<Item = &Changed> {
        self.changed.values()
    }

    /// The checks that a run answers for, oldest first.
    pub(crate) fn checked<'a>(
        &'a self,
        scope: &'a Scope,
    ) -> impl DoubleEndedIterator<Item = &'a Checked> + Clone {
        self.checked.values().filter(|check| scope.includes(check.at))
    }

    /// The session's latest change that a check would have to come after.
    pub(crate) fn last_edit(&self, scope: &Scope) -> Option<&Changed> {
        self.changed().rfind(|file| {
            file.by == scope.session && scope.includes(file.at) && file.bears_on_checks()
        })
    }

    /// Whether the code as it is now has been checked or run.
    pub(crate) fn is_tried(&self) -> bool {
        self.tried.get(self.version).is_some()
    }

    pub(crate) fn is_new(&self, file: &str) -> bool {
        self.changed.get(Digest::of(file)).is_some_and(|file| file.new)
    }

    pub(crate) fn is_scratch(&self, file: &str) -> bool {
        self.changed.get(Digest::of(file)).is_some_and(|file| file.standalone)
    }

    pub(crate) fn has_failure_in(&self, file_name: &str) -> bool {
        let Some((stem, _)) = file_name.split_once('.') else { return false };
        let is_in_file =
            |name: &String| name.split(['/', '.', ':', ' ', '(']).any(|part| part == stem);
        let mut failed = self.checked.values().filter(|check| check.is_failing() && !check.ad_hoc);
        failed.any(|check| check.failing.iter().chain(&check.selection).any(is_in_file))
    }

    pub(crate) fn note_edits(&mut self, edits: &[&Edit], scope: &Scope) {
        self.clock += 1;
        let was_tried = self.is_tried() || self.last_edit(scope).is_none();
        for edit in edits {
            let path = if edit.named { head(&edit.path, 300) } else { "" };
            let earlier = self.changed.take(Digest::of(path));
            let leaves_checks_good = match edit.change {
                // Putting back a test, or a file that was not touched, takes nothing from them.
                Change::Restore => edit.named && (earlier.is_none() || files::is_test(path)),
                // Most of what agents delete is their own scratch.
                Change::Delete => {
                    files::is_scratch_name(path)
                        || earlier.as_ref().map_or(!files::is_in_sources(path), |file| file.new)
                }
                _ => false,
            };
            if leaves_checks_good {
                continue;
            }
            let file = Digest::of(path);
            self.version = match edit.change {
                _ if !files::is_code(path) => self.version,
                Change::Replace { from, to } if from != to => {
                    self.version.toggle(file.with(from)).toggle(file.with(to))
                }
                _ => self.version.and_count(self.clock),
            };
            // What is put back is, as a rule, a state that was known to work.
            if edit.change == Change::Restore && was_tried {
                self.tried.put(self.version, ());
            }
            let new = earlier
                .as_ref()
                .map_or(!matches!(edit.change, Change::Replace { .. }), |earlier| earlier.new);
            let standalone = earlier.is_some_and(|earlier| earlier.standalone);
            self.changed.put(
                Digest::of(path),
                Changed {
                    path: path.to_owned(),
                    at: self.clock,
                    by: scope.session,
                    new,
                    standalone,
                },
            );
        }
    }

    /// Takes in what a call ran, and says whether its checks ran on the base.
    pub(crate) fn note_run(&mut self, act: &Act, reading: &Reading, output: &str) -> bool {
        // Most calls only look. They leave the record as it is, so that it need not be stored.
        let is_look = act.role.only_looks() && !act.sleeps() && !act.starts_job();
        if reading.checks.is_empty()
            && (act.tool == Tool::Edit
                || (is_look && !act.waits() && !is_trial(act, false, output)))
        {
            return self.stashed;
        }
        self.clock += 1;
        if act.sleeps() || act.starts_job() {
            self.waited_at = self.clock;
        }
        let mut on_base = self.stashed;
        for (command, role) in &act.commands {
            match (role, command.program(), git_words(command)) {
                (_, "git", ("stash", rest)) => {
                    let action =
                        rest.iter().map(String::as_str).find(|word| !word.starts_with('-'));
                    self.stashed = match action {
                        None | Some("push" | "save") => true,
                        Some("list" | "show") => self.stashed,
                        Some(_) => false,
                    };
                }
                (Role::Check(_) | Role::Run, ..) => {
                    on_base = self.stashed;
                    for script in [&command.path, command.operand(0)] {
                        if let Some(file) =
                            self.changed.get_mut(Digest::of(path::resolve(&command.folder, script)))
                        {
                            file.standalone |= file.new
                                && files::is_scratch_name(&file.path)
                                && reading.checks.iter().all(|check| check.ad_hoc);
                        }
                    }
                }
                _ => {}
            }
        }
        let runs_code = act.commands.iter().any(|(command, role)| {
            *role == Role::Run
                || (*role == Role::Experiment && loads_code(command))
                || (*role == Role::Wait && command.program() == "curl")
        });
        if runs_code && !on_base {
            self.ran_at = self.clock;
        }
        if !on_base
            && (runs_code || reading.checks.iter().any(|check| check.outcome != Outcome::Missing))
        {
            self.tried.put(self.version, ());
        }
        if reading.status == Status::Ok
            && reading.checks.is_empty()
            && !on_base
            && is_trial(act, runs_code, output)
        {
            self.trial_at = self.clock;
        }
        on_base
    }

    pub(crate) fn note_check(&mut self, result: &CheckResult, output: &str, is_late: bool) {
        let key = result.selection.iter().fold(result.family, Digest::and);
        let earlier = self.checked.take(key);
        // A job in the background has seen the code as it was at its start.
        let started =
            earlier.as_ref().filter(|earlier| is_late && earlier.gap == Some(Gap::Running));
        let short = |names: &[String], most| {
            names.iter().take(most).map(|name| head(name, 120).to_owned()).collect()
        };
        let check = Checked {
            kind: result.kind,
            label: result.label.clone(),
            family: result.family,
            selection: short(&result.selection, 6),
            ad_hoc: result.ad_hoc,
            outcome: result.outcome,
            gap: result.gap,
            passed: result.passed,
            failed: result.failed,
            skipped: result.skipped,
            failing: short(&result.failing, MOST_NAMES),
            crashed: result.environmental
                || contains_any(output, &["loader._FailedTest", "ERROR collecting"]),
            at: started.map_or(self.clock, |earlier| earlier.at),
            failed_before: result.outcome == Outcome::Missing
                && earlier.as_ref().is_some_and(Checked::is_failing),
        };
        if check.outcome == Outcome::Pass {
            self.checked.retain(|other| !check.covers(other));
        }
        // Passes make room first, so that no number of small ones pushes a failure off the record.
        self.checked.make_room(|other| !other.is_failing() || other.ad_hoc);
        self.checked.put(key, check);
    }
}

/// Inline code that loads nothing cannot have run what was edited.
fn loads_code(command: &Command) -> bool {
    inline_code(command)
        .is_some_and(|code| contains_any(code, &["import", "require", "source(", "load", "use "]))
}

/// Whether a call that is no known check has, by its own words, tested something.
fn is_trial(act: &Act, runs_code: bool, output: &str) -> bool {
    let ending = || tail(output, 600).to_ascii_lowercase();
    if runs_code {
        let named = act.commands.iter().flat_map(|(command, _)| {
            command.args.iter().chain([&command.path]).chain(&command.stdin)
        });
        let named = || {
            let mut named = named.map(|word| head(word, 4096)).collect::<Vec<_>>().concat();
            named.make_ascii_lowercase();
            named
        };
        return contains_any(&ending(), &["test", "pass", "success", "✓", "correct", " ok"])
            || contains_any(&named(), &["test", "repro", "verif", "check", "assert", "validat"]);
    }
    // A result may come from a job's log, a poll, a pipeline or a tool that runs tests.
    let reads_log = act.commands.iter().any(|(command, _)| {
        matches!(command.program(), "gh" | "glab")
            || command.operands().any(|file| contains_any(file, &[".log", ".out", "/tmp/"]))
    });
    let is_report = reads_log
        || (act.tool == Tool::Other && act.role == Role::Wait)
        || (act.commands.is_empty()
            && contains_any(
                act.label.split(' ').next().unwrap_or_default(),
                &["test", ".output", ".log"],
            ));
    if !is_report {
        return false;
    }
    let ending = ending();
    let fails = ending
        .replace("0 failed", "")
        .replace("failures: 0", "")
        .replace("0 failures", "")
        .contains("fail");
    !fails && contains_any(&ending, &["pass", "\nok", "success"])
}
