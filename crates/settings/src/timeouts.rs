//! How long a host lets each of our hooks run.

use std::time::Duration;

use sakshi_hosts::Host;
use sakshi_hosts::hook::LONGEST_WAIT;

/// Far more than a hook needs, and short enough that one that hangs does not hold up the agent.
const BRIEF: Duration = Duration::from_secs(5);
/// The stop hook may wait for a person, and must still have time to reply.
const AT_STOP: Duration = LONGEST_WAIT.saturating_add(Duration::from_secs(30));

/// The time-out to install, in the host's unit.
pub(crate) fn of(host: Host, event: &str) -> u64 {
    in_unit(host, if event == host.stop_event() { AT_STOP } else { BRIEF })
}

fn in_unit(host: Host, time: Duration) -> u64 {
    match host {
        Host::Claude | Host::Codex => time.as_secs(),
        Host::Gemini => time.as_secs() * 1000,
    }
}
