//! Notices a run that works on and gets nowhere, though no one circle is tight enough to be a finding.
//!
//! Each setback since a check last passed is worth some points. Their weights were fitted on public
//! runs; docs/figures.md has the method.

mod setbacks;

use sakshi_analysis::result::ParsedResult;
use sakshi_analysis::role::Role;
use sakshi_analysis::signature::{self, Signature};
use sakshi_analysis::{CompletedCall, ParsedCall, RecentMap};
use sakshi_checks::{CheckKind, Outcome};
use sakshi_evidence::record::WorkRecord;
use sakshi_model::question::Settlement;
use sakshi_model::question::key::stuck_topic;
use sakshi_model::{FindingKind, Status};
use sakshi_policy::{Move, Trigger};
use sakshi_text::files;
use sakshi_text::{Digest, excerpt, path, tail};
use serde::{Deserialize, Serialize};

use crate::circles::{CHURN, LOOP};
use crate::{Context, Detection, Detector, Impasse, Kind, MindEffect};
use setbacks::Setbacks;

pub const STALL: FindingKind = FindingKind::named("stall");

/// A stall is found again each time that it has grown by this many points.
const GROWTH: u32 = 25;
/// Of a rerun's output, only this much of the end is compared.
const COMPARED_BYTES: usize = 4096;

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
    fn of(result: &ParsedResult, error: &Signature) -> Self {
        let tests = || result.checks.iter().filter(|it| it.kind == CheckKind::Test && !it.ad_hoc);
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
    files: RecentMap<u32, 8>,
    reruns: RecentMap<Rerun, 8>,
    /// By an error's most telling line, the count of `edits` when it was last seen.
    errors: RecentMap<u32, 12>,
    edits: u32,
    /// Edits of a source file that had been edited before.
    reworks: u32,
    is_untried: bool,
    /// The points at which it was last found.
    found_at: u32,
    /// What a person has been asked about in this stretch. One question is enough.
    asked: Option<Trigger>,
}

impl Detector for Stall {
    const KINDS: &[Kind] =
        &[Kind::new(STALL, "Getting nowhere", "Setbacks have piled up since a check last passed")];

    fn on_guidance(&mut self, _: bool, cx: &mut Context<'_>) {
        self.end(Settlement::Overtaken, cx);
    }

    fn on_result(&mut self, completed: &CompletedCall<'_>, cx: &mut Context<'_>) {
        let rules = &cx.policy.stall;
        if self.is_ended_by(completed) {
            cx.notes
                .effects
                .extend((self.found_at > 0).then_some(MindEffect::Recover(Trigger::Stall)));
            return self.end(Settlement::Recovered, cx);
        }
        let has_grown = self.record(completed, cx);
        let is_stuck = self.setbacks.points(rules) >= rules.stuck;
        cx.notes.is_stalled = is_stuck && self.asked.is_none();
        if !has_grown {
            return;
        }
        // A circle says the same more exactly, so beside one, or just after its advice, the stall only
        // stirs the mind. So it does in a run that has got further, until that is stuck.
        let is_circle = |trigger| trigger != Trigger::Stall;
        let is_advised = cx.rut.as_ref().is_some_and(|rut| is_circle(rut.trigger));
        let is_told = self.asked.is_some_and(is_circle)
            || ((is_advised || self.setbacks.has_advanced) && !is_stuck);
        if is_told || cx.has_found(LOOP) || cx.has_found(CHURN) {
            cx.notes.effects.push(MindEffect::Stir(Trigger::Stall));
        } else {
            cx.report(self.detection(self.name(cx.scope.session)));
        }
    }

    fn after_vote(&mut self, outcome: &crate::VoteOutcome<'_>, _: &mut Context<'_>) {
        if outcome.chosen == Move::AskPerson {
            let impasse = outcome.detections.iter().find(|it| it.impasse.is_some());
            self.asked = self.asked.or(impasse.map(|it| it.trigger));
        }
    }
}

impl Stall {
    fn detection(&self, name: Digest) -> Detection {
        let moves = &[Move::LetBe, Move::ChangeApproach, Move::ExamineAssumption];
        let found = Detection::new(STALL, Trigger::Stall, name, self.setbacks.describe(), moves);
        let found = found.advising_by(|it| match it.chosen {
            Move::AskPerson => "More of the same is unlikely to help. Take a different approach, or tell the user what you tried and what is in the way.",
            _ => "Take stock before the next attempt: write down what has been shown and what is only assumed, test the main assumption directly, and change approach if it does not hold.",
        });
        let while_waiting = |asked: &str| {
            format!(
                "More of the same is unlikely to help, so {asked}. Until they answer, take a different approach, or stop and tell them what you tried and what is in the way."
            )
        };
        let (trouble, error) = ("is getting nowhere".to_owned(), String::new());
        let impasse = Some(Impasse { subject: name, aim: name, trouble, error, patience: None });
        Detection { count: self.found_at, since: Some(self.since), impasse, while_waiting, ..found }
    }

    fn end(&mut self, how: Settlement, cx: &mut Context<'_>) {
        let ended = std::mem::take(self);
        if ended.found_at > 0 {
            let name = ended.name(cx.scope.session);
            cx.questions.settle(&stuck_topic(name), how);
            cx.rut.take_if(|rut| rut.aim == name);
        }
    }

    /// Whether this result ends the stretch. A build that passes does not while the tests fail.
    /// One that could not be read may have passed.
    fn is_ended_by(&self, CompletedCall { result, .. }: &CompletedCall<'_>) -> bool {
        let may_pass = |outcome| matches!(outcome, Outcome::Pass | Outcome::Unknown);
        let mut passes = result.checks.iter().filter(|it| may_pass(it.outcome) && !it.ad_hoc);
        result.outcome.is_some_and(may_pass)
            && passes.any(|check| check.kind == CheckKind::Test || !self.setbacks.tests_fail)
    }

    /// Names this stretch.
    fn name(&self, session: Digest) -> Digest {
        session.and("stall").and_count(self.since)
    }

    /// Takes in a result, and returns whether a stall is new or has grown.
    fn record(&mut self, completed: &CompletedCall<'_>, cx: &Context<'_>) -> bool {
        let (progress, record, rules) = (&*cx.notes, &cx.tree.record, &cx.policy.stall);
        let CompletedCall { step, parsed, result, .. } = *completed;
        if self.since == 0 {
            self.since = step;
        }
        if sakshi_analysis::took_effect(parsed, result.status) && !completed.is_late {
            self.note_edits(parsed);
        }
        if parsed.waits() || parsed.sleeps() || progress.polling || result.status == Status::Running
        {
            return false;
        }
        let error = result.error.as_ref().filter(|_| !progress.is_transient);
        raise(&mut self.setbacks.steps, true);
        let is_look = matches!(parsed.role, Role::Read | Role::Search);
        raise(&mut self.setbacks.looks, is_look);
        raise(&mut self.setbacks.failures, error.is_some() && !is_look);
        if matches!(parsed.role, Role::Check(_) | Role::Run | Role::Experiment) {
            // A failure on the untouched base is what the agent was looking for.
            let counts = !progress.is_transient && !record.stashed;
            if counts && self.note_run(completed, error, progress.moved, record) {
                self.start_over();
                return false;
            }
        } else if !parsed.edits.is_empty() {
            // The next result may show that the edit was the right one.
            return false;
        }

        let points = self.setbacks.points(rules);
        let passes = |level| (self.found_at + 1..=points).contains(&level);
        let has_grown =
            self.found_at >= rules.stuck && passes(self.found_at.saturating_add(GROWTH));
        let is_found = passes(rules.advise) || passes(rules.stuck) || has_grown;
        if is_found {
            self.found_at = points;
        }
        is_found
    }

    fn note_edits(&mut self, parsed: &ParsedCall) {
        let mut written: Vec<_> = parsed.edits.iter().filter(|edit| edit.is_authored()).collect();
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
        self.files = RecentMap::default();
    }

    /// Returns whether the command did better than ever before in this stretch.
    fn note_run(
        &mut self,
        completed: &CompletedCall<'_>,
        error: Option<&Signature>,
        moved: bool,
        record: &WorkRecord,
    ) -> bool {
        let CompletedCall { parsed, result, report, .. } = *completed;
        let is_try = std::mem::take(&mut self.is_untried);
        let earlier = self.reruns.take(parsed.aim);
        let failed_tests = result.checks.iter().filter_map(|check| check.failed).max();
        let faults = failed_tests.or(error.map(|it| it.faults)).unwrap_or(0);
        let distance = error.map(|error| Distance::of(result, error));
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
                result.checks.iter().any(|it| it.kind == CheckKind::Test && !it.ad_hoc);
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
                result.outcome == Some(Outcome::Pass) && !runs_own_script(parsed, record);
            let says_something = now.output != Digest::default();
            raise(&mut self.setbacks.same_outputs, is_same && says_something && !is_expected);
        }
        self.reruns.put(parsed.aim, now);
        is_best
    }
}

fn raise(count: &mut u32, by_one: bool) {
    *count = count.saturating_add(by_one.into());
}

fn is_source(file: &str) -> bool {
    files::is_code(file) && !files::is_scratch_name(file) && !files::is_test(file)
}

fn runs_own_script(parsed: &ParsedCall, record: &WorkRecord) -> bool {
    parsed.main_command().is_some_and(|command| {
        let scripts = [&command.path, command.operand(0)];
        scripts.iter().any(|script| record.is_new(&path::resolve(&command.folder, script)))
    })
}
