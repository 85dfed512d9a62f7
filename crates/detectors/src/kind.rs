//! A kind of finding.

use sakshi_model::FindingKind;
use serde::Serialize;

/// A kind of finding, as people meet it.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Kind {
    /// Its name in JSON, in a policy and in `sakshi mute`.
    pub name: FindingKind,
    /// Its heading on the page.
    pub title: &'static str,
    /// One line of help.
    pub help: &'static str,
    /// If it holds calls back against insisting: the calls that a mute of it lets through.
    pub held_calls: Option<&'static str>,
    /// It is found at a stop, so `stop.block` may name it.
    pub is_of_stop: bool,
}

impl Kind {
    pub(crate) const fn new(name: FindingKind, title: &'static str, help: &'static str) -> Self {
        Self { name, title, help, held_calls: None, is_of_stop: false }
    }

    pub(crate) const fn holding(self, calls: &'static str) -> Self {
        Self { held_calls: Some(calls), ..self }
    }

    pub(crate) const fn of_stop(self) -> Self {
        Self { is_of_stop: true, ..self }
    }
}
