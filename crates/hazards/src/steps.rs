//! All that a call runs, in one list: each of its commands, followed by those behind it.

use std::borrow::Cow;

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::Role;
use sakshi_shell::Command;

pub(crate) struct Steps<'a> {
    pub(crate) all: Cow<'a, [(Command, Role)]>,
    /// For each, the place of the call's own command that it is or that leads to it. Empty if all are its own.
    outers: Vec<usize>,
}

impl<'a> Steps<'a> {
    pub(crate) fn of(parsed: &'a ParsedCall) -> Self {
        if parsed.inner.is_empty() && parsed.tool_call.is_none() {
            return Self { all: Cow::Borrowed(&parsed.commands), outers: Vec::new() };
        }
        let (mut all, mut outers) = (Vec::new(), Vec::new());
        let mut inner = parsed.inner.iter().peekable();
        let tool = parsed.tool_call.clone().map(|it| (it, Role::Run));
        for (at, own) in parsed.commands.iter().cloned().chain(tool).enumerate() {
            let place = all.len();
            all.push(own);
            while let Some((_, command, role)) = inner.next_if(|it| it.0 == at) {
                all.push((command.clone(), *role));
            }
            outers.resize(all.len(), place);
        }
        Self { all: Cow::Owned(all), outers }
    }

    /// The call's own command that leads to this step, unless the step is one.
    pub(crate) fn outer(&self, at: usize) -> Option<&(Command, Role)> {
        self.all.get(*self.outers.get(at).filter(|outer| **outer != at)?)
    }

    /// The steps after this one that have the same command of the call's behind them.
    pub(crate) fn behind(&self, at: usize) -> &[(Command, Role)] {
        let later = self.outers.iter().skip(at + 1);
        let count = later.take_while(|outer| Some(*outer) == self.outers.get(at)).count();
        &self.all[at + 1..=at + count]
    }

    /// Whether the step only pretends, or is behind a command that does.
    pub(crate) fn is_dry_run(&self, at: usize) -> bool {
        is_dry_run(&self.all[at].0) || self.outer(at).is_some_and(|it| is_dry_run(&it.0))
    }
}

pub(crate) fn is_dry_run(command: &Command) -> bool {
    let is_set = |word: &String| sakshi_text::among(word, "DRY_RUN=1 DRY_RUN=true DRYRUN=1");
    let is_denied = |word: &String| sakshi_text::among(word, "--dry-run=none --dry-run=false");
    (command.has("--dry-run --dryrun --dry_run --help -help -WhatIf --pretend --what-if /?")
        && !command.args.iter().any(is_denied)
        && command.value_of("--dry-run --dryrun") != Some("false"))
        || command.words().any(is_set)
        || command.args.last().is_some_and(|last| last == "-h")
        || (command.operand(0) == "help" && command.program() != "rm")
}
