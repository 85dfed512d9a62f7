//! How long a host lets each of our hooks run.

use std::time::Duration;

use jsonc_parser::common::Range;
use sakshi_hosts::Host;
use sakshi_hosts::hook::LONGEST_WAIT;

use crate::entries::Hook;

/// Far more than a hook needs, and short enough that one that hangs does not hold up the agent.
const BRIEF: Duration = Duration::from_secs(5);
/// The stop hook may wait for a person, and must still have time to reply.
const AT_STOP: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(30));

/// The time-out to install, in the host's unit.
pub(crate) fn of(host: Host, event: &str) -> u64 {
    in_unit(host, if event == host.stop_event() { AT_STOP } else { BRIEF })
}

/// Where a stop hook has the brief time-out, as earlier versions wrote it. Any other is the user's.
pub(crate) fn outdated(host: Host, hooks: &[Hook]) -> Option<Range> {
    let stops = hooks.iter().filter(|hook| hook.event == host.stop_event());
    let mut timeouts = stops.filter_map(|hook| hook.timeout);
    timeouts.find(|(timeout, _)| *timeout == in_unit(host, BRIEF)).map(|(_, place)| place)
}

fn in_unit(host: Host, time: Duration) -> u64 {
    match host {
        Host::Claude | Host::Codex => time.as_secs(),
        Host::Gemini => time.as_secs() * 1000,
    }
}
