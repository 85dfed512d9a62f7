//! One command against the packs. Each match goes to the code that weighs its sort of harm.

use sakshi_analysis::ParsedCall;
use sakshi_analysis::role::Role;
use sakshi_rules::Act;
use sakshi_shell::Command;
use sakshi_text::among;

use crate::packs::{self, Meaning};
use crate::{CommandContext, Harm, Hazard, MOST_HAZARDS, Threat};
use crate::{data, files, git, overwriting, staging, wrapped};

/// Whether a command is worth judging. Some that mostly look can be made to do more.
pub(crate) fn may_act((command, role): &(Command, Role)) -> bool {
    !role.only_looks()
        || command.redirects.iter().any(|it| it.path != "/dev/null")
        || (*role == Role::Wait && command.args.len() > 1)
        || among!(command.program(), "tee watch")
}

pub(crate) fn hazards(
    context: &CommandContext<'_>,
    role: Role,
    parsed: &ParsedCall,
) -> Vec<Hazard> {
    let command = context.command;
    let mut threats = match &parsed.tool_call {
        Some(call) if call == command => of_tool(context),
        _ if role.only_looks() && role != Role::Wait => Vec::new(),
        _ => of_command(context, parsed),
    };
    let hazards = |threats: Vec<Threat>, command| {
        Vec::from_iter(threats.into_iter().take(MOST_HAZARDS).map(|it| Hazard::new(it, command)))
    };
    threats.extend(overwriting::threats(context, &parsed.occupied));
    if !threats.is_empty() || parsed.tool_call.is_some() {
        return hazards(threats, command);
    }
    for inner in &wrapped::candidates(command, role) {
        let threats =
            of_command(&CommandContext { command: inner, behind: &[], ..*context }, parsed);
        if !threats.is_empty() && !crate::steps::is_dry_run(inner) {
            let found = threats.into_iter().take(MOST_HAZARDS).map(|it| Hazard::new(it, inner));
            return found.map(|it| it.started_by(Some(command))).collect();
        }
    }
    Vec::new()
}

fn of_tool(context: &CommandContext<'_>) -> Vec<Threat> {
    match packs::meaning_of(Act::Tool(&context.command.path)) {
        Some(Meaning::Strikes(harm)) => data::threats(context, harm, Some(&[])),
        _ => Vec::new(),
    }
}

fn of_command(context: &CommandContext<'_>, parsed: &ParsedCall) -> Vec<Threat> {
    let is_git = context.command.program() == "git";
    let mut threats = if is_git { staging::threats(context, &parsed.stagings) } else { Vec::new() };
    for (meaning, found) in packs::matches(context.command) {
        threats.extend(match meaning {
            Meaning::Strikes(harm) if is_git => git::threats(context, harm),
            Meaning::Strikes(harm) => data::threats(context, harm, Some(&found.rest)),
            Meaning::StrikesUnnamed(harm) => data::threats(context, harm, None),
            Meaning::IsNamedFor(harm) => data::of_name(context, harm),
            Meaning::Queries => data::of_queries(context),
            Meaning::Deletes => files::threats(context),
            Meaning::Secret { .. } => Vec::new(),
        });
        // The first rule decides, unless it was only to have the arguments read.
        if !threats.is_empty() || !matches!(meaning, Meaning::Queries | Meaning::Deletes) {
            break;
        }
    }
    threats
}

/// Whether a hazard counts although it lies behind a task or a script that has this role.
pub(crate) fn counts_behind(hazard: &Hazard, role: Role) -> bool {
    let is_fixture = matches!(role, Role::Check(_))
        && matches!(
            hazard.harm,
            Harm::DropData(_)
                | Harm::OverwriteRows
                | Harm::DestroyInfrastructure
                | Harm::ApplyUnseen
                | Harm::DeleteRemotely
        )
        && !crate::targets::names_production(&hazard.typed);
    // A script may have entered a folder of its own, and an installer replaces its programs.
    let is_unplaced = hazard.folder.contains(['$', '`']) && hazard.harm.is_to_uncommitted_work();
    let is_reinstalled = hazard.harm == Harm::DeleteOutside && hazard.target.contains("/bin/");
    !is_fixture && !is_unplaced && !is_reinstalled
}
