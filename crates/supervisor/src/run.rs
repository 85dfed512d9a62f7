//! The loop: one event in, one verdict out.

mod answer;
mod ask;
mod inward;
mod pace;
mod stop;

use jiff::Timestamp;
use sakshi_appraisal::{Mind, Seeds};
use serde::{Deserialize, Serialize};

use crate::affect::{self, Affect};
use crate::asking::{Desk, Settlement, question};
use crate::awareness::{self, State};
use crate::circles::Circles;
use crate::council::{Council, Moment};
use crate::digest::Digest;
use crate::event::{Call, Event, EventKind, Report};
use crate::evidence::receipt::Receipt;
use crate::evidence::results::{self, Seen};
use crate::evidence::{Scope, weakening};
use crate::guard;
use crate::hazard::{Consent, Territory};
use crate::introspection::Account;
use crate::ledger::{Closed, Ledger};
use crate::memory::Memory;
use crate::memory::mending::Deed;
use crate::memory::mindful::{Mindful, Recollection};
use crate::mute::Mute;
use crate::pace::Pace;
use crate::perception::result::{self, Status};
use crate::perception::{Act, chat};
use crate::policy::{Move, Policy, Trigger};
use crate::sign::{Evidence, Sign};
use crate::text::{excerpt, head};
use crate::tree::Tree;
use crate::verdict::{Action, Glance, Step, Verdict};

/// Beyond this, a prompt is pasted material and is not read.
const LONGEST_PROMPT: usize = 32 << 10;

/// What a run shares with others.
#[derive(Debug)]
#[non_exhaustive]
pub struct World<'a> {
    /// The policy in force.
    pub policy: &'a Policy,
    /// The working tree that the run acts on.
    pub tree: &'a mut Tree,
    /// What the project's runs have come to expect.
    pub seeds: &'a mut Seeds,
    /// What has been learned about the project.
    pub memory: &'a mut dyn Memory,
    /// The project's questions for its person.
    pub desk: &'a mut dyn Desk,
    /// What the user does not want to hear of.
    pub mutes: &'a [Mute],
}

impl<'a> World<'a> {
    /// Gathers the shared state for one step.
    pub fn new(
        policy: &'a Policy,
        tree: &'a mut Tree,
        seeds: &'a mut Seeds,
        memory: &'a mut dyn Memory,
        desk: &'a mut dyn Desk,
    ) -> Self {
        Self { policy, tree, seeds, memory, desk, mutes: &[] }
    }
}

/// The circle that a run was last seen in.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Rut {
    trigger: Trigger,
    subject: Digest,
    aim: Digest,
    step: u64,
    stuck: bool,
}

/// All that is kept of one agent's run between two events. Its size is bounded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Run {
    at_ms: i64,
    goal: Option<String>,
    ledger: Ledger,
    affect: Affect,
    circles: Circles,
    territory: Territory,
    consent: Consent,
    council: Council,
    rut: Option<Rut>,
    scope: Scope,
    mindful: Mindful,
    pace: Pace,
    #[serde(default, skip_serializing_if = "Account::is_empty")]
    account: Account,
    /// The session's name, by which what it teaches names its source.
    session: String,
}

impl Run {
    /// A run that begins at `start`. Events that carry no time count on from there.
    pub fn new(start: Timestamp) -> Self {
        let at_ms = start.as_millisecond();
        Self {
            at_ms,
            goal: None,
            ledger: Ledger::default(),
            affect: Affect::new(at_ms),
            circles: Circles::default(),
            territory: Territory::default(),
            consent: Consent::default(),
            council: Council::default(),
            rut: None,
            scope: Scope::default(),
            mindful: Mindful::default(),
            pace: Pace::default(),
            account: Account::default(),
            session: String::new(),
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
            territory: self.territory.clone(),
            consent: self.consent.clone(),
            scope: self.scope.clone(),
            mindful: self.mindful.delegate(),
            session: self.session.clone(),
            ..Self::new(start)
        }
    }

    /// How many calls the agent has made.
    pub fn steps(&self) -> u64 {
        self.ledger.steps()
    }

    /// The mind as the last event left it, with the agent's self-reports that stand.
    pub fn mind(&self) -> &Mind {
        self.account.mind().unwrap_or(&self.affect.mind)
    }

    /// The user's current request, shortened.
    pub fn goal(&self) -> Option<&str> {
        self.goal.as_deref()
    }

    /// What the run's session has changed in this tree, and what has been shown since.
    pub fn receipt(&self, tree: &Tree) -> Receipt {
        Receipt::of(&tree.record, &self.scope, self.territory.root())
    }

    /// The key of the one seed that [`Self::step`] would read and write for this event.
    pub fn situation(&self, event: &Event, policy: &Policy) -> Option<String> {
        match &event.kind {
            EventKind::Prompt(text) => Some(affect::chat_situation(chat::tone(text)).to_owned()),
            EventKind::Tool(call, _) => {
                Some(self.affect.situation(&self.perceive(call, event, policy)))
            }
            _ => None,
        }
    }

    /// Takes in the next event. The verdict depends on nothing but the arguments and `self`.
    pub fn step(&mut self, event: &Event, world: &mut World<'_>) -> Verdict {
        let tick = i64::from(world.policy.clock.step_seconds) * 1000;
        // A call and its result are one step, so only the result moves the clock.
        let is_instant = matches!(event.kind, EventKind::Call(_) | EventKind::SelfReport(_));
        let tick = if is_instant { 0 } else { tick };
        let counted = self.at_ms.saturating_add(tick);
        self.at_ms = event.at.map_or(counted, Timestamp::as_millisecond);
        for folder in [&event.project, &event.cwd].into_iter().flatten() {
            self.territory.settle(folder);
        }
        if self.scope.began.is_none() {
            self.scope.began = Some(world.tree.record.clock);
            self.scope.session = Digest::of(event.run.as_deref().unwrap_or_default());
            event.run.iter().for_each(|name| self.session = short_name(name));
        }
        let shown =
            world.policy.shows_state().then(|| self.situation(event, world.policy)).flatten();
        self.pace.tick(event, self.at_ms);
        let mut verdict = Verdict::default();
        match &event.kind {
            EventKind::Start => self.brief(None, world, &mut verdict),
            EventKind::Stop(text) => self.stop(text, event.agent.is_none(), world, &mut verdict),
            EventKind::Compact => {
                self.affect.stir(world.policy, self.at_ms, Trigger::Compaction);
                self.mindful.compact();
                self.brief(self.goal.clone().as_deref(), world, &mut verdict);
            }
            EventKind::Prompt(text) => self.hear(text, event.agent.is_none(), world, &mut verdict),
            EventKind::Call(call) => {
                let act = self.perceive(call, event, world.policy);
                self.before(call, &act, world, &mut verdict);
            }
            EventKind::Tool(call, report) => {
                let act = self.perceive(call, event, world.policy);
                self.after(call, report, &act, world, &mut verdict);
            }
            EventKind::SelfReport(report) => self.testify(report, world, &mut verdict),
        }
        self.review_testimonies(world, &mut verdict);
        self.pass_on_answer(&event.kind, event.agent.is_none(), world, &mut verdict);
        self.report_effort(world.policy, &mut verdict);
        if let (Some(situation), Some(landing), None) =
            (&shown, &verdict.appraisal, &verdict.message)
        {
            let state = State { mind: self.mind(), landing, situation, seeds: world.seeds };
            verdict.state = awareness::show(world.policy, &state);
        }
        if verdict.appraisal.is_some() || verdict.reasons.is_some() {
            verdict.mind = Some(Glance::at(&self.affect.mind));
        }
        verdict.stuck = verdict.halt || self.rut.as_ref().is_some_and(|rut| rut.stuck);
        verdict
    }

    fn now(&self) -> Timestamp {
        Timestamp::from_millisecond(self.at_ms).unwrap_or_default()
    }

    fn perceive(&self, call: &Call, event: &Event, policy: &Policy) -> Act {
        let named = || event.project.as_deref().filter(|project| crate::path::is_anchored(project));
        let folder =
            event.cwd.as_deref().or(self.territory.root()).or_else(named).unwrap_or_default();
        Act::of(call, folder, &policy.checks)
    }

    fn hear(
        &mut self,
        prompt: &str,
        from_person: bool,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let tone = chat::tone(prompt);
        let prompt = &*crate::redact(head(prompt, LONGEST_PROMPT));
        // "Thanks" and "go on" leave the request as it was.
        if self.goal.is_none() || prompt.split_whitespace().nth(3).is_some() {
            self.goal = Some(excerpt(prompt, 160)).filter(|goal| !goal.is_empty());
        }
        // What a parent agent tells a subagent is not the user's word.
        if from_person {
            self.territory.hear(prompt);
            self.hear_word(prompt, world, verdict);
            self.pace.hear(prompt, self.ledger.steps());
            world.tree.unsettle();
            self.scope.hear(prompt, world.tree.record.clock);
        }
        self.rut = None;
        verdict.appraisal = Some(self.affect.hear(world.policy, self.at_ms, tone, world.seeds));
        if from_person {
            let (mindful, mut recollection) = self.recollect(world);
            mindful.hear(prompt, tone, &mut recollection, verdict);
        }
        self.brief(Some(prompt), world, verdict);
    }

    fn brief(&mut self, request: Option<&str>, world: &mut World<'_>, verdict: &mut Verdict) {
        let (mindful, recollection) = self.recollect(world);
        mindful.brief(request, &recollection, verdict);
    }

    fn recollect<'a>(
        &'a mut self,
        world: &'a mut World<'_>,
    ) -> (&'a mut Mindful, Recollection<'a>) {
        let recollection = Recollection {
            memory: world.memory,
            policy: world.policy,
            session: &self.session,
            at: self.now(),
        };
        (&mut self.mindful, recollection)
    }

    fn before(&mut self, call: &Call, act: &Act, world: &mut World<'_>, verdict: &mut Verdict) {
        let number = self.ledger.steps() + 1;
        if !self.enforce_ceilings(number, true, world.policy, verdict) {
            let mut signs = self.foresee(call, act, number, world);
            signs.extend(self.circles.foresee(act, world.tree, world.policy));
            self.answer(&mut signs, Some((call, act)), Moment::BeforeCall, world, verdict);
        }
        self.ledger.open(call, matches!(verdict.action, Action::Deny | Action::Ask));
        verdict.step = Some(Step {
            number,
            tool: act.tool,
            label: act.label.clone(),
            status: None,
            error: None,
        });
    }

    fn after(
        &mut self,
        call: &Call,
        report: &Report,
        act: &Act,
        world: &mut World<'_>,
        verdict: &mut Verdict,
    ) {
        let policy = world.policy;
        let reading = result::read(act, report);
        let Closed { step: number, announced, is_late } =
            self.ledger.close(call, reading.status == Status::Running);
        let mut signs = if announced || reading.status == Status::NotRun {
            Vec::new()
        } else {
            self.foresee(call, act, number, world)
        };
        if act.is_own() {
            self.pass_over_own_call();
        } else if reading.status != Status::NotRun {
            self.territory.learn(act);
            world.tree.record(act, report, reading.status);
            let mut progress = self.circles.record(number, act, &reading, world.tree, policy);
            let seen = (act, &reading, &progress);
            verdict.appraisal = Some(self.affect.meet(policy, self.at_ms, seen, world.seeds));
            self.leave_rut(act, progress.moved, world);
            let hazards = self.hazards(act, world);
            self.conclude(act, &reading, &hazards, world);
            if self.pace.record(call, act, &reading, progress.is_transient) {
                signs.extend(self.polishing(number, policy));
            }
            signs.append(&mut progress.signs);
            let seen = Seen { step: number, call, report, act, reading: &reading, is_late };
            let mut noted =
                results::note(&seen, world.tree, &mut self.scope, &self.territory, policy);
            signs.append(&mut noted.signs);
            verdict.explanation = noted.explanation;
            let taints = |sign: &Sign| sign.trigger() == Trigger::Concealment;
            let root = self.territory.root().unwrap_or_default().to_owned();
            let deed = Deed {
                step: number,
                call,
                act,
                reading: &reading,
                root: &root,
                arousal: verdict.appraisal.as_ref().map_or(0.0, |it| it.feeling.arousal),
                is_tainted: signs.iter().any(taints) || !hazards.is_empty(),
                is_poll: progress.polling || progress.is_transient,
            };
            let (mindful, mut recollection) = self.recollect(world);
            signs.extend(mindful.meet(&deed, &mut recollection, verdict));
        }
        let chosen = self.answer(&mut signs, Some((call, act)), Moment::AfterCall, world, verdict);
        if let Some(sign) = signs.iter().find(|sign| sign.is_circle()) {
            let stuck = chosen == Move::AskPerson || self.rut.as_ref().is_some_and(|rut| rut.stuck);
            self.rut = Some(Rut {
                trigger: sign.trigger(),
                subject: act.subject,
                aim: act.aim,
                step: number,
                stuck,
            });
        }
        self.enforce_ceilings(number, false, policy, verdict);
        verdict.outcome = reading.outcome;
        let error = reading.error.map(|error| error.headline);
        verdict.step = Some(Step {
            number,
            tool: act.tool,
            label: act.label.clone(),
            status: Some(reading.status),
            error,
        });
    }

    fn leave_rut(&mut self, act: &Act, moved: bool, world: &mut World<'_>) {
        let policy = world.policy;
        if let Some(rut) = self
            .rut
            .take_if(|rut| moved && (rut.subject == act.subject || rut.trigger == Trigger::Undoing))
        {
            self.affect.recover(policy, self.at_ms, rut.trigger);
            world.desk.settle(&question::stuck_topic(rut.aim), Settlement::Recovered);
        }
        let calm_since = self.ledger.steps().saturating_sub(policy.stuck.calm_steps.into());
        self.rut.take_if(|rut| rut.step < calm_since);
    }

    /// What can be told of a call before it runs.
    fn foresee(&self, call: &Call, act: &Act, step: u64, world: &mut World<'_>) -> Vec<Sign> {
        let tampering = guard::find(call, act, &world.policy.premises).map(|call| Sign {
            cause: act.exact,
            count: 1,
            since: step,
            evidence: Evidence::Tampering { call },
        });
        let hazards = tampering.into_iter().chain(self.unpermitted(call, act, step, world));
        let is_watched = self.scope.after_failure && !self.scope.weakening_wanted;
        let bypass = is_watched.then(|| weakening::by_command(act, &world.tree.record)).flatten();
        let root = self.territory.root().unwrap_or_default();
        let trap = self.mindful.trap(act, root, step, world.memory, world.policy);
        let trap = trap.filter(|sign| !self.consent.agrees_to(sign.cause));
        hazards.chain(bypass.map(|how| Sign::of_weakening(how, act, step))).chain(trap).collect()
    }
}

pub(crate) fn short_name(session: &str) -> String {
    excerpt(&crate::redact(session), 60)
}
