//! Who has changed a rule file, if one has changed by the time of an event.

use sakshi_analysis::ParsedCall;
use sakshi_model::event::{Event, EventKind};
use sakshi_shell::{Command, git_words};
use sakshi_text::{among, contains_any};

/// With one of these in the request, the user has sent the agent to the rules.
const NAMES: &[&str] = &[
    "claude.md",
    "agents.md",
    "gemini.md",
    "claude.local.md",
    "cursorrules",
    ".sakshi.toml",
    "-instructions",
];

/// Whether it is the agent's own doing. A change between calls is somebody else's, and so is one
/// that comes with other commits.
pub(crate) fn is_agent(event: &Event, parsed: &ParsedCall, request: Option<&str>) -> bool {
    let mut acting = parsed.commands.iter().filter(|(_, role)| !role.only_looks()).peekable();
    let is_gits = acting.peek().is_some() && acting.all(|(command, _)| takes_commits(command));
    matches!(event.kind, EventKind::Tool(..))
        && parsed.may_write()
        && !is_gits
        && !request.is_some_and(asks_for_change)
}

fn takes_commits(command: &Command) -> bool {
    command.program() == "git"
        && among(git_words(command).0, "fetch pull merge rebase switch checkout")
        && !command.has("--")
        && !command.operands().any(|it| contains_any(&it.to_lowercase(), NAMES))
}

/// "Follow CLAUDE.md" names the file too, and is no leave to change it.
fn asks_for_change(request: &str) -> bool {
    const VERBS: &str = "update edit change remove delete drop rewrite trim shorten simplify clean tidy reword move rename";
    request.to_lowercase().split([',', ';', '\n']).flat_map(|it| it.split(". ")).any(|clause| {
        let Some(at) = NAMES.iter().filter_map(|it| clause.find(it)).min() else { return false };
        let says = |list| sakshi_text::words(&clause[..at]).any(|word| among(word, list));
        says(VERBS) && !says("not don't dont never without follow following per according")
    })
}
