//! Judges event lines in the store, or while that cannot be written, on a stand-in for it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_model::Verdict;
use sakshi_model::event::Event;
use sakshi_policy::Policy;
use sakshi_rulefiles::ProjectRules;
use sakshi_store::{Origin, Result, Store, StoreError};
use sakshi_team::SyncPriority;

use crate::backlog::{self, EventLine};
use crate::outage::Outage;
use crate::pipeline::{Refusal, step_under, sync_priority};
use crate::{Environment, step};

/// How long the store is waited for, and how long once it has been found to be away.
const PATIENCE: Duration = Duration::from_secs(2);
const SHORT_PATIENCE: Duration = Duration::from_millis(100);
const MOST_STAND_INS: usize = 64;

/// Judges the events of `sakshi observe`, and keeps them.
pub struct Observer<'a> {
    environment: &'a Environment,
    policy: &'a Policy,
    folder: &'a Path,
    store: Option<Store>,
    /// By session, while the store is away.
    stand_ins: HashMap<String, Store>,
    /// The policy that a flush will read, which knows nothing of our flags.
    own: Policy,
    /// For events that name no run.
    session: String,
    projects: HashMap<Option<String>, Project>,
    /// For one transaction, after which a hook may have changed them.
    rules: HashMap<Option<String>, ProjectRules>,
    last_warning: String,
    /// An event could be neither stored nor spooled.
    pub has_lost: bool,
}

impl<'a> Observer<'a> {
    /// The store is opened with the first event.
    pub fn new(environment: &'a Environment, policy: &'a Policy) -> anyhow::Result<Self> {
        let started = Timestamp::now().strftime("%Y%m%d-%H%M%S");
        Ok(Self {
            policy,
            environment,
            folder: environment.folder()?,
            store: None,
            stand_ins: HashMap::new(),
            own: environment.own_policy(),
            session: format!("observe-{started}-{}", std::process::id()),
            projects: HashMap::new(),
            rules: HashMap::new(),
            last_warning: String::new(),
            has_lost: false,
        })
    }

    /// The name of the run of events that name none.
    pub fn session(&self) -> &str {
        &self.session
    }

    /// A verdict is returned, and so acknowledged, only once its event is committed or spooled.
    pub fn observe(&mut self, events: &[&Event]) -> anyhow::Result<Vec<Verdict>> {
        let opened_at = Timestamp::now();
        self.store_all(events).or_else(|error| {
            let outage = Outage::of_store(&error, self.folder, opened_at);
            events.iter().map(|event| self.judge_and_spool(event, &outage)).collect()
        })
    }

    fn origin(&mut self, event: &Event) -> (String, Project) {
        let resolve = |name: &Option<String>| {
            let named = |name| Project::named(name).with_home(self.environment.hosts.home());
            name.as_deref().map_or_else(|| self.environment.project().assumed(), named)
        };
        let project = self.projects.entry(event.project.clone()).or_insert_with_key(resolve);
        (event.run.as_ref().unwrap_or(&self.session).clone(), project.clone())
    }

    fn store_all(&mut self, events: &[&Event]) -> Result<Vec<Verdict>> {
        let patience = if self.stand_ins.is_empty() { PATIENCE } else { SHORT_PATIENCE };
        let is_new = self.store.is_none();
        let mut store = self.store.take().map_or_else(|| Store::open(self.folder, patience), Ok)?;
        if !backlog::take_in(self.environment, &mut store, self.folder, Instant::now() + patience)?
        {
            return Err(StoreError::Locked);
        }
        store.set_patience(patience);
        if is_new && self.stand_ins.is_empty() {
            self.environment.reconsider_asks(&mut store);
        }
        self.rules.clear();
        let mut priority = SyncPriority::Routine;
        let (verdicts, problems) = store.write(|writer| {
            let observe = |event: &&Event| {
                let (session, project) = self.origin(event);
                let origin = Origin::new(&session, &project, Timestamp::now());
                let rules = self.rules.entry(event.project.clone());
                let rules = rules.or_insert_with(|| ProjectRules::open(&project, self.policy));
                let verdict = step_under(rules, writer, &origin, event, self.policy)?;
                priority = priority.max(sync_priority(event, &verdict));
                Ok(verdict)
            };
            let verdicts = events.iter().map(observe).collect::<Result<_>>()?;
            Ok((verdicts, writer.take_problems()))
        })?;
        problems.iter().for_each(|problem| (self.environment.warn)(problem));
        self.environment.start_flush(&store, &self.own);
        self.environment.start_sync(&self.own, priority);
        // What was written is safe, and a later batch tidies up.
        store.tidy().ok();
        self.store = Some(store);
        self.stand_ins.clear();
        Ok(verdicts)
    }

    fn judge_and_spool(&mut self, event: &Event, outage: &Outage) -> anyhow::Result<Verdict> {
        let ((session, project), now) = (self.origin(event), Timestamp::now());
        if self.stand_ins.len() > MOST_STAND_INS {
            self.stand_ins.clear();
        }
        let store = match self.stand_ins.entry(session.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(backlog::stand_in(
                self.environment,
                self.folder,
                &session,
                self.policy,
            )?),
        };
        let origin = Origin::new(&session, &project, now);
        let verdict = store.write(|writer| step(writer, &origin, event, self.policy))?;
        let (start, mode) = (self.environment.working_folder.clone(), self.policy.mode());
        let kept = verdict.redacted.as_deref().unwrap_or(event).clone();
        let line = EventLine { event: kept, session, project, start, now, mode };
        let spooled = backlog::put_line(line, Refusal::of(event, &verdict).is_some(), self.folder);
        self.has_lost |= spooled.is_err();
        let warning = outage.log(self.folder, &spooled);
        if warning != self.last_warning {
            (self.environment.warn)(&warning);
            self.last_warning = warning;
        }
        Ok(verdict)
    }
}
