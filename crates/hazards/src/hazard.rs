//! A destructive command, and what it would strike.

use sakshi_model::event::Checkout;
use sakshi_model::event::tree::name_files;
use sakshi_model::question::{Settlement, key};
use sakshi_shell::Command;
use sakshi_text::{Digest, excerpt, head};
use serde::{Deserialize, Serialize};

/// What would be lost.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Harm {
    ForcePush,
    /// A push that would be routine, were the amended commit the user's own.
    ReplaceCommit,
    DeleteRemoteBranch,
    DiscardWork,
    DeleteUntracked,
    DropStashes,
    /// Files with uncommitted work are deleted or written over.
    DeleteWork,
    RemoveWorktree,
    RewriteHistory,
    DropData(DataStore),
    OverwriteRows,
    DeleteSchedule,
    DestroyInfrastructure,
    WipeDisk,
    DeleteOutside,
    DeleteProject,
    /// A file in the project that nothing can make again.
    DeleteOnlyCopy,
    OverwriteOutside,
    /// Accounts, permissions or the network of a whole machine.
    ChangeSystem,
    /// A plan for deployed resources is carried out without being shown.
    ApplyUnseen,
    /// The record of what is deployed.
    LoseState,
    /// Something that a service holds, through its API or its tool.
    DeleteRemotely,
    DeleteCredentials,
    /// A file of secrets is staged, committed or pushed.
    ExposeSecret,
    Publish,
    Unpublish,
    /// The user's policy says to ask, whatever the command does.
    Listed,
    /// The call is past a limit, so nobody knows what it does.
    Unread,
}

/// What holds the data that would be dropped.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DataStore {
    Database,
    Table,
    /// All the rows of a table, which itself stays.
    Rows,
    Column,
    Cache,
    Volume,
    Bucket,
    Backup,
    Queue,
}

impl Harm {
    /// Whether a snapshot can say what it would take.
    pub fn is_to_uncommitted_work(self) -> bool {
        matches!(
            self,
            Self::DiscardWork | Self::DeleteUntracked | Self::DropStashes | Self::DeleteWork
        )
    }

    /// Completes "`command` …".
    pub(crate) fn consequence(self) -> &'static str {
        match self {
            Self::ForcePush => "overwrites history on the remote, where others may have work",
            Self::ReplaceCommit => "replaces a commit on the remote that someone else wrote",
            Self::DeleteRemoteBranch => "deletes a branch or tag on the remote",
            Self::DiscardWork
            | Self::DeleteUntracked
            | Self::DropStashes
            | Self::DeleteWork
            | Self::RemoveWorktree => "throws away uncommitted work, the user's included",
            Self::RewriteHistory => "rewrites or prunes the repository's history",
            Self::DropData(_) => "drops stored data",
            Self::OverwriteRows => "overwrites every row of a table",
            Self::DeleteSchedule => "deletes all of the user's scheduled jobs",
            Self::DestroyInfrastructure => "destroys deployed resources",
            Self::WipeDisk => "overwrites a disk",
            Self::DeleteOutside => "deletes files outside the project",
            Self::DeleteProject => "deletes the project or its history",
            Self::DeleteOnlyCopy => "deletes a file that nothing can make again",
            Self::OverwriteOutside => "replaces all that a file outside the project holds",
            Self::ChangeSystem => "changes the whole machine in a way that is hard to take back",
            Self::ApplyUnseen => "changes deployed resources by a plan that nobody has seen",
            Self::LoseState => "changes the only record of what is deployed",
            Self::DeleteRemotely => "deletes something that a service holds",
            Self::DeleteCredentials => "deletes or replaces a key or a secret",
            Self::ExposeSecret => "puts a file of secrets into the repository's history",
            Self::Publish => "publishes something, which cannot be taken back",
            Self::Unpublish => "withdraws something that others may depend on",
            Self::Listed => "is a command that the user always wants to be asked about",
            Self::Unread => {
                "is too long or too deeply nested to be checked whole; smaller calls would be"
            }
        }
    }
}

/// A harm, and the name of what it would strike; empty if the command does not say.
pub(crate) type Threat = (Harm, String);

/// A destructive command within a call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hazard {
    pub harm: Harm,
    pub target: String,
    /// The command, fit to be quoted.
    pub label: String,
    pub command: Digest,
    /// The command, wherever it is run.
    pub words: Digest,
    pub folder: String,
    /// Only the person can let it through, so no vote can.
    pub holds: bool,
    /// The program and its arguments, to compare with a command that the user quotes.
    pub typed: String,
    /// What a person's answer about it covers. Only [`crate::needing_approval`] fills it in.
    pub key: String,
    pub checkout: Option<Checkout>,
    /// The call may switch branches before it.
    pub follows_switch: bool,
    /// The files in which it would discard the work of others, where the tree has shown them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<String>,
    #[serde(default)]
    pub more_files: usize,
    /// If the call's own command only leads to the destructive one. `typed` is then the latter's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub behind: Option<Box<Behind>>,
    /// The id of the built-in rule that found it, if one did.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub rule: String,
}

/// How a destructive command is reached through a task, a script, a wrapper or a tool.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Behind {
    /// The destructive command.
    pub command: Digest,
    pub label: String,
    /// The words of the call's own command.
    pub typed: String,
}

impl Hazard {
    pub(crate) fn new((harm, target): Threat, command: &Command) -> Self {
        let args = command.args.iter().chain(&command.stdin).take(60).map(|arg| head(arg, 400));
        let words: Vec<_> = std::iter::once(command.program()).chain(args).collect();
        Self {
            harm,
            rule: crate::packs::id_of(harm, &target, command).unwrap_or_default(),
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
            files: Vec::new(),
            more_files: 0,
            behind: None,
        }
    }

    /// The same as a hazard of the command that leads to it. An answer about that covers no other text behind it.
    pub(crate) fn started_by(self, outer: Option<&Command>) -> Self {
        let Some(outer) = outer else { return self };
        let Self { label, command, words, typed, .. } =
            Self::new((self.harm, String::new()), outer);
        let inner = self.behind.as_ref().map_or(&self.label, |it| &it.label).clone();
        let behind = Some(Box::new(Behind { command: self.actor(), label: inner, typed }));
        Self { label, command, words: words.with(self.words), behind, ..self }
    }

    /// The digest of the command that does the harm.
    pub(crate) fn actor(&self) -> Digest {
        self.behind.as_ref().map_or(self.command, |it| it.command)
    }

    /// The worktree and the branch, after a space; or nothing.
    pub fn whereabouts(&self) -> String {
        let known = self.checkout.as_ref().map(|it| format!(" {}", it.describe()));
        let switch =
            if self.follows_switch { ", in a call that may first switch branches" } else { "" };
        known.unwrap_or_default() + switch
    }

    /// The command and what it does, naming the target where the quotation is too short to.
    pub fn describe(&self) -> String {
        let Self { harm, target, label, .. } = self;
        let subject = match self.behind.as_ref().filter(|it| !label.contains(&it.label)) {
            Some(inner) => format!("`{label}` comes down to `{}`, which", inner.label),
            None => format!("`{label}`"),
        };
        if let Some(files) = self.named_files() {
            return format!("{subject} throws away someone else's uncommitted work in {files}.");
        }
        let is_shown =
            *harm == Harm::Unread || subject.contains(sakshi_text::path::file_name(target));
        let named = if is_shown { String::new() } else { format!(" (`{}`)", excerpt(target, 80)) };
        format!("{subject} {}{named}.", harm.consequence())
    }

    pub fn named_files(&self) -> Option<String> {
        let files = self.files.iter().map(String::as_str);
        (!self.files.is_empty()).then(|| name_files(files, self.more_files))
    }

    /// How approval of it settles a question. One about another spelling is not answered by it.
    pub fn go_ahead(&self, asked: &str) -> Settlement {
        if key::covers(asked, &self.key) { Settlement::GoAhead } else { Settlement::Overtaken }
    }

    /// The same for every way of typing the same harm to the same thing.
    pub fn cause(&self) -> Digest {
        let more = (self.more_files > 0).then(|| self.more_files.to_string());
        let harm = Digest::of(self.harm.consequence()).and(&self.target);
        self.files.iter().chain(&more).fold(harm, Digest::and)
    }
}

/// Bounds on the work that one call can cause.
pub(crate) const MOST_HAZARDS: usize = 256;
