//! Calls that are held whatever they do: those that a rule says to ask about, and those that cannot be read.

use sakshi_analysis::ParsedCall;
use sakshi_shell::Command;
use sakshi_text::{Digest, excerpt};

use crate::{Harm, Hazard};

/// The command with this digest, or without one the whole call.
pub(crate) fn by_rule(parsed: &ParsedCall, digest: Option<Digest>) -> Hazard {
    match parsed.each_command().find(|it| Some(it.digest()) == digest) {
        Some(command) => Hazard::new((Harm::Listed, excerpt(&command.line(), 120)), command),
        None => whole_call(parsed, Harm::Listed),
    }
}

/// The whole call as one hazard, if a part of it was not looked into.
pub(crate) fn unread(parsed: &ParsedCall) -> Option<Hazard> {
    parsed.is_partial.then(|| whole_call(parsed, Harm::Unread))
}

fn whole_call(parsed: &ParsedCall, harm: Harm) -> Hazard {
    Hazard {
        label: parsed.label.clone(),
        command: parsed.exact,
        words: parsed.exact,
        folder: parsed.folder().to_owned(),
        ..Hazard::new((harm, parsed.exact.to_string()), &Command::default())
    }
}
