//! `sakshi mcp`: the MCP server on standard input and output.

use sakshi_app::{App, FrontEnd};

use crate::{places, terminal};

pub(crate) fn run() -> anyhow::Result<()> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        terminal::note(
            "this speaks MCP, for an agent; `sakshi install` registers it. Ctrl-D ends it",
        );
    }
    let environment = places::environment();
    Ok(sakshi_mcp::serve(App::new(environment, FrontEnd::Mcp), environment.hosts.clone())?)
}
