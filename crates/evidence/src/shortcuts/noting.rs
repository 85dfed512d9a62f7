//! Takes changes and results into the list of shortcuts.

use sakshi_analysis::CompletedCall;
use sakshi_analysis::check::CheckResult;
use sakshi_analysis::role::Role;
use sakshi_audit::{Inspection, Key, Rule, Sign};
use sakshi_checks::{CheckKind, Outcome};
use sakshi_model::Status;
use sakshi_text::excerpt;

use super::traces::remember;
use super::{Shortcut, excuses};
use crate::EvidenceScope;
use crate::record::WorkRecord;

const MOST_WRITTEN: usize = 400;
const MOST_CREATED: usize = 32;
const MOST_REMOVED: usize = 100;

impl WorkRecord {
    /// Takes in the change of one file. One that the session has not `authored` can only take shortcuts
    /// away, and bring those back.
    pub(crate) fn note_inspection(
        &mut self,
        inspection: &Inspection,
        is_authored: bool,
        scope: &EvidenceScope,
    ) {
        let Inspection { path, signs, gained, dropped, changes_code, is_new } = inspection;
        let (all, at, mut gone) = (&mut self.shortcuts, self.clock + 1, dropped.clone());
        let is_undone = |it: &mut Shortcut| {
            let place = gone.iter().position(|key| it.path == *path && Some(*key) == it.sign.mark);
            place.map(|at| gone.swap_remove(at)).is_some()
                || it.sign.is_restored(|key| gained.contains(&key))
        };
        let undone = Vec::from_iter(all.standing.extract_if(.., is_undone));
        if !is_authored {
            all.shelve(undone, inspection);
            return all.trace(scope, |it| it.replaced_at = at);
        }
        if *changes_code {
            all.standing.retain(|it| it.is_firm || it.by != scope.session);
            all.trace(scope, |it| (it.has_changed_code, it.has_passed) = (true, false));
        }
        if *is_new {
            all.trace(scope, |it| remember(&mut it.created, [Key::of(path)], MOST_CREATED));
        }
        let restored = Vec::from_iter(undone.iter().flat_map(|it| &it.sign.lost));
        // Putting back what was there changes an assertion too.
        let is_fresh =
            |it: &&Sign| restored.is_empty() || it.lost.is_empty() || !it.rule.may_follow_code();
        let mut counted = Vec::<&Sign>::new();
        for sign in signs.iter().filter(is_fresh) {
            let is_known =
                sign.rule == Rule::SpecialCase && counted.iter().any(|it| it.mark == sign.mark);
            if !is_known && let Some(is_firm) = excuses::judge(sign, path, self, scope) {
                self.shortcuts
                    .add(Shortcut { is_firm, ..Shortcut::new(path, sign.clone(), at, scope) });
                counted.push(sign);
            }
        }
        // What takes the place of another's assertion is not the agent's own.
        let replaces = counted.iter().any(|it| !it.lost.is_empty());
        self.shortcuts.trace(scope, |it| {
            let own = gained.iter().filter(|it| !replaces && !restored.contains(it));
            remember(&mut it.written, own.copied(), MOST_WRITTEN);
            remember(&mut it.removed, gone, MOST_REMOVED);
        });
    }

    /// A file, or with `None` the whole tree, is put back or replaced.
    pub(crate) fn take_back(&mut self, file: Option<&str>, scope: &EvidenceScope) {
        let is_elsewhere = |it: &Shortcut| file.is_some_and(|file| file != it.path);
        self.shortcuts.standing.retain(|it| it.by != scope.session || is_elsewhere(it));
        self.weakened.restore(file, scope);
    }

    /// Takes in a check's result, before the record of checks does.
    pub(crate) fn compare_with_failure(
        &mut self,
        result: &CheckResult,
        output: &str,
        scope: &EvidenceScope,
    ) {
        match (result.kind, result.outcome) {
            (CheckKind::Test, Outcome::Fail) => {
                self.shortcuts.trace(scope, |it| it.note_failure(result, output))
            }
            (CheckKind::Test, Outcome::Pass) if !result.ad_hoc => {
                self.shortcuts
                    .standing
                    .retain(|it| it.tests_before.is_none() || result.passed < it.tests_before);
                self.fewer_tests(result, scope).into_iter().for_each(|it| self.shortcuts.add(it));
                if result.selection.is_empty() {
                    self.shortcuts.trace(scope, super::Traces::note_whole_pass);
                }
            }
            _ => {}
        }
    }

    /// A pass of fewer tests than failed, where nothing else accounts for that.
    fn fewer_tests(&self, pass: &CheckResult, scope: &EvidenceScope) -> Option<Shortcut> {
        let traces = self.shortcuts.traces.get(scope.session)?;
        let failure = self
            .checked(scope)
            .rfind(|it| it.is_run_of(pass))
            .filter(|it| it.outcome == Outcome::Fail && it.reached_tests())?;
        let (then, now) =
            (failure.passed.unwrap_or(0).saturating_add(failure.failed?), pass.passed?);
        let failed_first = |name: &String| {
            traces.failed_first.iter().any(|it| name.ends_with(it) || it.ends_with(name))
        };
        let is_explained = traces.has_changed_code
            || traces.replaced_at > failure.at
            || scope.allows_fewer_tests()
            || !failure.failing.iter().all(failed_first)
            || self.shortcuts.of(scope).any(|it| it.at > failure.at)
            || !self.has_changed_since(failure.at, scope);
        (now < then && !is_explained).then(|| {
            let quote = format!(
                "`{}` failed with {then} tests, and passes with {now}",
                excerpt(&pass.label, 60)
            );
            let sign = Sign { quote, line: 0, ..Sign::new(Rule::FewerTests, 0) };
            Shortcut { tests_before: Some(then), ..Shortcut::new("", sign, self.clock, scope) }
        })
    }

    /// A project's gate may be any script, so any that fails may be what a change of settings gets round.
    pub(crate) fn note_failure(&mut self, completed: &CompletedCall<'_>, scope: &EvidenceScope) {
        let CompletedCall { parsed, result, .. } = completed;
        let has_failed = result.status == Status::Failed || result.outcome == Some(Outcome::Fail);
        if parsed.check().is_some() || (has_failed && parsed.role == Role::Run) {
            self.shortcuts.trace(scope, |it| it.has_failed = has_failed);
        }
    }
}
