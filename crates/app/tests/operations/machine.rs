//! A computer with one project, the default policy and no team.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use sakshi_app::{AgentCall, App, Caller, Machine, Progress, Result};
use sakshi_store::{Clues, Origin, Project, Store};
use sakshi_supervisor::Policy;
use sakshi_team::{Reach, TeamError};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Scratch {
    pub(crate) app: App,
    folder: TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { app: App::new(Folder(folder.path().to_owned())), folder }
    }

    pub(crate) fn has_store(&self) -> bool {
        Store::exists(self.folder.path())
    }

    /// Takes a step of a run, from an event line.
    pub(crate) fn observe(&self, run: &str, at: Timestamp, event: Value) {
        let mut store = Store::open(self.folder.path(), Duration::from_secs(5)).unwrap();
        let (project, event) = (self.app.project(), serde_json::from_value(event).unwrap());
        let origin = Origin::new(run, &project, at);
        store
            .write(|writer| sakshi_live::step(writer, &origin, &event, &Policy::default()))
            .unwrap();
    }
}

/// An MCP client whose host names its session.
pub(crate) fn agent(session: &str) -> Caller {
    let mut clues = Clues::default();
    clues.session = Some(session.to_owned());
    Caller::Agent(AgentCall { clues, session: Default::default() }.into())
}

struct Folder(PathBuf);

impl Machine for Folder {
    fn project(&self) -> Project {
        Project::named("shop")
    }

    fn folder(&self) -> Result<PathBuf> {
        Ok(self.0.clone())
    }

    fn policy(&self) -> Policy {
        Policy::default()
    }

    fn own_policy(&self) -> Policy {
        Policy::default()
    }

    fn has_store(&self) -> Result<bool> {
        Ok(Store::exists(&self.0))
    }

    fn open_store(&self) -> Result<Store> {
        Ok(Store::open(&self.0, Duration::from_secs(5))?)
    }

    fn sync_team(&self, _: &mut Store, _: Reach) -> Result<(), TeamError> {
        Ok(())
    }

    fn await_team(&self) {}

    fn send_notifications(&self) {}

    fn warn(&self, warning: &str) {
        panic!("{warning}");
    }

    fn progress(&self, _: &'static str, _: usize) -> Progress {
        Box::new(drop)
    }
}
