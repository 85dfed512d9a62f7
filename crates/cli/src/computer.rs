//! This computer, as operations see it.

use std::path::PathBuf;
use std::time::Duration;

use sakshi_app::{App, Caller, Machine, Operation, Progress, Result};
use sakshi_store::{Project, Store};
use sakshi_supervisor::Policy;
use sakshi_team::{Reach, TeamError, Urge};

use crate::{courier, places, policy_files, storage, teamwork, terminal};

/// The front ends differ in how long they wait for the store, and in whom they can tell things.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FrontEnd {
    Terminal,
    Page,
    Mcp,
}

/// Runs an operation for whoever has run this command.
pub(crate) fn call<O: Operation>(operation: O) -> Result<O::Output> {
    App::new(FrontEnd::Terminal).call(&caller(), operation)
}

pub(crate) fn caller() -> Caller {
    if places::is_agents_shell() { Caller::AgentShell } else { Caller::Person }
}

impl Machine for FrontEnd {
    fn project(&self) -> Project {
        places::project()
    }

    fn folder(&self) -> Result<PathBuf> {
        Ok(places::data()?)
    }

    fn policy(&self) -> Policy {
        let (layers, complaints) = policy_files::here();
        policy_files::cautious(layers.into_policy(), &complaints)
    }

    fn own_policy(&self) -> Policy {
        policy_files::own()
    }

    fn has_store(&self) -> Result<bool> {
        Ok(match self {
            Self::Terminal => storage::has_content()?,
            Self::Page => Store::exists(&self.folder()?),
            Self::Mcp => storage::has_content().unwrap_or(false),
        })
    }

    fn open_store(&self) -> Result<Store> {
        Ok(match self {
            Self::Terminal => storage::open()?,
            // A GET must change nothing, so `sakshi ui` takes in the spool on a thread of its own.
            Self::Page => Store::open(&self.folder()?, Duration::from_secs(5))?,
            // An agent can try again, and should not stand still for long.
            Self::Mcp => storage::open_within(Duration::from_secs(2))?,
        })
    }

    fn sync_team(&self, store: &mut Store, reach: Reach) -> Result<(), TeamError> {
        teamwork::consult(store, reach)
    }

    fn await_team(&self) {
        teamwork::summon_if_due(Urge::Waiting);
    }

    fn send_notifications(&self) {
        courier::summon_if_due();
    }

    fn warn(&self, warning: &str) {
        if *self == Self::Terminal {
            terminal::warning(warning);
        }
    }

    fn progress(&self, doing: &'static str, total: usize) -> Progress {
        let bar = terminal::progress(doing, total);
        bar.enable_steady_tick(Duration::from_millis(500));
        Box::new(move |done| bar.inc(done as u64))
    }
}
