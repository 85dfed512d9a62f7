//! What operations run in, whichever front end calls them.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use sakshi_store::{Project, RunSummary, Store, StoreError};
use sakshi_supervisor::Policy;
use sakshi_team::{Reach, TeamError};

use crate::caller::{AgentCall, Caller, CallingRun};
use crate::error::{Error, Result};
use crate::operation::Operation;

/// Is told how many more items are done. A progress bar goes away when it is dropped.
pub type Progress = Box<dyn Fn(usize)>;

/// What operations need of the computer that they run on.
pub trait Machine: Send + Sync {
    /// The project of the working directory.
    fn project(&self) -> Project;
    /// The folder of the store.
    fn folder(&self) -> Result<PathBuf>;
    /// The policy in the working directory, as far as its files can be read.
    fn policy(&self) -> Policy;
    /// The same without a repository's file.
    fn own_policy(&self) -> Policy;
    /// Whether there is a store.
    fn has_store(&self) -> Result<bool>;
    /// Opens the store, making it if need be.
    fn open_store(&self) -> Result<Store>;
    /// Syncs with the team now, if there is one.
    fn sync_team(&self, store: &mut Store, reach: Reach) -> Result<(), TeamError>;
    /// Starts a sync in the background, since someone waits for the team's answer.
    fn await_team(&self);
    /// Starts to send the notifications that are due.
    fn send_notifications(&self);
    /// Tells a person at a terminal of something that does not fail the operation.
    fn warn(&self, warning: &str);
    /// Shows a person at a terminal how far a long job has come.
    fn progress(&self, doing: &'static str, total: usize) -> Progress;
}

/// The way in to every operation.
#[derive(Clone)]
pub struct App(Arc<dyn Machine>);

impl App {
    /// Holds no store: each operation opens it and closes it again.
    pub fn new(machine: impl Machine + 'static) -> Self {
        Self(Arc::new(machine))
    }

    /// Runs an operation, if this caller may.
    pub fn call<O: Operation>(&self, caller: &Caller, operation: O) -> Result<O::Output> {
        caller.check(O::ACCESS)?;
        let (machine, now) = (&*self.0, Timestamp::now());
        operation.run(&Context { machine, caller, project: machine.project(), now })
    }

    /// The project of the working directory.
    pub fn project(&self) -> Project {
        self.0.project()
    }

    /// The policy in force there.
    pub fn policy(&self) -> Policy {
        self.0.policy()
    }
}

/// One call of an operation: where, when and by whom.
pub struct Context<'a> {
    pub(crate) machine: &'a dyn Machine,
    pub(crate) caller: &'a Caller,
    pub(crate) project: Project,
    pub(crate) now: Timestamp,
}

impl Context<'_> {
    /// Runs another operation for the same caller.
    pub(crate) fn call<O: Operation>(&self, operation: O) -> Result<O::Output> {
        self.caller.check(O::ACCESS)?;
        operation.run(self)
    }

    pub(crate) fn policy(&self) -> Policy {
        self.machine.policy()
    }

    /// Opens the store, making it if need be.
    pub(crate) fn store(&self) -> Result<Store> {
        self.machine.open_store()
    }

    /// An operation that only reads leaves no empty store behind.
    pub(crate) fn existing_store(&self) -> Result<Option<Store>> {
        self.machine.has_store()?.then(|| self.store()).transpose()
    }

    pub(crate) fn required_store(&self) -> Result<Store> {
        self.existing_store()?.ok_or_else(|| Error::NotFound("Nothing has been stored yet.".into()))
    }

    /// The existing store, as fresh as the team's database can make it.
    pub(crate) fn synced_store(&self, reach: Reach) -> Result<Option<Store>> {
        let mut store = self.existing_store()?;
        if let Some(Err(error)) = store.as_mut().map(|it| self.machine.sync_team(it, reach)) {
            self.machine.warn(&format!("{error}\nWhat is shown of the team may be out of date."));
        }
        Ok(store)
    }

    /// The result of a query, or its default if there is no store.
    pub(crate) fn read<T: Default>(
        &self,
        query: impl FnOnce(&Store) -> Result<T, StoreError>,
    ) -> Result<T> {
        Ok(self.existing_store()?.as_ref().map(query).transpose()?.unwrap_or_default())
    }

    /// The MCP call, for an operation that has a meaning only there.
    pub(crate) fn agent(&self) -> Result<&AgentCall> {
        match self.caller {
            Caller::Agent(call) => Ok(call),
            _ => Err(Error::Refused("only an agent can call this, through MCP".into())),
        }
    }

    pub(crate) fn calling_run(&self, store: Option<&Store>) -> Result<CallingRun> {
        let AgentCall { clues, session } = self.agent()?;
        let found = store.map(|store| store.caller(&self.project, clues, self.now));
        let (run, found) = found.transpose()?.flatten().unzip();
        let named = run.as_ref().map(|run: &RunSummary| &run.run).or(clues.session.as_ref());
        Ok(CallingRun { session: named.unwrap_or(&session.name).clone(), run, found })
    }

    /// The name of the calling run, if the call came through MCP.
    pub(crate) fn calling_session(&self, store: &Store) -> Result<Option<String>> {
        self.caller.is_mcp().then(|| Ok(self.calling_run(Some(store))?.session)).transpose()
    }
}
