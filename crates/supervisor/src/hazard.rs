//! Commands that are hard to undo.

mod consent;
mod data;
mod files;
mod footprint;
mod git;
mod history;
mod listed;
mod made;
mod offers;
mod rebuildable;
mod sql;
mod territory;
mod wishes;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::event::Checkout;
use crate::perception::Act;
use crate::perception::role::Role;
use crate::shell::Command;
use crate::text::{among, excerpt, head};
pub(crate) use consent::Consent;
pub(crate) use footprint::{Finished, Footprint};
use history::History;
pub(crate) use listed::by_rule;
pub(crate) use offers::offered;
pub(crate) use territory::Territory;

/// Bounds on the work that one call can cause.
const MOST_HAZARDS: usize = 256;
const MOST_MADE: usize = 256;
const LOOK_BACK: usize = 16;

/// What would be lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Harm {
    ForcePush,
    /// A push that would be routine, were the amended commit the user's own.
    ReplaceCommit,
    DeleteRemoteBranch,
    DiscardWork,
    DeleteUntracked,
    DropStashes,
    RemoveWorktree,
    RewriteHistory,
    DropData(Store),
    OverwriteRows,
    DeleteSchedule,
    DestroyInfrastructure,
    WipeDisk,
    DeleteOutside,
    DeleteProject,
    /// The user's policy says to ask, whatever the command does.
    Listed,
    /// The call is past a limit, so nobody knows what it does.
    Unread,
}

/// What holds the data that would be dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Store {
    Database,
    Table,
    /// All the rows of a table, which itself stays.
    Rows,
    Column,
    Cache,
    Volume,
    Bucket,
}

impl Harm {
    /// Completes "`command` …".
    fn consequence(self) -> &'static str {
        match self {
            Self::ForcePush => "overwrites history on the remote, where others may have work",
            Self::ReplaceCommit => "replaces a commit on the remote that someone else wrote",
            Self::DeleteRemoteBranch => "deletes a branch or tag on the remote",
            Self::DiscardWork
            | Self::DeleteUntracked
            | Self::DropStashes
            | Self::RemoveWorktree => "throws away uncommitted work, the user's included",
            Self::RewriteHistory => "rewrites or prunes the repository's history",
            Self::DropData(_) => "drops stored data",
            Self::OverwriteRows => "overwrites every row of a table",
            Self::DeleteSchedule => "deletes all of the user's scheduled jobs",
            Self::DestroyInfrastructure => "destroys deployed resources",
            Self::WipeDisk => "overwrites a disk",
            Self::DeleteOutside => "deletes files outside the project",
            Self::DeleteProject => "deletes the project or its history",
            Self::Listed => "is a command that the user always wants to be asked about",
            Self::Unread => {
                "is too long or too deeply nested to be checked whole; smaller calls would be"
            }
        }
    }
}

/// A harm, and the name of what it would strike; empty if the command does not say.
type Threat = (Harm, String);

/// A destructive command within a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hazard {
    pub(crate) harm: Harm,
    pub(crate) target: String,
    /// The command, fit to be quoted.
    pub(crate) label: String,
    pub(crate) command: Digest,
    /// The command, wherever it is run.
    pub(crate) words: Digest,
    pub(crate) folder: String,
    /// Only the person can let it through, so no vote can.
    pub(crate) holds: bool,
    /// The program and its arguments, to compare with a command that the user quotes.
    pub(crate) typed: String,
    /// What a person's answer about it covers. Empty until it is [placed](crate::asking::key::place).
    pub(crate) key: String,
    pub(crate) checkout: Option<Checkout>,
    /// The call may switch branches before it.
    pub(crate) follows_switch: bool,
}

impl Hazard {
    fn new((harm, target): Threat, command: &Command) -> Self {
        let args = command.args.iter().chain(&command.stdin).take(60).map(|arg| head(arg, 400));
        let words: Vec<_> = std::iter::once(command.program()).chain(args).collect();
        Self {
            harm,
            target,
            label: excerpt(&command.line(), 120),
            command: command.digest(),
            words: command.digest_in(""),
            folder: command.folder.clone(),
            holds: matches!(harm, Harm::Listed | Harm::Unread),
            typed: head(&words.join(" "), 600).to_owned(),
            key: String::new(),
            checkout: None,
            follows_switch: false,
        }
    }

    /// The worktree and the branch, after a space; or nothing.
    pub(crate) fn whereabouts(&self) -> String {
        let known = self.checkout.as_ref().map(|it| format!(" {}", it.describe()));
        let switch =
            if self.follows_switch { ", in a call that may first switch branches" } else { "" };
        known.unwrap_or_default() + switch
    }

    /// The command and what it does, naming the target where the quotation is too short to.
    pub(crate) fn describe(&self) -> String {
        let Self { harm, target, label, .. } = self;
        let is_shown = *harm == Harm::Unread || label.contains(crate::path::file_name(target));
        let named = if is_shown { String::new() } else { format!(" (`{}`)", excerpt(target, 80)) };
        format!("`{label}` {}{named}.", harm.consequence())
    }

    /// The same for every way of typing the same harm to the same thing.
    pub(crate) fn cause(&self) -> Digest {
        Digest::of(self.harm.consequence()).and(&self.target)
    }
}

/// A command, and what is known as it starts.
struct Scene<'a> {
    command: &'a Command,
    /// The latest commands before it in the same call.
    earlier: &'a [(Command, Role)],
    /// The commands after it.
    later: &'a [(Command, Role)],
    /// Paths that the call has made so far.
    made: &'a [String],
    territory: &'a Territory,
    footprint: &'a Footprint,
    /// The footprint's, with the call's commands so far.
    history: &'a History,
}

impl<'a> Scene<'a> {
    /// The commands before this one, nearest first.
    fn earlier(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        self.earlier.iter().rev().map(|(command, _)| command)
    }

    /// The commands whose output is piped to this one, nearest first.
    fn feeders(&self) -> impl Iterator<Item = &'a Command> + use<'a> {
        let (mut is_fed, captured) = (self.command.piped, self.command.captured);
        let peers = self.earlier().filter(move |command| command.captured == captured);
        peers.take_while(move |command| std::mem::replace(&mut is_fed, command.piped))
    }

    /// Whether the path is a throw-away one, or was made by an earlier call of the session.
    fn is_scratch(&self, file: &str) -> bool {
        self.territory.is_scratch(file) || self.was_made(file)
    }

    fn was_made(&self, file: &str) -> bool {
        self.footprint.has_made(file) || self.territory.has_made(file)
    }

    fn has_made(&self, file: &str) -> bool {
        self.made.iter().any(|made| crate::path::below(file, made).is_some())
    }
}

/// Every destructive command in a call. Words that are only printed, searched for or written to
/// a file are never commands, so a mention is no hazard.
pub(crate) fn find(act: &Act, territory: &Territory, footprint: &Footprint) -> Vec<Hazard> {
    let mut hazards = Vec::new();
    let mut made = Vec::new();
    let mut history = Cow::Borrowed(&footprint.history);
    let acting =
        act.commands.iter().rposition(|(_, role)| !role.only_looks()).map_or(0, |at| at + 1);
    for (at, (command, role)) in act.commands[..acting].iter().enumerate() {
        if !role.only_looks() && hazards.len() < MOST_HAZARDS {
            let earlier = &act.commands[at.saturating_sub(LOOK_BACK)..at];
            let scene = Scene {
                command,
                earlier,
                later: &act.commands[at + 1..],
                made: &made,
                territory,
                footprint,
                history: &history,
            };
            let threats = [git::threats(&scene), data::threats(&scene), files::threats(&scene)];
            if threats.iter().any(|found| !found.is_empty()) && !is_rehearsal(command) {
                let threats = threats.into_iter().flatten().take(MOST_HAZARDS);
                hazards.extend(threats.map(|threat| Hazard::new(threat, command)));
            }
        }
        if !role.only_looks() && at + 1 < acting && among!(command.program(), "git gh") {
            history.to_mut().foresee(command);
        }
        made.extend(made::paths(command).into_iter().chain(made::checkout(command)));
        made.truncate(MOST_MADE);
    }
    hazards.extend(listed::unread(act));
    hazards
}

fn is_rehearsal(command: &Command) -> bool {
    let is_switched_off = |arg: &String| among(arg, "--dry-run=none --dry-run=false");
    (command.has("--dry-run --dryrun --help -help -WhatIf --pretend")
        && !command.args.iter().any(is_switched_off))
        || command.args.last().is_some_and(|last| last == "-h")
        || (command.operand(0) == "help" && command.program() != "rm")
}

/// Whether the call itself makes the folder as a copy, a clone or a worktree.
pub(crate) fn is_copied_by(act: &Act, folder: &str, territory: &Territory) -> bool {
    let commands = act.commands.iter().take(MOST_MADE).map(|(command, _)| command);
    let mut copies = commands.flat_map(|command| {
        let copied = if command.program() == "cp" { made::paths(command) } else { Vec::new() };
        copied.into_iter().chain(made::checkout(command))
    });
    let is_in = |file: &str, copy: &str| crate::path::below(file, copy).is_some();
    copies.any(|copy| is_in(folder, &copy) && !territory.root().is_some_and(|it| is_in(it, &copy)))
}
