//! Who calls an operation.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jiff::Timestamp;
use sakshi_recall::ceremony::Tally;
use sakshi_store::{CallerHints, FoundBy, RunSummary};

use crate::error::{Error, Result};
use crate::operation::Access;

#[derive(Clone)]
pub enum Caller {
    /// A person, at a terminal or on the page.
    Person,
    /// A command in a shell that a host runs for its agent.
    AgentShell,
    /// An agent, through MCP.
    Agent(Box<AgentCall>),
}

/// One call of an MCP tool.
#[derive(Clone)]
pub struct AgentCall {
    /// What tells which run it comes from.
    pub hints: CallerHints,
    pub session: Arc<AgentSession>,
}

/// What is kept between the calls of one MCP client.
pub struct AgentSession {
    /// The name of the run, where no hook and no host gives one.
    pub(crate) name: String,
    ceremony: Mutex<CeremonyProgress>,
}

/// What one client has done towards the ceremony's report.
#[derive(Default)]
pub(crate) struct CeremonyProgress {
    pub(crate) converted: Tally,
    /// The fingerprints of the memories that it has passed over.
    pub(crate) declined: HashSet<String>,
}

/// The run that an agent's call comes from.
pub struct CallingRun {
    /// `None` if nothing is on record of it.
    pub run: Option<RunSummary>,
    pub found: Option<FoundBy>,
    pub session: String,
}

impl Caller {
    /// The one place where access is decided.
    pub fn check(&self, access: Access) -> Result<()> {
        match (self, access) {
            (Self::Person, _)
            | (_, Access::Anyone)
            | (Self::AgentShell, Access::PersonInAnyShell(_)) => Ok(()),
            (Self::AgentShell, Access::Person(action)) => Err(Error::Forbidden(format!(
                "this is an agent's shell, and only the user can {action}, in a terminal of their own"
            ))),
            (Self::Agent(_), Access::Person(action) | Access::PersonInAnyShell(action)) => {
                Err(Error::Forbidden(format!("only the user can {action}")))
            }
        }
    }

    pub(crate) fn is_person(&self) -> bool {
        matches!(self, Self::Person)
    }

    pub(crate) fn is_mcp(&self) -> bool {
        matches!(self, Self::Agent(_))
    }
}

impl Default for AgentSession {
    fn default() -> Self {
        let name = format!("mcp-{}-{}", Timestamp::now().as_second(), std::process::id());
        Self { name, ceremony: Mutex::default() }
    }
}

impl AgentSession {
    pub(crate) fn ceremony(&self) -> MutexGuard<'_, CeremonyProgress> {
        self.ceremony.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
