//! `sakshi mcp`: the MCP server on standard input and output.

use std::process::ExitCode;

use sakshi_app::{App, FrontEnd};

use crate::{places, terminal};

pub(crate) fn run() -> anyhow::Result<ExitCode> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        terminal::note(
            "this speaks MCP, for an agent; `sakshi install` registers it. Ctrl-D ends it",
        );
    }
    sakshi_mcp::serve(
        App::new(places::environment(), FrontEnd::Mcp),
        places::environment().hosts.clone(),
    )?;
    Ok(ExitCode::SUCCESS)
}
