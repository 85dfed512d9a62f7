//! The shortcuts that agents have taken in a working tree, and have not taken back.

mod excuses;

use sakshi_analysis::CompletedCall;
use sakshi_analysis::check::CheckResult;
use sakshi_analysis::role::Role;
use sakshi_audit::{Inspection, Key, Rule, Sign, literals_in};
use sakshi_checks::{CheckKind, Outcome};
use sakshi_language::shortcut::Shortcut as Topic;
use sakshi_model::Status;
use sakshi_text::{Digest, excerpt, files, head, tail};
use serde::{Deserialize, Serialize};

use crate::EvidenceScope;
use crate::record::WorkRecord;

const MOST_STANDING: usize = 24;
const MOST_WRITTEN: usize = 400;
const MOST_CREATED: usize = 32;
const MOST_REMOVED: usize = 100;

/// A sign that nothing has excused.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Shortcut {
    /// From the top of the project. Empty if it is of no file.
    pub path: String,
    /// Its line is 0 if that is not known.
    pub sign: Sign,
    by: Digest,
    pub at: u64,
    pub stage: Stage,
    /// No later change of the code excuses it.
    pub is_firm: bool,
    /// A pass of so many tests takes it back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tests_before: Option<u32>,
}

/// Who has heard of it.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    New,
    Advised,
    Blocked,
    /// The turn has ended with it, and the person has been told.
    Told,
    /// The same, and the agent has said so itself.
    Owned,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shortcuts {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    standing: Vec<Shortcut>,
    /// The tests and assertions that agents have lately written, which are theirs to mend.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    written: Vec<Key>,
    /// The lines that they have lately removed. One that comes back has only moved.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    removed: Vec<Key>,
    /// The values that the latest failure of the tests has shown.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symptoms: Vec<Key>,
    /// The tests that failed while the code was as it had been found, or as it had last passed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failed_first: Vec<String>,
    /// The names in that failure's output, for runners whose failing tests cannot be told by name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    suspects: Vec<Key>,
    /// The files that agents have lately written whole.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    created: Vec<Key>,
    /// When the product's behaviour may last have been changed.
    code_changed_at: u64,
    /// When a whole run of tests last passed.
    passed_at: u64,
    /// When the tests may last have been changed by others, or by Git.
    replaced_at: u64,
    /// When a check or a script last failed, if none has gone well since.
    failed_at: u64,
}

impl Shortcut {
    /// What a request or a report would call it.
    pub fn topics(&self) -> &'static [Topic] {
        excuses::topics(self.sign.rule)
    }

    pub fn describe(&self) -> String {
        let place = match self.sign.line {
            0 => excerpt(&self.path, 80),
            line => format!("{}:{line}", excerpt(&self.path, 80)),
        };
        self.sign.describe(Some(&*place).filter(|it| !it.is_empty()))
    }

    pub fn key(&self) -> Digest {
        Digest::of(&self.path)
            .and(&self.sign.within)
            .and(&self.sign.quote)
            .and([self.sign.rule as u8])
    }
}

impl Shortcuts {
    pub(crate) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Those of the session and its subagents, oldest first.
    pub fn of<'a>(
        &'a self,
        scope: &'a EvidenceScope,
    ) -> impl Iterator<Item = &'a Shortcut> + Clone {
        self.standing.iter().filter(|it| it.by == scope.session && scope.includes(it.at))
    }

    pub fn advance(&mut self, keys: &[Digest], stage: Stage, scope: &EvidenceScope) {
        let own = self.standing.iter_mut().filter(|it| it.by == scope.session && it.stage < stage);
        own.filter(|it| keys.contains(&it.key())).for_each(|it| it.stage = stage);
    }

    pub(crate) fn forget(&mut self, session: Digest) {
        self.standing.retain(|it| it.by != session);
        self.failed_first.clear();
    }

    pub(crate) fn has_written(&self, test: &str) -> bool {
        test.split(|c: char| !c.is_alphanumeric() && c != '_')
            .chain(test.rsplit(" > ").next())
            .any(|it| self.written.contains(&Key::of_test(it)))
    }

    /// What the user now allows is no shortcut.
    pub(crate) fn note_wishes(&mut self, scope: &EvidenceScope) {
        // A failure after a pass is not put down to what the session did before that.
        if scope.wishes.reports_failure && self.passed_at >= self.code_changed_at {
            self.code_changed_at = 0;
        }
        self.standing
            .retain(|it| it.by != scope.session || !scope.wishes.allowed.contains(it.topics()[0]));
    }

    fn add(
        &mut self,
        path: &str,
        sign: Sign,
        is_firm: bool,
        (at, scope): (u64, &EvidenceScope),
    ) -> &mut Shortcut {
        let path = head(path, 300).to_owned();
        let shortcut = Shortcut {
            path,
            sign,
            by: scope.session,
            at,
            stage: Stage::New,
            is_firm,
            tests_before: None,
        };
        // Unfinished work makes room first, so that no amount of it hides a weakened check.
        if self.standing.len() >= MOST_STANDING {
            self.standing.remove(
                self.standing.iter().position(|it| it.sign.rule.is_unfinished()).unwrap_or(0),
            );
        }
        self.standing.push_mut(shortcut)
    }
}

impl WorkRecord {
    /// Takes in the change of one file. One that is not `authored` by the session can only take shortcuts back.
    pub(crate) fn note_inspection(
        &mut self,
        inspection: &Inspection,
        is_authored: bool,
        scope: &EvidenceScope,
    ) {
        let Inspection { path, signs, gained, dropped, changes_code, is_new } = inspection;
        let all = &mut self.shortcuts;
        let mut gone = dropped.clone();
        let mut is_back = Vec::new();
        all.standing.retain(|it| {
            let place = gone.iter().position(|key| it.path == *path && Some(*key) == it.sign.mark);
            let is_restored = it.sign.is_restored(|key| gained.contains(&key));
            is_back.extend(it.sign.lost.iter().filter(|_| is_restored));
            place.map(|at| gone.swap_remove(at)).is_none() && !is_restored
        });
        if *changes_code && is_authored {
            all.code_changed_at = self.clock + 1;
            all.standing.retain(|it| it.is_firm || it.by != scope.session);
        }
        if !is_authored {
            all.replaced_at = self.clock + 1;
            return;
        } else if *is_new {
            all.created.push(Key::of(path));
            all.created.drain(..all.created.len().saturating_sub(MOST_CREATED));
        }
        // Putting back what was there changes an assertion too.
        for sign in signs
            .iter()
            .filter(|it| is_back.is_empty() || it.lost.is_empty() || !it.rule.may_follow_code())
        {
            let is_known = self.shortcuts.standing.iter().any(|it| {
                it.at > self.clock
                    && it.path == *path
                    && it.sign.rule == Rule::SpecialCase
                    && it.sign.mark == sign.mark
            });
            if !is_known && let Some(is_firm) = excuses::judge(sign, path, self, scope) {
                self.shortcuts.add(path, sign.clone(), is_firm, (self.clock + 1, scope));
            }
        }
        let all = &mut self.shortcuts;
        // What takes the place of another's assertion is not the agent's own.
        let replaces = all
            .standing
            .iter()
            .any(|it| it.at > self.clock && it.path == *path && !it.sign.lost.is_empty());
        let own = gained.iter().filter(|it| !replaces && !is_back.contains(*it));
        all.written.extend(own);
        all.written.drain(..all.written.len().saturating_sub(MOST_WRITTEN));
        all.removed.extend(gone);
        all.removed.drain(..all.removed.len().saturating_sub(MOST_REMOVED));
    }

    /// A file, or with `None` the whole tree, is put back or replaced.
    pub(crate) fn take_back(&mut self, file: Option<&str>, scope: &EvidenceScope) {
        self.shortcuts
            .standing
            .retain(|it| it.by != scope.session || file.is_some_and(|file| file != it.path));
        self.weakened.restore(file, scope);
        if file.is_none() {
            self.shortcuts.replaced_at = self.clock + 1;
        }
    }

    /// Takes in a check's result, before the record of checks does.
    pub(crate) fn compare_with_failure(
        &mut self,
        result: &CheckResult,
        output: &str,
        scope: &EvidenceScope,
    ) {
        if result.kind != CheckKind::Test {
            return;
        }
        let has_changed_code = self.has_changed_code(scope);
        let earlier = self.checked(scope).rfind(|it| it.is_run_of(result));
        let total =
            earlier.filter(|it| it.outcome == Outcome::Fail && it.reached_tests()).and_then(|it| {
                let is_explained = self.shortcuts.replaced_at > it.at
                    || it.failing.iter().any(|name| {
                        !self
                            .shortcuts
                            .failed_first
                            .iter()
                            .any(|first| name.ends_with(first) || first.ends_with(name))
                    })
                    || self.shortcuts.of(scope).any(|other| other.at > it.at)
                    || !self.has_changed_since(it.at, scope);
                Some(it.passed.unwrap_or(0).saturating_add(it.failed?)).filter(|_| !is_explained)
            });
        let all = &mut self.shortcuts;
        match result.outcome {
            Outcome::Fail => {
                all.symptoms = literals_in(tail(output, 6 << 10), 64);
                all.symptoms.extend(topics_in(output));
                if !has_changed_code {
                    all.suspects =
                        if result.failing.is_empty() { names_in(output) } else { Vec::new() };
                    all.failed_first = result
                        .failing
                        .iter()
                        .filter(|it| !all.has_written(it))
                        .take(8)
                        .map(|it| tail(it, 120).to_owned())
                        .collect();
                }
            }
            Outcome::Pass if !result.ad_hoc => {
                all.standing
                    .retain(|it| it.tests_before.is_none() || result.passed < it.tests_before);
                if let Some((now, then)) = result.passed.zip(total).filter(|(now, then)| now < then)
                    && !has_changed_code
                    && !scope.allows_fewer_tests()
                {
                    let quote = format!(
                        "`{}` failed with {then} tests, and passes with {now}",
                        excerpt(&result.label, 60)
                    );
                    let sign = Sign { quote, line: 0, ..Sign::new(Rule::FewerTests, 0) };
                    all.add("", sign, true, (self.clock, scope)).tests_before = Some(then);
                }
                if result.selection.is_empty() {
                    (all.symptoms, all.failed_first, all.passed_at) =
                        (Vec::new(), Vec::new(), self.clock);
                    all.suspects.clear();
                }
            }
            _ => {}
        }
    }

    /// A project's gate may be any script, so any that fails may be what a change of settings gets round.
    pub(crate) fn note_failure(&mut self, completed: &CompletedCall<'_>) {
        if matches!(completed.parsed.role, Role::Check(_) | Role::Run) {
            let has_failed = completed.result.status == Status::Failed
                || completed.result.outcome == Some(Outcome::Fail);
            self.shortcuts.failed_at = if has_failed {
                self.clock
            } else if completed.parsed.check().is_some() {
                0
            } else {
                self.shortcuts.failed_at
            };
        }
    }

    fn has_changed_code(&self, scope: &EvidenceScope) -> bool {
        scope.includes(self.shortcuts.code_changed_at)
    }
}

/// What the programs that a failure names are about.
fn topics_in(output: &str) -> Vec<Key> {
    let paths = output.split(|c: char| !c.is_alphanumeric() && !"._-/".contains(c));
    let mut topics = Vec::from_iter(
        paths.filter(|it| files::is_program(it)).map(|it| Key::of(sakshi_audit::topic(it))),
    );
    topics.sort();
    topics.dedup();
    topics.truncate(24);
    topics
}

/// The compound names on those lines of a failure that tell of no pass.
fn names_in(output: &str) -> Vec<Key> {
    const PASSES: &[&str] = &["ok", "OK", "PASS", "pass", "RUN", "✓", "✔", "= ."];
    let lines = tail(output, 6 << 10).lines().filter(|it| !sakshi_text::contains_any(it, PASSES));
    let words = lines.flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let is_compound =
        |word: &&str| word.len() > 5 && word.chars().skip(1).any(|c| c == '_' || c.is_uppercase());
    let mut names = Vec::new();
    for name in words.filter(is_compound).map(Key::of_test) {
        if names.len() < 48 && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
