//! What operations run in, whichever front end calls them.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_git::Project;
use sakshi_live::{Environment, policy};
use sakshi_policy::Policy;
use sakshi_store::{RunSummary, Store, StoreError};
use sakshi_team::SyncScope;

use crate::caller::{AgentCall, Caller, CallingRun};
use crate::error::{Error, Result};
use crate::operation::Operation;

/// Is told how many more items are done. A progress bar goes away when it is dropped.
pub type Progress = Box<dyn Fn(usize)>;

/// Front ends differ in how they open the store, and in whether anyone reads a warning.
#[derive(Clone, Copy)]
pub enum FrontEnd {
    /// A command. The function starts a progress bar, from its label and its length.
    Terminal(fn(&'static str, usize) -> Progress),
    Page,
    Mcp,
}

/// The way in to every operation. It holds no store: each operation opens and closes its own.
#[derive(Clone)]
pub struct App {
    environment: Arc<Environment>,
    front_end: FrontEnd,
}

impl App {
    pub fn new(environment: &Environment, front_end: FrontEnd) -> Self {
        Self { environment: Arc::new(environment.clone()), front_end }
    }

    /// Runs an operation, if this caller may.
    pub fn call<O: Operation>(&self, caller: &Caller, operation: O) -> Result<O::Output> {
        caller.check(O::ACCESS)?;
        let (environment, project, now) = (&*self.environment, self.project(), Timestamp::now());
        operation.run(&Context { app: self, environment, caller, project, now })
    }

    /// The project of the working directory.
    pub fn project(&self) -> Project {
        self.environment.project()
    }

    /// The policy in force there, as far as its files can be read.
    pub fn policy(&self) -> Policy {
        let (layers, complaints) = self.environment.layers_at(&self.environment.working_folder);
        policy::cautious(layers.into_policy(), &complaints)
    }
}

/// One call of an operation: where, when and by whom.
pub struct Context<'a> {
    app: &'a App,
    pub(crate) environment: &'a Environment,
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
        self.app.policy()
    }

    /// Opens the store, making it if need be.
    pub(crate) fn store(&self) -> Result<Store> {
        Ok(match self.app.front_end {
            FrontEnd::Terminal(_) => self.environment.open_store()?,
            // A GET must change nothing, so `sakshi ui` takes in the spool on a thread of its own.
            FrontEnd::Page => Store::open(self.environment.folder()?, Duration::from_secs(5))?,
            // An agent can try again, and should not stand still for long.
            FrontEnd::Mcp => self.environment.open_store_within(Duration::from_secs(2))?,
        })
    }

    pub(crate) fn has_store(&self) -> Result<bool> {
        Ok(match self.app.front_end {
            FrontEnd::Terminal(_) => self.environment.has_store()?,
            FrontEnd::Page => Store::exists(self.environment.folder()?),
            FrontEnd::Mcp => self.environment.has_store().unwrap_or(false),
        })
    }

    /// An operation that only reads leaves no empty store behind.
    pub(crate) fn existing_store(&self) -> Result<Option<Store>> {
        self.has_store()?.then(|| self.store()).transpose()
    }

    pub(crate) fn required_store(&self) -> Result<Store> {
        self.existing_store()?.ok_or_else(|| Error::NotFound("Nothing has been stored yet.".into()))
    }

    /// The existing store, as fresh as the team's database can make it.
    pub(crate) fn synced_store(&self, scope: SyncScope) -> Result<Option<Store>> {
        let mut store = self.existing_store()?;
        if let Some(Err(error)) = store.as_mut().map(|it| self.environment.sync_now(it, scope)) {
            self.warn(&format!("{error}\nWhat is shown of the team may be out of date."));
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

    /// Tells a person at a terminal of something that does not fail the operation.
    pub(crate) fn warn(&self, warning: &str) {
        if let FrontEnd::Terminal(_) = self.app.front_end {
            (self.environment.warn)(warning);
        }
    }

    pub(crate) fn progress(&self, doing: &'static str, total: usize) -> Progress {
        match self.app.front_end {
            FrontEnd::Terminal(start) => start(doing, total),
            FrontEnd::Page | FrontEnd::Mcp => Box::new(drop),
        }
    }

    /// The MCP call, for an operation that has a meaning only there.
    pub(crate) fn agent(&self) -> Result<&AgentCall> {
        match self.caller {
            Caller::Agent(call) => Ok(call),
            _ => Err(Error::Refused("only an agent can call this, through MCP".into())),
        }
    }

    pub(crate) fn calling_run(&self, store: Option<&Store>) -> Result<CallingRun> {
        let AgentCall { hints, session } = self.agent()?;
        let found = store.map(|store| store.caller(&self.project, hints, self.now));
        let (run, found) = found.transpose()?.flatten().unzip();
        let named = run.as_ref().map(|run: &RunSummary| &run.run).or(hints.session.as_ref());
        Ok(CallingRun { session: named.unwrap_or(&session.name).clone(), run, found })
    }

    /// The name of the calling run, if the call came through MCP.
    pub(crate) fn calling_session(&self, store: &Store) -> Result<Option<String>> {
        self.caller.is_mcp().then(|| Ok(self.calling_run(Some(store))?.session)).transpose()
    }
}
