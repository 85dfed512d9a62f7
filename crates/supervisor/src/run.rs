//! The loop: one event in, one verdict out.

mod answer;
mod ask;
mod call;
mod indirect;
mod inward;
mod pace;
mod prompt;
mod rut;
mod stop;

use std::borrow::Cow;

use jiff::Timestamp;
use sakshi_appraisal::{Mind, Seeds};
use serde::{Deserialize, Serialize};

use crate::affect::{self, Affect};
use crate::asking::Desk;
use crate::awareness::{self, State};
use crate::circles::Circles;
use crate::council::Council;
use crate::digest::Digest;
use crate::event::{Call, Event, EventKind, Via};
use crate::evidence::Scope;
use crate::evidence::receipt::Receipt;
use crate::hazard::{Consent, Territory};
use crate::introspection::Account;
use crate::ledger::Ledger;
use crate::memory::Memory;
use crate::memory::mindful::Mindful;
use crate::mute::Mute;
use crate::pace::Pace;
use crate::perception::{Act, chat};
use crate::policy::{Policy, Trigger};
use crate::secret_files::KnownValues;
use crate::stall::Stall;
use crate::text::excerpt;
use crate::tree::Tree;
use crate::verdict::{Glance, Verdict};
use rut::Rut;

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
    stall: Stall,
    scope: Scope,
    mindful: Mindful,
    pace: Pace,
    #[serde(default, skip_serializing_if = "Account::is_empty")]
    account: Account,
    #[serde(default, skip_serializing_if = "KnownValues::is_empty")]
    known_values: KnownValues,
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
            stall: Stall::default(),
            scope: Scope::default(),
            mindful: Mindful::default(),
            pace: Pace::default(),
            account: Account::default(),
            known_values: KnownValues::default(),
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
            known_values: self.known_values.clone(),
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
        self.situation_of(&self.known_values.clone().redact(event), policy)
    }

    fn situation_of(&self, event: &Event, policy: &Policy) -> Option<String> {
        match &event.kind {
            EventKind::Prompt(text) => Some(affect::chat_situation(chat::tone(text)).to_owned()),
            EventKind::Tool(call, _) => {
                Some(self.affect.situation(&self.perceive(call, event, policy)))
            }
            _ => None,
        }
    }

    /// Takes this run's words out of a tree that others go on using. `is_its_check` is asked
    /// about the command of each check.
    pub fn leave(&self, tree: &mut Tree, is_its_check: &mut dyn FnMut(&str) -> bool) {
        tree.forget(self.scope.session, is_its_check);
    }

    /// Takes in the next event. The verdict depends on nothing but the arguments and `self`.
    pub fn step(&mut self, event: &Event, world: &mut World<'_>) -> Verdict {
        let event = self.known_values.redact(event);
        let mut verdict = self.judge(&event, world);
        if let Cow::Owned(event) = event {
            verdict.redacted = Some(Box::new(event));
        }
        verdict
    }

    fn judge(&mut self, event: &Event, world: &mut World<'_>) -> Verdict {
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
            world.policy.shows_state().then(|| self.situation_of(event, world.policy)).flatten();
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
            EventKind::Prompt(text) => match event.via {
                None | Some(Via::Progress) => {
                    self.hear(text, event.agent.is_none(), world, &mut verdict)
                }
                Some(Via::SlashCommand) => self.hear_slash_command(text, event.agent.is_none()),
                Some(Via::UserShell) => self.hear_user_shell(text, world),
                Some(Via::Pasted) => self.hear_paste(text, world),
                Some(Via::Relayed | Via::Stdin) => self.hear_relayed(text, world, &mut verdict),
            },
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
        verdict.stuck = verdict.halt || self.is_stuck();
        verdict
    }

    fn now(&self) -> Timestamp {
        Timestamp::from_millisecond(self.at_ms).unwrap_or_default()
    }

    fn perceive(&self, call: &Call, event: &Event, policy: &Policy) -> Act {
        let named = || event.project.as_deref().filter(|project| crate::path::is_anchored(project));
        let folder =
            event.cwd.as_deref().or(self.territory.root()).or_else(named).unwrap_or_default();
        let folder = crate::path::respelled(self.territory.root().unwrap_or_default(), folder);
        let mut act = Act::of(call, &folder, &policy.checks);
        act.checkouts.clone_from(&event.checkouts);
        act
    }
}

pub(crate) fn short_name(session: &str) -> String {
    excerpt(&crate::redact(session), 60)
}
