//! The loop: one event in, one verdict out.

mod ask;
mod call;
mod decide;
mod indirect;
mod introspection;
mod pace;
mod prompt;
mod stop;
mod tree;

use std::borrow::Cow;

use jiff::Timestamp;
use sakshi_analysis::secret_files::KnownValues;
use sakshi_analysis::{ParsedCall, WrittenScripts};
use sakshi_appraisal::Mind;
use sakshi_detectors::{Context, Detectors, Notes, Requests, Rut};
use sakshi_evidence::{EvidenceScope, TreeState};
use sakshi_hazards::{Consent, ProjectBounds};
use sakshi_language::tone;
use sakshi_memory::recall::RecallState;
use sakshi_memory::{LessonStore, short_name};
use sakshi_model::event::{Event, EventKind, TreeFacts, Via};
use sakshi_model::question::QuestionStore;
use sakshi_model::{MindSummary, Mute, Receipt, Verdict};
use sakshi_policy::{Policy, Trigger};
use sakshi_rules::{Files, NoFiles, Rulebook};
use sakshi_text::Digest;
use serde::{Deserialize, Serialize};

use crate::affect::{self, Affect, SeedStore};
use crate::awareness::{self, State};
use crate::introspection::SelfReports;
use crate::pace::Pace;
use crate::steps::CallCounter;
use crate::vote::VoteHistory;

/// What a run shares with others.
pub struct SharedState<'a> {
    pub policy: &'a Policy,
    pub tree: &'a mut TreeState,
    /// What the project's runs have come to expect.
    pub seeds: &'a mut dyn SeedStore,
    /// What has been learned about the project.
    pub lessons: &'a mut dyn LessonStore,
    /// The project's questions for its person.
    pub questions: &'a mut dyn QuestionStore,
    /// What the user does not want to hear of.
    pub mutes: &'a [Mute],
    /// The rules in force: those of the policy, unless the project's files have been read too.
    pub rules: &'a Rulebook,
    /// What an edit is compared with.
    pub files: &'a dyn Files,
}

impl<'a> SharedState<'a> {
    pub fn new(
        policy: &'a Policy,
        tree: &'a mut TreeState,
        seeds: &'a mut dyn SeedStore,
        lessons: &'a mut dyn LessonStore,
        questions: &'a mut dyn QuestionStore,
    ) -> Self {
        let (rules, files) = (policy.rules(), &NoFiles);
        Self { policy, tree, seeds, lessons, questions, mutes: &[], rules, files }
    }
}

/// All that is kept of one agent's run between two events. Its size is bounded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    at_ms: i64,
    goal: Option<String>,
    #[serde(rename = "ledger")]
    calls: CallCounter,
    affect: Affect,
    #[serde(rename = "territory")]
    bounds: ProjectBounds,
    consent: Consent,
    #[serde(default, skip_serializing_if = "Requests::is_empty")]
    requests: Requests,
    #[serde(rename = "council")]
    votes: VoteHistory,
    rut: Option<Rut>,
    scope: EvidenceScope,
    #[serde(rename = "mindful")]
    recall: RecallState,
    pace: Pace,
    #[serde(rename = "account", default, skip_serializing_if = "SelfReports::is_empty")]
    self_reports: SelfReports,
    #[serde(default, skip_serializing_if = "KnownValues::is_empty")]
    known_values: KnownValues,
    #[serde(default, skip_serializing_if = "WrittenScripts::is_empty")]
    written_scripts: WrittenScripts,
    /// The latest snapshot on which the tests passed, and its step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    last_pass: Option<(String, u64)>,
    /// The session's name, by which what it teaches names its source.
    session: String,
    #[serde(flatten)]
    detectors: Detectors,
}

impl Run {
    /// A run that begins at `start`. Events that carry no time count on from there.
    pub fn new(start: Timestamp) -> Self {
        let at_ms = start.as_millisecond();
        Self {
            at_ms,
            goal: None,
            calls: CallCounter::default(),
            affect: Affect::new(at_ms),
            bounds: ProjectBounds::default(),
            consent: Consent::default(),
            requests: Requests::default(),
            votes: VoteHistory::default(),
            rut: None,
            scope: EvidenceScope::default(),
            recall: RecallState::default(),
            pace: Pace::default(),
            self_reports: SelfReports::default(),
            known_values: KnownValues::default(),
            written_scripts: WrittenScripts::default(),
            last_pass: None,
            session: String::new(),
            detectors: Detectors::default(),
        }
    }

    /// Names a run whose events name none. What it teaches gives that name as its source.
    #[must_use]
    pub fn named(self, session: &str) -> Self {
        Self { session: short_name(session), ..self }
    }

    /// The run of a subagent, which is bound by what the user has told its parent.
    #[must_use]
    pub fn delegate(&self, start: Timestamp) -> Self {
        Self {
            bounds: self.bounds.clone(),
            consent: self.consent.clone(),
            requests: self.requests.clone(),
            scope: self.scope.clone(),
            known_values: self.known_values.clone(),
            last_pass: self.last_pass.clone(),
            session: self.session.clone(),
            ..Self::new(start)
        }
    }

    /// How many calls the agent has made.
    pub fn steps(&self) -> u64 {
        self.calls.steps()
    }

    /// The mind as the last event left it, with the agent's self-reports that stand.
    pub fn mind(&self) -> &Mind {
        self.self_reports.mind().unwrap_or(&self.affect.mind)
    }

    /// The user's current request, shortened.
    pub fn goal(&self) -> Option<&str> {
        self.goal.as_deref()
    }

    /// What the run's session has changed in this tree, and what has been shown since.
    pub fn receipt(&self, tree: &TreeState) -> Receipt {
        sakshi_evidence::receipt::receipt(&tree.record, &self.scope, self.bounds.root())
    }

    /// The key of the one seed that [`Self::step`] would read and write for this event.
    pub fn situation(&self, event: &Event, policy: &Policy) -> Option<String> {
        let event = self.known_values.clone().redact(event);
        self.situation_of(&event, self.parse_call(&event, policy).as_ref())
    }

    fn situation_of(&self, event: &Event, parsed: Option<&ParsedCall>) -> Option<String> {
        match &event.kind {
            EventKind::Prompt(text) => Some(affect::chat_situation(tone::tone(text)).to_owned()),
            EventKind::Tool(..) => parsed.map(|parsed| self.affect.situation(parsed)),
            _ => None,
        }
    }

    /// Takes this run's words out of a tree that others go on using. `is_its_check` is asked
    /// about the command of each check.
    pub fn remove_from(&self, tree: &mut TreeState, is_its_check: &mut dyn FnMut(&str) -> bool) {
        tree.forget(self.scope.session, is_its_check);
    }

    /// Takes in the next event. The verdict depends on nothing but the arguments and `self`.
    pub fn step(&mut self, event: &Event, shared: &mut SharedState<'_>) -> Verdict {
        let event = self.known_values.redact(event);
        let facts = event.tree.as_deref();
        let mut stepping = Stepping { run: self, shared, facts, verdict: Verdict::default() };
        stepping.judge(&event);
        let mut verdict = stepping.verdict;
        if let Cow::Owned(event) = event {
            verdict.redacted = Some(Box::new(event));
        }
        verdict
    }

    fn now(&self) -> Timestamp {
        Timestamp::from_millisecond(self.at_ms).unwrap_or_default()
    }

    fn is_stuck(&self) -> bool {
        self.rut.as_ref().is_some_and(|rut| rut.stuck)
    }

    /// Parses the event's call, if it has one.
    fn parse_call(&self, event: &Event, policy: &Policy) -> Option<ParsedCall> {
        let (EventKind::Call(call) | EventKind::Tool(call, _)) = &event.kind else { return None };
        let named =
            || event.project.as_deref().filter(|project| sakshi_text::path::is_anchored(project));
        let folder = event.cwd.as_deref().or(self.bounds.root()).or_else(named).unwrap_or_default();
        let folder = sakshi_text::path::respelled(self.bounds.root().unwrap_or_default(), folder);
        let mut parsed = ParsedCall::of(call, &folder, &policy.checks);
        parsed.take_facts(event, self.written_scripts.files());
        Some(parsed)
    }
}

/// A run in the middle of one step, with the verdict so far.
struct Stepping<'a, 's> {
    run: &'a mut Run,
    shared: &'a mut SharedState<'s>,
    /// What the event shows of the working tree.
    facts: Option<&'a TreeFacts>,
    verdict: Verdict,
}

impl Stepping<'_, '_> {
    fn judge(&mut self, event: &Event) {
        let policy = self.shared.policy;
        let tick = i64::from(policy.clock.step_seconds) * 1000;
        // A call and its result are one step, so only the result moves the clock.
        let is_instant = matches!(event.kind, EventKind::Call(_) | EventKind::SelfReport(_));
        let tick = if is_instant { 0 } else { tick };
        let counted = self.run.at_ms.saturating_add(tick);
        self.run.at_ms = event.at.map_or(counted, Timestamp::as_millisecond);
        for folder in [&event.project, &event.cwd].into_iter().flatten() {
            self.run.bounds.settle(folder);
        }
        if self.run.scope.began.is_none() {
            self.run.scope.began = Some(self.shared.tree.record.clock);
            self.run.scope.session = Digest::of(event.run.as_deref().unwrap_or_default());
            event.run.iter().for_each(|name| self.run.session = short_name(name));
        }
        let parsed = self.run.parse_call(event, policy);
        let shown =
            policy.shows_state().then(|| self.run.situation_of(event, parsed.as_ref())).flatten();
        self.run.pace.tick(event, self.run.at_ms);
        let clock = self.shared.tree.record.clock;
        if !matches!(event.kind, EventKind::Tool(..)) {
            self.note_tree();
        }
        match &event.kind {
            EventKind::Start => self.brief(None),
            EventKind::Stop(text) => self.stop(text, event.agent.is_none()),
            EventKind::Compact => {
                self.run.affect.stir(policy, self.run.at_ms, Trigger::Compaction);
                self.run.recall.compact();
                self.brief(self.run.goal.clone().as_deref());
            }
            EventKind::Prompt(text) => match event.via {
                None | Some(Via::Progress) => self.note_prompt(text, event.agent.is_none()),
                Some(Via::SlashCommand) => self.run.note_slash_command(text, event.agent.is_none()),
                Some(Via::UserShell) => self.note_user_shell(text),
                Some(Via::Pasted) => self.note_paste(text),
                Some(Via::Relayed | Via::Stdin) => self.note_relayed(text),
            },
            EventKind::Call(call) => {
                parsed.iter().for_each(|parsed| self.before(call, parsed));
            }
            EventKind::Tool(call, report) => {
                self.shared.tree.record.has_seen_subagent |= event.agent.is_some();
                parsed.iter().for_each(|parsed| self.after(call, report, parsed));
            }
            EventKind::SelfReport(report) => self.take_self_report(report),
        }
        if matches!(event.kind, EventKind::Prompt(_)) {
            self.mark_content(clock, None);
        }
        self.review_self_reports();
        self.pass_on_answer(&event.kind, event.agent.is_none());
        self.report_effort();
        if let (Some(situation), Some(impact), None) =
            (&shown, &self.verdict.appraisal, &self.verdict.message)
        {
            let seeds = self.shared.seeds.for_situation(situation);
            let state = State { mind: self.run.mind(), impact, situation, seeds };
            self.verdict.state = awareness::show(policy, &state);
        }
        if self.verdict.appraisal.is_some() || self.verdict.reasons.is_some() {
            self.verdict.mind = Some(MindSummary::at(&self.run.affect.mind));
        }
        self.verdict.stuck = self.verdict.halt || self.run.is_stuck();
    }

    /// Lets the detectors look at the present event.
    fn detect(&mut self, notes: &mut Notes, look: impl FnOnce(&mut Detectors, &mut Context<'_>)) {
        let mut context = Context {
            policy: self.shared.policy,
            tree: self.shared.tree,
            facts: self.facts,
            questions: self.shared.questions,
            memory: self.shared.lessons,
            rules: self.shared.rules,
            files: self.shared.files,
            mutes: self.shared.mutes,
            requests: &self.run.requests,
            bounds: &self.run.bounds,
            consent: &mut self.run.consent,
            scope: &mut self.run.scope,
            recall: &mut self.run.recall,
            rut: &mut self.run.rut,
            goal: self.run.goal.as_deref(),
            steps: self.run.calls.steps(),
            notes,
        };
        look(&mut self.run.detectors, &mut context);
    }

    /// A prompt or a person's answer gives the run a fresh start.
    fn take_guidance(&mut self, is_request: bool) {
        self.detect(&mut Notes::default(), |all, cx| all.on_guidance(is_request, cx));
        self.run.rut = None;
    }
}
