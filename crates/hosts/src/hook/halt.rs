//! What comes nearest to ending a turn, at each point of each host. All of it was found by trial.

use super::dialect::Reply;
use super::point::Point;
use crate::Host;

/// `notice` is the reason and whatever else the person is told, since not every host shows a stop's
/// own reason.
pub(super) fn reply(host: Host, point: Point, reason: String, notice: Option<String>) -> Reply {
    let ends_turn = match point {
        Point::Prompt | Point::AfterBatch | Point::Stop | Point::SubagentStop => true,
        // Codex would drop the whole reply, and run the tool.
        Point::BeforeTool => host != Host::Codex,
        // Codex would ask the model all the same. Claude Code would stop but withhold the notice,
        // so its turn ends with the batch.
        Point::AfterTool => host == Host::Gemini,
        Point::SessionStart => host == Host::Codex,
        // In Claude Code the end of the batch follows the first two, before the model is asked.
        Point::AfterFailure | Point::Permission | Point::SubagentStart => false,
    };
    // Left to itself, Claude Code would run the call first and stop afterwards.
    let refuses = point.can_refuse_call(host);
    let tells = !ends_turn && !refuses && point.carries_context(host);
    Reply {
        refusal: refuses.then(|| reason.clone()),
        context: tells.then(|| reason.clone()),
        halt: ends_turn.then_some(reason),
        notice,
    }
}
