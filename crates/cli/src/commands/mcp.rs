//! `sakshi mcp`: the MCP server on standard input and output.

use std::process::ExitCode;
use std::time::Duration;

use sakshi_mcp::{Failure, Surroundings};
use sakshi_store::{Project, Store};
use sakshi_supervisor::Policy;
use sakshi_team::{Reach, Urge};

use crate::policy_files;
use crate::{places, storage, teamwork, terminal};

/// An agent can try again, and should not stand still for long.
const PATIENCE: Duration = Duration::from_secs(2);

struct Computer;

pub(crate) fn run() -> anyhow::Result<ExitCode> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        terminal::note(
            "this speaks MCP, for an agent; `sakshi install` registers it. Ctrl-D ends it",
        );
    }
    sakshi_mcp::serve(Computer)?;
    Ok(ExitCode::SUCCESS)
}

fn failure(error: anyhow::Error) -> Failure {
    format!("{error:#}").into()
}

impl Surroundings for Computer {
    fn project(&self) -> Project {
        places::project()
    }

    fn policy(&self) -> Result<Policy, Failure> {
        let (layers, complaints) = policy_files::here();
        Ok(policy_files::cautious(layers.into_policy(), &complaints))
    }

    fn store(&self) -> Result<Store, Failure> {
        storage::open_within(PATIENCE).map_err(failure)
    }

    fn has_store(&self) -> bool {
        storage::has_content().unwrap_or(false)
    }

    fn announce(&self) {
        crate::courier::summon_if_due();
    }

    fn consult_team(&self, store: &mut Store) {
        // The ask is then under the fallback budget, and `doctor` says why.
        teamwork::consult(store, Reach::Asks).ok();
    }

    fn await_team(&self) {
        teamwork::summon_if_due(Urge::Waiting);
    }

    fn claude_session(&self) -> Option<String> {
        std::env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|session| !session.is_empty())
    }
}
