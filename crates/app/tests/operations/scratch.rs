//! A computer with one project, the default policy and no team.

use std::time::Duration;

use jiff::Timestamp;
use sakshi_app::{AgentCall, App, Caller, FrontEnd};
use sakshi_live::Environment;
use sakshi_policy::Policy;
use sakshi_store::{CallerHints, Origin, Store};
use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct Scratch {
    pub(crate) app: App,
    folder: TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let environment = Environment {
            config_home: None,
            data_folder: Some(folder.path().to_owned()),
            user_policy: None,
            hosts: Default::default(),
            working_folder: folder.path().join("shop"),
            protected: Default::default(),
            team_url: None,
            proxies: Default::default(),
            withheld_variables: Vec::new(),
            is_off: false,
            is_agents_shell: || false,

            program: || Err(std::io::ErrorKind::Unsupported.into()),
            warn: |warning| panic!("{warning}"),
        };
        Self { app: App::new(&environment, FrontEnd::Page), folder }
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
    let hints = CallerHints { session: Some(session.to_owned()), ..CallerHints::default() };
    Caller::Agent(AgentCall { hints, session: Default::default() }.into())
}
