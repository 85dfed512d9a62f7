//! Replies with one text each.

use sakshi_hosts::hook::{Decision, Reply};

pub(crate) fn advice(text: &str) -> Reply {
    Reply::new(Decision::Advise, text)
}

pub(crate) fn deny(text: &str) -> Reply {
    Reply::new(Decision::Deny, text)
}

pub(crate) fn block(text: &str) -> Reply {
    Reply::new(Decision::Block, text)
}

pub(crate) fn resume(text: &str) -> Reply {
    Reply::new(Decision::Resume, text)
}

pub(crate) fn halt(text: &str) -> Reply {
    Reply::new(Decision::Halt, text)
}

pub(crate) fn notice(text: &str) -> Reply {
    Reply::notice(text)
}
