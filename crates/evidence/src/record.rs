//! A working tree's record: what was changed, what was checked, and in which order.

use sakshi_analysis::check::CheckResult;
use sakshi_analysis::edits::{Change, Edit};
use sakshi_analysis::role::Role;
use sakshi_analysis::{CompletedCall, RecentMap};
use sakshi_checks::{CheckKind, Gap, Outcome};
use sakshi_model::Status;
use sakshi_model::event::Tool;
use sakshi_shell::git_words;
use sakshi_text::files;
use sakshi_text::{Digest, head, path};
use serde::{Deserialize, Serialize};

use crate::changed::{ChangedFile, EarlierFiles};
use crate::checked::RecordedCheck;
use crate::content::Contents;
use crate::deeds::Deeds;
use crate::inquiry::Inquiry;
use crate::shortcuts::Shortcuts;
use crate::weakened::WeakenedChecks;
use crate::weakening::Weakening;
use crate::{EvidenceScope, elsewhere};
use sakshi_ci::ProjectChecks;
use sakshi_model::event::tree::GitState;

/// What is known of all the edits of one call.
#[derive(Debug, Clone, Copy)]
pub struct EditFacts {
    /// Git moved between commits that may hold the same code.
    pub(crate) may_keep_code: bool,
    pub(crate) changes_logic: bool,
}

/// What is needed to explain a check's next result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    pub outcome: Option<Outcome>,
    pub error: Digest,
    pub changes: u64,
    pub at: u64,
    pub inquiry: Inquiry,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct WorkRecord {
    /// Advances with everything that is recorded.
    pub clock: u64,
    changed: RecentMap<ChangedFile, 32>,
    pub(crate) earlier: EarlierFiles,
    pub(crate) weakened: WeakenedChecks,
    pub(crate) checked: RecentMap<RecordedCheck, 12>,
    pub histories: RecentMap<History, 6>,
    /// When a program that is no known check last ran.
    pub ran_at: u64,
    /// When one last ran well that looked like a test.
    pub(crate) trial_at: u64,
    /// When checks may last have passed out of sight: in a subagent, a job, or the user's hands.
    pub(crate) elsewhere_at: u64,
    /// The latest failure has also been seen without the session's edits.
    pub was_failing_before: bool,
    /// The tests have passed with the edits put away.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) passes_on_base: bool,
    /// A subagent's calls are on record, so the result of the call that started it adds nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_seen_subagent: bool,
    /// Names the state of the code, so that an edit and its undoing lead back to the same name.
    pub(crate) version: Digest,
    /// The latest versions that were checked or run.
    tried: RecentMap<(), 4>,
    /// When an agent last slept or started a job.
    pub waited_at: u64,
    #[serde(skip_serializing_if = "Shortcuts::is_empty")]
    pub shortcuts: Shortcuts,
    /// By session.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    pub(crate) deeds: RecentMap<Deeds, 6>,
    /// By session, as it was at the last stop.
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    pub(crate) git: RecentMap<GitState, 4>,
    #[serde(skip_serializing_if = "ProjectChecks::is_empty")]
    pub(crate) project: ProjectChecks,
    /// The edits are put away, so a check shows the state of the base.
    pub stashed: bool,
    #[serde(skip_serializing_if = "Contents::is_unseen")]
    pub(crate) contents: Contents,
    /// By session, the files of [`sakshi_model::Receipt::lost`].
    #[serde(skip_serializing_if = "RecentMap::is_empty")]
    pub(crate) lost: RecentMap<Vec<String>, 4>,
}

impl WorkRecord {
    pub fn changed(&self) -> impl DoubleEndedIterator<Item = &ChangedFile> {
        self.changed.values()
    }

    /// Drops the names of a session's files and checks. What the checks showed still holds for others.
    pub fn forget(&mut self, session: Digest, is_its_check: &mut dyn FnMut(&str) -> bool) {
        let its_files =
            Vec::from_iter(self.changed().filter(|it| it.by == session).map(|it| it.path.clone()));
        self.contents.forget(|file| its_files.iter().any(|it| it == file));
        self.lost.take(session);
        self.git.take(session);
        self.deeds.take(session);
        self.shortcuts.forget(session);
        self.changed.retain(|file| file.by != session);
        for check in self.checked.values_mut().filter(|check| is_its_check(&check.label)) {
            let names = check.selection.iter_mut().chain(&mut check.failing);
            names.chain([&mut check.label]).for_each(|name| *name = "(deleted)".to_owned());
        }
    }

    /// The checks that a run answers for, oldest first.
    pub fn checked<'a>(
        &'a self,
        scope: &'a EvidenceScope,
    ) -> impl DoubleEndedIterator<Item = &'a RecordedCheck> + Clone {
        self.checked.values().filter(|check| scope.includes(check.at))
    }

    /// All the files that the session has changed, oldest first.
    pub(crate) fn changed_by(
        &self,
        scope: &EvidenceScope,
    ) -> impl DoubleEndedIterator<Item = &ChangedFile> {
        let all = self.earlier.of(scope.session).iter().chain(self.changed());
        all.filter(|file| file.by == scope.session && scope.includes(file.at))
    }

    /// Those among them that a check would have to come after.
    pub fn edits(&self, scope: &EvidenceScope) -> impl DoubleEndedIterator<Item = &ChangedFile> {
        self.changed_by(scope).filter(|file| file.bears_on_checks())
    }

    pub fn last_edit(&self, scope: &EvidenceScope) -> Option<&ChangedFile> {
        self.edits(scope).next_back()
    }

    /// The latest that is known to have changed a program, and not only its settings or data.
    pub(crate) fn last_sure_edit(&self, scope: &EvidenceScope) -> Option<&ChangedFile> {
        self.edits(scope).rfind(|file| !file.is_doubtful && !files::is_data(&file.path))
    }

    /// Whether a check failed, and nothing since may have shown that to be over.
    pub fn still_fails(&self, check: &RecordedCheck, scope: &EvidenceScope) -> bool {
        let is_edited = self.has_changed_since(check.at, scope);
        // A few picked tests may have been renamed or moved, and what compiles now has been built.
        let is_successor = |later: &RecordedCheck| {
            let may_have_passed = later.outcome == Outcome::Pass || later.is_unread();
            let replaces = match check.kind {
                CheckKind::Build => later.kind != CheckKind::Lint,
                kind => later.kind == kind && check.is_narrow(),
            };
            may_have_passed && replaces && later.at > check.at
        };
        let is_succeeded =
            (is_edited || check.kind == CheckKind::Build) && self.checked(scope).any(is_successor);
        // A formatter or a fixer mends what a linter found, and says so in its own words.
        let may_be_fixed = check.kind == CheckKind::Lint
            && (self.ran_at > check.at
                || self.edits(scope).any(|edit| edit.is_doubtful && edit.at > check.at));
        // What CI has said was of the code that was pushed.
        let is_succeeded = if check.is_fetched { is_edited } else { is_succeeded };
        check.is_failing() && check.at >= self.elsewhere_at && !is_succeeded && !may_be_fixed
    }

    /// Whether the code as it is now has been checked or run.
    pub fn is_tried(&self) -> bool {
        self.tried.get(self.version).is_some()
    }

    pub fn knows_project(&self) -> bool {
        !self.project.is_empty()
    }

    pub fn is_new(&self, file: &str) -> bool {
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

    pub fn note_edits(&mut self, edits: &[&Edit], editing: EditFacts, scope: &EvidenceScope) {
        self.clock += 1;
        let was_tried = self.is_tried() || self.last_edit(scope).is_none();
        for edit in edits {
            let path = if edit.named { head(&edit.path, 300) } else { "" };
            let earlier = self.take_changed(path, scope);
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
            let logic_at = match editing.changes_logic && edit.is_authored() {
                true => self.clock,
                false => earlier.as_ref().map_or(0, |earlier| earlier.logic_at),
            };
            let standalone = earlier.is_some_and(|earlier| earlier.standalone);
            let is_doubtful = path.contains('$')
                || (!edit.named && (edit.change != Change::Restore || editing.may_keep_code));
            self.put_changed(ChangedFile {
                path: path.to_owned(),
                at: self.clock,
                by: scope.session,
                new,
                standalone,
                is_doubtful,
                logic_at,
                original: None,
                was_run: false,
                is_inert: false,
            });
        }
    }

    pub(crate) fn changed_file(&self, path: &str) -> Option<&ChangedFile> {
        self.changed.get(Digest::of(path))
    }

    /// Takes out the session's earlier change of a file.
    pub(crate) fn take_changed(
        &mut self,
        path: &str,
        scope: &EvidenceScope,
    ) -> Option<ChangedFile> {
        let mut earlier = self.changed.take(Digest::of(path));
        // Another session's change of the file stays on that session's receipt.
        if let Some(theirs) = earlier.take_if(|file| file.by != scope.session) {
            self.earlier.add(theirs);
        }
        earlier.or_else(|| self.earlier.take(scope.session, path))
    }

    pub(crate) fn put_changed(&mut self, file: ChangedFile) {
        self.changed.take_oldest_if_full().into_iter().for_each(|file| self.earlier.add(file));
        self.changed.put(Digest::of(&file.path), file);
    }

    /// The moments at which something on record was checked or run.
    pub(crate) fn moments(&self) -> Vec<u64> {
        let checks = self.checked.values().map(|check| check.at);
        checks.chain([self.ran_at, self.trial_at, self.elsewhere_at]).collect()
    }

    /// Whether the project's tests have just passed on the code as it is, and none is known to fail.
    pub fn are_tests_passing(&self, scope: &EvidenceScope) -> bool {
        let mut tests = self.checked(scope).filter(|it| it.kind == CheckKind::Test && !it.ad_hoc);
        tests.clone().any(|it| {
            it.outcome == Outcome::Pass && it.at == self.clock && self.is_current(it.at, scope)
        }) && !tests.any(|it| self.still_fails(it, scope))
    }

    /// Takes in what a call ran, and says whether its checks ran on the base. A call that
    /// `has_rewritten` the code has not tried it by that.
    pub fn note_run(
        &mut self,
        completed: &CompletedCall<'_>,
        has_rewritten: bool,
        scope: &EvidenceScope,
    ) -> bool {
        let (parsed, result, output) =
            (completed.parsed, completed.result, &*completed.report.output);
        // Most calls only look. They leave the record as it is, so that it need not be stored.
        let is_look = parsed.role.only_looks() && !parsed.sleeps() && !parsed.starts_job();
        let is_elsewhere = result.checks.is_empty()
            && !has_rewritten
            && elsewhere::may_have_passed(parsed, output)
            && !(self.has_seen_subagent && elsewhere::starts_agent(parsed));
        let runs_code = !has_rewritten && elsewhere::runs_code(parsed);
        let is_idle = parsed.tool == Tool::Edit || (is_look && !parsed.waits() && !runs_code);
        if result.checks.is_empty() && is_idle && !is_elsewhere {
            return self.stashed;
        }
        self.clock += 1;
        if parsed.sleeps() || parsed.starts_job() {
            self.waited_at = self.clock;
        }
        let mut on_base = self.stashed;
        for (command, role) in &parsed.commands {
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
                            file.was_run |= file.original.is_some()
                                && result.checks.iter().all(|check| check.ad_hoc);
                            file.standalone |= file.new
                                && files::is_scratch_name(&file.path)
                                && !scope.names(&file.path)
                                && result.checks.iter().all(|check| check.ad_hoc);
                        }
                    }
                }
                _ => {}
            }
        }
        if runs_code && !on_base {
            self.ran_at = self.clock;
        }
        if on_base {
            self.was_failing_before = result.outcome == Some(Outcome::Fail);
            self.passes_on_base = result.outcome == Some(Outcome::Pass);
            return true;
        }
        let has_checked = result.checks.iter().any(|check| check.outcome != Outcome::Missing);
        if (runs_code || has_checked) && !completed.is_late {
            self.tried.put(self.version, ());
        }
        if is_elsewhere {
            self.elsewhere_at = self.clock;
        } else if result.status == Status::Ok
            && result.checks.is_empty()
            && runs_code
            && elsewhere::is_trial(parsed, output)
        {
            self.trial_at = self.clock;
        }
        false
    }

    pub fn note_weakening(&mut self, how: &Weakening, scope: &EvidenceScope) {
        self.clock += 1;
        self.weakened.add(how, scope, self.clock);
    }

    pub(crate) fn note_check(&mut self, result: &CheckResult, output: &str, is_late: bool) {
        self.add(RecordedCheck::new(result, output, self.clock), is_late);
    }

    /// Takes in a person's prompt, which begins a turn.
    pub fn note_prompt(&mut self, prompt: &str, scope: &mut EvidenceScope) {
        scope.note_prompt(prompt);
        self.note_shown(prompt, scope.is_vouched);
        self.shortcuts.note_wishes(scope);
        scope.turn_began = self.clock;
        scope.turn_commit.clone_from(&self.contents.commit);
        (self.passes_on_base, self.has_seen_subagent) = (false, false);
    }

    /// Takes in the passes that a prompt holds, and the user's word that they have checked.
    pub fn note_shown(&mut self, prompt: &str, is_vouched: bool) {
        let pasted = sakshi_checks::read_text(prompt);
        // A pasted failure may be from any version of the code.
        let is_green = !pasted.is_empty() && pasted.iter().all(|it| it.outcome == Outcome::Pass);
        self.clock += u64::from(is_green || is_vouched);
        if is_green {
            pasted
                .iter()
                .for_each(|shown| self.add(RecordedCheck::pasted(shown, self.clock), false));
        } else if is_vouched {
            self.elsewhere_at = self.clock;
        }
    }

    fn add(&mut self, mut check: RecordedCheck, is_late: bool) {
        let earlier = self.checked.take(check.key());
        if let Some(earlier) = earlier {
            // A job in the background has seen the code as it was at its start.
            if is_late && earlier.gap == Some(Gap::Running) {
                check.at = earlier.at;
            }
            check.failed_before = !check.outcome.is_result()
                && (earlier.outcome == Outcome::Fail || earlier.failed_before);
            check.passed_at =
                if earlier.outcome == Outcome::Pass { earlier.at } else { earlier.passed_at };
            check.passed_before = earlier.passed_before || earlier.outcome == Outcome::Pass;
            let by_edits = || self.changed().all(|file| file.at < earlier.at);
            let is_current = self.drift(earlier.at).map_or_else(by_edits, |drift| drift.is_none());
            // Another look at a passing check, through a filter, takes nothing from its pass.
            if check.is_unread() && earlier.outcome == Outcome::Pass && is_current {
                check = earlier;
            }
        }
        if check.outcome == Outcome::Fail && check.passed_at == 0 && check.reached_tests() {
            let wider = self.checked.values().rfind(|it| {
                it.outcome == Outcome::Pass && it.selection.is_empty() && it.family == check.family
            });
            check.passed_at = wider.map_or(0, |it| it.at);
        }
        if check.outcome == Outcome::Pass {
            self.checked.retain(|other| !check.covers(other));
            self.was_failing_before &= self.checked.values().any(RecordedCheck::is_failing);
        } else if check.is_unread() {
            let ends = |other: &RecordedCheck| other.is_failing() && check.covers(other);
            let ends_any = self.checked.values().any(ends);
            self.checked.retain(|other| !ends(other));
            check.failed_before |= ends_any;
        }
        // Passes make room first, so that no number of small ones pushes a failure off the record.
        self.checked.make_room(|other| !other.is_failing() || other.ad_hoc);
        self.checked.put(check.key(), check);
    }
}
