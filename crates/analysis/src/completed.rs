//! A call together with its result.

use sakshi_checks::CheckKind;
use sakshi_model::Status;
use sakshi_model::event::{Call, Report, Tool};
use sakshi_shell::Command;
use sakshi_text::head;

use crate::ParsedCall;
use crate::result::ParsedResult;
use crate::role::{self, Role};

/// One call that has run.
pub struct CompletedCall<'a> {
    pub step: u64,
    pub call: &'a Call,
    pub report: &'a Report,
    pub parsed: &'a ParsedCall,
    pub result: &'a ParsedResult,
    /// It is the final result of a job that was reported as running.
    pub is_late: bool,
}

impl CompletedCall<'_> {
    pub fn has_worked(&self) -> bool {
        self.result.status != Status::Failed
    }

    /// The commands that have worked on this computer.
    pub fn local_commands(&self) -> impl Iterator<Item = &Command> {
        self.worked_commands().filter(|command| !command.remote)
    }

    /// The commands that have worked. A failure is taken for the last command's.
    pub fn worked_commands(&self) -> impl Iterator<Item = &Command> {
        let all = &self.parsed.commands;
        let failed = || all.iter().rposition(|(_, role)| !role.only_looks()).unwrap_or(0);
        let end = if self.has_worked() { all.len() } else { failed() };
        all[..end].iter().map(|(command, _)| command)
    }

    /// Whether the call has just changed files.
    pub fn has_edited(&self) -> bool {
        !self.parsed.edits.is_empty()
            && took_effect(self.parsed, self.result.status)
            && !self.is_late
            && !self.is_refused_script()
    }

    /// Whether the call's one editor turned its script down, though a later command went well.
    fn is_refused_script(&self) -> bool {
        let Self { parsed, report, .. } = self;
        let mut editors = parsed.commands.iter().filter(|(_, role)| *role == Role::Change);
        let complains = |line: &str| line.starts_with("sed: ") && !line.contains("can't read");
        editors.next().is_some_and(|(command, _)| command.program() == "sed")
            && editors.next().is_none()
            && head(&report.output, 4096).lines().any(complains)
    }
}

/// Whether the call may have changed something. Of a failed call, only the commands before the
/// last are believed to have worked.
pub fn took_effect(parsed: &ParsedCall, status: Status) -> bool {
    let changes = |role| matches!(role, Role::Change | Role::Run | Role::Check(CheckKind::Build));
    let mut roles = parsed.commands.iter().map(|(_, role)| *role).filter(|role| !role.only_looks());
    let sets_variables = parsed
        .each_command()
        .any(|command| role::changes_shell(command) && command.program() != "cd");
    match status {
        Status::NotRun => false,
        _ if sets_variables && parsed.check().is_some() => true,
        Status::Failed => {
            roles.next_back();
            roles.any(|role| role == Role::Change)
                || (!parsed.edits.is_empty()
                    && parsed.tool == Tool::Shell
                    && (parsed.check().is_some() || parsed.commands.len() > 1)
                    && parsed.role != Role::Change)
        }
        _ if parsed.role == Role::Inert => parsed.each_command().any(role::changes_shell),
        _ => changes(parsed.role) || roles.any(changes) || !parsed.edits.is_empty(),
    }
}
