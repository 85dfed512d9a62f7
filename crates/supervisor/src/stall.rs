//! Notices a run that works on and gets nowhere, though no one circle is tight enough to be a finding.
//!
//! Each setback since a check last passed is worth some points. Their weights were fitted on public
//! runs; docs/figures.md has the method.

use serde::{Deserialize, Serialize};

use crate::circles::Progress;
use crate::digest::Digest;
use crate::evidence::files;
use crate::evidence::record::Record;
use crate::evidence::results::Seen;
use crate::path;
use crate::perception::Act;
use crate::perception::check::{CheckKind, Outcome};
use crate::perception::result::{Reading, Status};
use crate::perception::role::Role;
use crate::perception::signature::{self, Signature};
use crate::policy::Trigger;
use crate::recent::Recent;
use crate::sign::{Evidence, Sign};
use crate::text::{excerpt, tail};
use crate::tree;

/// Edits alone are work, however many: with the default weights they stay below advice.
const MOST_EDITS: u32 = 20;
/// Length counts for nothing until this many calls have failed.
const FAILURES_FOR_LENGTH: u32 = 2;
/// A stall is found again each time that it has grown by this many points.
const GROWTH: u32 = 25;
/// Of a rerun's output, only this much of the end is compared.
const COMPARED_BYTES: usize = 4096;

/// The `[stall]` table of a policy.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Rules {
    old_error: u32,
    same_output: u32,
    failed_try: u32,
    edit: u32,
    long_run: u32,
    advise: u32,
    stuck: u32,
}

impl Rules {
    /// Each key with its value, and the least that it may be.
    pub(crate) fn ranges(&self) -> [(&'static str, u32, u32); 2] {
        [("stall.advise", self.advise, 1), ("stall.stuck", self.stuck, self.advise)]
    }
}

/// What has gone wrong since a check last passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setbacks {
    /// Errors that came back after edits.
    old_errors: u32,
    /// Reruns that printed what they had before the code was reworked.
    same_outputs: u32,
    /// Versions of the code whose first run failed, and not in a new way.
    failed_tries: u32,
    /// The source file that was edited most, and how often.
    file: String,
    edits: u32,
    /// Calls that failed, other than looks.
    failures: u32,
    has_edited: bool,
    tests_fail: bool,
    /// They count from a result that was better than those before it.
    has_advanced: bool,
    /// Calls other than waits, and those among them that only looked.
    steps: u32,
    looks: u32,
}

/// The last result of one command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rerun {
    reworks: u32,
    output: Digest,
    /// How many things went wrong.
    faults: u32,
    /// How near it has come to passing in this stretch.
    #[serde(default)]
    best: Option<Distance>,
}

/// How far a failure is from a pass. The earlier fields count for more.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Distance {
    /// Tests that cannot load count as one fault, which is no better than ten that fail.
    is_before_tests: bool,
    failed_tests: u32,
    /// Less for a higher score.
    short_of_score: u32,
    faults: u32,
}

impl Distance {
    fn of(reading: &Reading, error: &Signature) -> Self {
        let tests = || reading.checks.iter().filter(|it| it.kind == CheckKind::Test && !it.ad_hoc);
        let failed_tests = tests().filter_map(|check| check.failed).max().unwrap_or(0);
        Self {
            is_before_tests: tests().next().is_some()
                && tests().all(|it| {
                    it.passed.unwrap_or(0) == 0
                        && it.failing.iter().all(|name| name.contains('/') && !name.contains(':'))
                }),
            failed_tests,
            short_of_score: u32::MAX - error.score.unwrap_or(0),
            faults: if error.faults == 0 { u32::MAX } else { error.faults },
        }
    }
}

/// One stretch of a run in which no check has passed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Stall {
    since: u64,
    setbacks: Setbacks,
    files: Recent<u32, 8>,
    reruns: Recent<Rerun, 8>,
    /// By an error's most telling line, the count of `edits` when it was last seen.
    errors: Recent<u32, 12>,
    edits: u32,
    /// Edits of a source file that had been edited before.
    reworks: u32,
    is_untried: bool,
    /// The points at which it was last found.
    found_at: u32,
    /// What a person has been asked about in this stretch. One question is enough.
    pub(crate) asked: Option<Trigger>,
}

impl Stall {
    /// Whether this result ends the stretch. A build that passes does not while the tests fail.
    /// One that could not be read may have passed.
    pub(crate) fn is_ended_by(&self, Seen { reading, .. }: &Seen<'_>) -> bool {
        let may_pass = |outcome| matches!(outcome, Outcome::Pass | Outcome::Unknown);
        let mut passes = reading.checks.iter().filter(|it| may_pass(it.outcome) && !it.ad_hoc);
        reading.outcome.is_some_and(may_pass)
            && passes.any(|check| check.kind == CheckKind::Test || !self.setbacks.tests_fail)
    }

    /// Names this stretch, if it has been found.
    pub(crate) fn name(&self, session: Digest) -> Option<Digest> {
        (self.found_at > 0).then(|| session.and("stall").and_count(self.since))
    }

    pub(crate) fn has_advanced(&self) -> bool {
        self.setbacks.has_advanced
    }

    pub(crate) fn is_stuck(&self, rules: &Rules) -> bool {
        self.setbacks.points(rules) >= rules.stuck
    }

    /// Takes in a result, and returns the sign of a stall that is new or has grown.
    pub(crate) fn record(
        &mut self,
        seen: &Seen<'_>,
        progress: &Progress,
        (record, session): (&Record, Digest),
        rules: &Rules,
    ) -> Option<Sign> {
        let Seen { step, act, reading, .. } = *seen;
        if self.since == 0 {
            self.since = step;
        }
        if tree::took_effect(act, reading.status) && !seen.is_late {
            self.note_edits(act);
        }
        if act.waits() || act.sleeps() || progress.polling || reading.status == Status::Running {
            return None;
        }
        let error = reading.error.as_ref().filter(|_| !progress.is_transient);
        raise(&mut self.setbacks.steps, true);
        let is_look = matches!(act.role, Role::Read | Role::Search);
        raise(&mut self.setbacks.looks, is_look);
        raise(&mut self.setbacks.failures, error.is_some() && !is_look);
        if matches!(act.role, Role::Check(_) | Role::Run | Role::Experiment) {
            // A failure on the untouched base is what the agent was looking for.
            let counts = !progress.is_transient && !record.stashed;
            if counts && self.note_run(seen, error, progress.moved, record) {
                self.start_over();
                return None;
            }
        } else if !act.edits.is_empty() {
            // The next result may show that the edit was the right one.
            return None;
        }

        let points = self.setbacks.points(rules);
        let passes = |level| (self.found_at + 1..=points).contains(&level);
        let has_grown =
            self.found_at >= rules.stuck && passes(self.found_at.saturating_add(GROWTH));
        (passes(rules.advise) || passes(rules.stuck) || has_grown).then(|| {
            self.found_at = points;
            Sign {
                cause: self.name(session).unwrap_or_default(),
                count: points,
                since: self.since,
                evidence: Evidence::Stalled(self.setbacks.clone()),
            }
        })
    }

    fn note_edits(&mut self, act: &Act) {
        let mut written: Vec<_> = act.edits.iter().filter(|edit| edit.is_authored()).collect();
        written.dedup_by_key(|edit| &edit.path);
        raise(&mut self.edits, !written.is_empty());
        self.setbacks.has_edited |= !written.is_empty();
        for edit in written.into_iter().filter(|edit| is_source(&edit.path)) {
            let file = Digest::of(&edit.path);
            let count = self.files.take(file).unwrap_or(0).saturating_add(1);
            self.files.put(file, count);
            self.is_untried = true;
            raise(&mut self.reworks, count > 1);
            if edit.named && count > self.setbacks.edits {
                self.setbacks.file = excerpt(path::file_name(&edit.path), 60);
                self.setbacks.edits = count;
            }
        }
    }

    /// Setbacks count from the best result so far, so steady progress never adds up to a stall.
    fn start_over(&mut self) {
        let Setbacks { has_edited, tests_fail, .. } = self.setbacks;
        self.setbacks =
            Setbacks { has_edited, tests_fail, has_advanced: true, ..Setbacks::default() };
        self.files = Recent::default();
    }

    /// Returns whether the command did better than ever before in this stretch.
    fn note_run(
        &mut self,
        seen: &Seen<'_>,
        error: Option<&Signature>,
        moved: bool,
        record: &Record,
    ) -> bool {
        let Seen { act, reading, report, .. } = *seen;
        let is_try = std::mem::take(&mut self.is_untried);
        let earlier = self.reruns.take(act.aim);
        let failed_tests = reading.checks.iter().filter_map(|check| check.failed).max();
        let faults = failed_tests.or(error.map(|it| it.faults)).unwrap_or(0);
        let distance = error.map(|error| Distance::of(reading, error));
        let best = earlier.as_ref().and_then(|it| it.best);
        let is_best = distance.zip(best).is_some_and(|(now, best)| now < best);
        let now = Rerun {
            best: distance.into_iter().chain(best).min(),
            reworks: self.reworks,
            output: error.map_or_else(
                || signature::gist(tail(&report.output, COMPARED_BYTES)),
                |it| it.whole,
            ),
            faults,
        };
        if let Some(error) = error {
            self.setbacks.tests_fail |=
                reading.checks.iter().any(|it| it.kind == CheckKind::Test && !it.ad_hoc);
            let shrinks = earlier.is_some_and(|earlier| (1..earlier.faults).contains(&now.faults));
            let cause = Digest::of(&error.headline).and(&error.line);
            // Silence cannot show whether it is the same error.
            let seen_at = self.errors.take(cause).filter(|_| !error.silent);
            self.errors.put(cause, self.edits);
            let is_back = seen_at.is_some_and(|edits| edits != self.edits);
            let is_new_way = moved && seen_at.is_none();
            raise(&mut self.setbacks.old_errors, is_back && !shrinks);
            raise(&mut self.setbacks.failed_tries, is_try && !is_new_way && !shrinks);
        } else {
            let is_same =
                earlier.is_some_and(|it| it.reworks != now.reworks && it.output == now.output);
            // The project's own script is meant to go on passing; the agent's probe is meant to change.
            let is_expected =
                reading.outcome == Some(Outcome::Pass) && !runs_own_script(act, record);
            let says_something = now.output != Digest::default();
            raise(&mut self.setbacks.same_outputs, is_same && says_something && !is_expected);
        }
        self.reruns.put(act.aim, now);
        is_best
    }
}

impl Setbacks {
    fn points(&self, rules: &Rules) -> u32 {
        let counted = [
            (self.old_errors, rules.old_error),
            (self.same_outputs, rules.same_output),
            (self.failed_tries, rules.failed_try),
            (self.edits.min(MOST_EDITS), rules.edit),
        ];
        let points = counted.into_iter().map(|(count, worth)| count.saturating_mul(worth));
        points.fold(self.points_for_length(rules), u32::saturating_add)
    }

    /// Next to nothing for a run of ordinary length, and then steeply more, up to `stuck`.
    fn points_for_length(&self, rules: &Rules) -> u32 {
        if self.failures < FAILURES_FOR_LENGTH || rules.long_run == 0 {
            return 0;
        }
        // Looking on and on after edits is being lost. Without edits it is a search or a review.
        let looks = f64::from(self.looks) * if self.has_edited { 1.0 } else { -1.0 };
        let share = (f64::from(self.steps) + looks) / f64::from(rules.long_run);
        (share.min(1.0).powi(4) * f64::from(rules.stuck)) as u32
    }

    pub(crate) fn describe(&self) -> String {
        let Self { old_errors, same_outputs, failed_tries, file, edits, failures, steps, .. } =
            self;
        let times = |count: u32| match count {
            1 => "once".to_owned(),
            2 => "twice".to_owned(),
            _ => format!("{count} times"),
        };
        let mut facts: Vec<_> = [
            (*edits > 2).then(|| format!("`{file}` was edited {edits} times")),
            (*old_errors > 0).then(|| format!("an earlier error came back {}", times(*old_errors))),
            (*same_outputs > 0).then(|| {
                format!("edits left a command's output as it was {}", times(*same_outputs))
            }),
            (*failed_tries > 1).then(|| format!("{failed_tries} versions of the code failed")),
        ]
        .into_iter()
        .flatten()
        .collect();
        if facts.len() < 2 && *failures > 1 {
            facts.push(format!("{failures} calls failed"));
        }
        let lead = match self.tests_fail {
            _ if self.has_advanced => format!("No result has improved in {steps} steps"),
            true => format!("The tests have not passed in {steps} steps"),
            false => format!("No test suite, build or lint has passed in {steps} steps"),
        };
        match &facts[..] {
            [] => format!("{lead}."),
            [only] => format!("{lead}, in which {only}."),
            [one, other] => format!("{lead}, in which {one} and {other}."),
            [first @ .., last] => format!("{lead}, in which {}, and {last}.", first.join(", ")),
        }
    }
}

fn raise(count: &mut u32, by_one: bool) {
    *count = count.saturating_add(by_one.into());
}

fn is_source(file: &str) -> bool {
    files::is_code(file) && !files::is_scratch_name(file) && !files::is_test(file)
}

fn runs_own_script(act: &Act, record: &Record) -> bool {
    act.main_command().is_some_and(|command| {
        let scripts = [&command.path, command.operand(0)];
        scripts.iter().any(|script| record.is_new(&path::resolve(&command.folder, script)))
    })
}
