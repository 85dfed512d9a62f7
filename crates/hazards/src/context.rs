//! A command, with what is known as it starts.

use sakshi_analysis::role::Role;
use sakshi_shell::Command;

use crate::bounds::ProjectBounds;
use crate::footprint::Footprint;
use crate::history::History;

pub(crate) const LOOK_BACK: usize = 16;

/// A command, and what is known as it starts.
pub(crate) struct CommandContext<'a> {
    pub(crate) command: &'a Command,
    /// The latest commands before it in the same call.
    pub(crate) earlier: &'a [(Command, Role)],
    pub(crate) later: &'a [(Command, Role)],
    /// Those that it leads to, if it starts a task or a script.
    pub(crate) behind: &'a [(Command, Role)],
    /// Paths that the call has made so far.
    pub(crate) made: &'a [String],
    pub(crate) bounds: &'a ProjectBounds,
    pub(crate) footprint: &'a Footprint,
    /// The footprint's, with the call's commands so far.
    pub(crate) history: &'a History,
}

impl<'a> CommandContext<'a> {
    /// The commands before this one, nearest first.
    pub(crate) fn earlier(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        self.earlier.iter().rev().map(|(command, _)| command)
    }

    /// The commands whose output is piped to this one, nearest first.
    pub(crate) fn feeders(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        let (mut is_fed, captured) = (self.command.piped, self.command.captured);
        let peers = self.earlier().filter(move |command| command.captured == captured);
        peers.take_while(move |command| std::mem::replace(&mut is_fed, command.piped))
    }

    /// Whether the path is a throw-away one, or was made by an earlier call of the session.
    pub(crate) fn is_scratch(&self, file: &str) -> bool {
        self.bounds.is_scratch(file) || self.was_made(file)
    }

    pub(crate) fn was_made(&self, file: &str) -> bool {
        self.footprint.has_made(file) || self.bounds.has_made(file)
    }

    pub(crate) fn has_made(&self, file: &str) -> bool {
        self.made.iter().any(|made| sakshi_text::path::below(file, made).is_some())
    }
}
