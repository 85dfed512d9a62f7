//! One call of a tool: where it is made, when, and by which run.

use std::sync::{Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use sakshi_store::{Clues, Found, Mirror, Origin, Project, RunSummary, Store, StoreError};
use sakshi_supervisor::event::{Event, EventKind, SelfReport};
use sakshi_supervisor::{Policy, Verdict};

use crate::tools::ceremony::Progress;
use crate::{Failure, Surroundings};

pub(crate) struct Call<'a> {
    pub(crate) surroundings: &'a dyn Surroundings,
    pub(crate) project: Project,
    pub(crate) now: Timestamp,
    clues: Clues,
    lasting: &'a Lasting,
}

/// What a server keeps between calls.
pub(crate) struct Lasting {
    /// The name of the run, where no hook and no host gives one.
    own_session: String,
    progress: Mutex<Progress>,
}

impl Lasting {
    pub(crate) fn new() -> Self {
        let own_session = format!("mcp-{}-{}", Timestamp::now().as_second(), std::process::id());
        Self { own_session, progress: Mutex::default() }
    }
}

/// The run that has called.
pub(crate) struct Caller {
    /// `None` if nothing is on record of it.
    pub(crate) run: Option<RunSummary>,
    pub(crate) found: Option<Found>,
    pub(crate) session: String,
}

impl<'a> Call<'a> {
    pub(crate) fn new(
        surroundings: &'a dyn Surroundings,
        clues: Clues,
        lasting: &'a Lasting,
    ) -> Self {
        Self {
            surroundings,
            project: surroundings.project(),
            now: Timestamp::now(),
            clues,
            lasting,
        }
    }

    pub(crate) fn progress(&self) -> MutexGuard<'a, Progress> {
        self.lasting.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn policy(&self) -> Result<Policy, Failure> {
        self.surroundings.policy()
    }

    pub(crate) fn existing_store(&self) -> Result<Option<Store>, Failure> {
        self.surroundings.has_store().then(|| self.surroundings.store()).transpose()
    }

    pub(crate) fn write<T>(
        &self,
        work: impl FnOnce(&mut Store) -> Result<T, StoreError>,
    ) -> Result<T, Failure> {
        let mut store = self.surroundings.store()?;
        let result = work(&mut store)?;
        // What was written is safe, and a later call tidies up.
        store.tidy().ok();
        Ok(result)
    }

    pub(crate) fn caller(&self, store: Option<&Store>) -> Result<Caller, StoreError> {
        let found = store.map(|store| store.caller(&self.project, &self.clues, self.now));
        let (run, found) = found.transpose()?.flatten().unzip();
        let named = run.as_ref().map(|run: &RunSummary| &run.run).or(self.clues.session.as_ref());
        Ok(Caller { session: named.unwrap_or(&self.lasting.own_session).clone(), run, found })
    }

    pub(crate) fn mirror<'s>(
        &self,
        store: Option<&'s Store>,
        caller: &Caller,
    ) -> Result<Mirror<'s>, StoreError> {
        match store {
            Some(store) => store.mirror(&self.project, caller.run.as_ref(), self.now),
            None => Ok(Mirror::blank(self.now)),
        }
    }

    /// Passes a self-report through the loop, as an event of the caller's run.
    pub(crate) fn testify(
        &self,
        store: &mut Store,
        report: SelfReport,
        policy: &Policy,
    ) -> Result<Verdict, StoreError> {
        let Caller { run, session, .. } = self.caller(Some(store))?;
        let origin = Origin::new(&session, &self.project, self.now);
        let mut event = Event::from(EventKind::SelfReport(report));
        (event.run, event.at) = (Some(session.clone()), Some(self.now));
        event.agent = run.and_then(|run| run.agent);
        event.project = self.project.root().map(String::from);
        store.write(|writer| writer.observe(&origin, &event, policy))
    }
}

impl Caller {
    /// What the agent must know in order to trust what is said of its run.
    pub(crate) fn caveat(&self) -> Option<String> {
        match &self.run {
            Some(run) if run.steps > 0 => (self.found == Some(Found::Latest)).then(|| {
                let last = run.updated.strftime("%F %R UTC");
                format!(
                    "This is the project's latest run, last active {last}; it may not be yours."
                )
            }),
            _ => Some("No step is on record: sakshi sees steps only through its hooks.".to_owned()),
        }
    }
}
