//! `sakshi mcp`: the MCP server on standard input and output.

use std::process::ExitCode;

use sakshi_app::App;

use crate::computer::FrontEnd;
use crate::terminal;

pub(crate) fn run() -> anyhow::Result<ExitCode> {
    if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
        terminal::note(
            "this speaks MCP, for an agent; `sakshi install` registers it. Ctrl-D ends it",
        );
    }
    let session = std::env::var("CLAUDE_CODE_SESSION_ID").ok().filter(|it| !it.is_empty());
    sakshi_mcp::serve(App::new(FrontEnd::Mcp), session)?;
    Ok(ExitCode::SUCCESS)
}
