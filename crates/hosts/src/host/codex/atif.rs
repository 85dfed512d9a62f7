//! Codex's runs as Harbor converts them to ATIF.

use sakshi_trajectories::{Agent, ResultReader};

use super::{prompts, results, tools};

pub(super) const AGENT: Agent = Agent {
    names: &["codex"],
    call: tools::request,
    message: prompts::message,
    result: ResultReader::Record(|tool, result, id, builder| {
        let output = match result.exit_code {
            Some(code) => results::exit(result.text, code),
            None => results::read(tool, result.text),
        };
        output.record(id, builder);
    }),
};
