//! The commands as they are described to people: in groups, with the common ones first.

#[cfg(test)]
mod promised;
#[cfg(test)]
mod reference;

use anstyle::Style;
use clap::{Command, CommandFactory};

use crate::Cli;
use crate::terminal::{self, BOLD, paint};

const GROUPS: [(&str, &[&str]); 9] = [
    ("Start here", &["review", "install", "doctor", "inbox", "ui"]),
    ("See what happened", &["status", "runs", "why", "receipt", "audit", "report"]),
    ("Take changes back", &["diff", "snapshots", "undo"]),
    ("Questions for you", &["answer", "ask", "grants", "budget", "flush"]),
    ("Teach and tune", &["rules", "memory", "mute", "unmute", "policy", "team"]),
    ("Upkeep", &["backup", "restore", "uninstall", "completions", "man"]),
    ("Called by agents", &["hook", "mcp", "observe"]),
    ("Decide and measure", &["compare", "triage", "debate", "appraise"]),
    ("Research", &["study", "model"]),
];

/// As clap draws its own.
const HEADING: Style = Style::new().bold().underline();
const NAME_COLUMNS: usize = 13;

/// Commands that are listed under one heading.
pub(crate) struct Group<'a> {
    pub(crate) heading: &'static str,
    pub(crate) commands: Vec<&'a Command>,
}

/// A command that [`GROUPS`] does not name is listed last.
pub(crate) fn groups(root: &Command) -> impl Iterator<Item = Group<'_>> {
    let named = GROUPS.into_iter().map(|(heading, names)| Group {
        heading,
        commands: names.iter().filter_map(|name| root.find_subcommand(name)).collect(),
    });
    let is_grouped = |name| GROUPS.iter().any(|(_, names)| names.contains(&name));
    let commands: Vec<_> = root.get_subcommands().filter(|it| !is_grouped(it.get_name())).collect();
    named.chain((!commands.is_empty()).then_some(Group { heading: "More", commands }))
}

/// The parser, with a help page that lists the commands in their groups.
pub(crate) fn parser() -> Command {
    let root = Cli::command();
    let listing = groups(&root).flat_map(|group| draw(&group)).collect::<Vec<_>>().join("\n");
    let options = paint(HEADING, "Options:");
    root.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{listing}\n\n{options}\n{{options}}{{after-help}}"
    ))
}

/// Every command with its full name and inherited flags, and without `help` under each.
pub(crate) fn tree() -> Command {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    root
}

/// A command, and all that are below it.
pub(crate) fn family(command: &Command) -> Vec<&Command> {
    [command].into_iter().chain(command.get_subcommands().flat_map(family)).collect()
}

/// The one line that says what a command is for.
pub(crate) fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

/// What `sakshi` alone prints.
pub(crate) fn welcome() -> Vec<String> {
    let root = Cli::command();
    let mut lines = terminal::wrap(&about(&root), terminal::width());
    lines.extend(groups(&root).take(1).flat_map(|group| draw(&group)));
    lines.push(String::new());
    let tip = "Try `sakshi review`: it reads your recent transcripts and changes nothing.";
    lines.extend(terminal::wrap(tip, terminal::width()));
    lines.push("`sakshi --help` lists every command.".to_owned());
    lines
}

fn draw(group: &Group<'_>) -> Vec<String> {
    let room = terminal::width().min(100) - NAME_COLUMNS - 2;
    let mut lines = vec![String::new(), paint(HEADING, format!("{}:", group.heading))];
    for command in &group.commands {
        let name = paint(BOLD, terminal::cell(command.get_name(), NAME_COLUMNS));
        let about = terminal::wrap(&about(command), room);
        lines.extend(terminal::beside(&format!("  {name}"), NAME_COLUMNS + 2, about));
    }
    lines
}

#[cfg(test)]
mod tests {
    use sakshi_app::{OPERATIONS, PERSON_ONLY_COMMANDS};

    use super::{Command, GROUPS, about, family, tree};

    #[test]
    fn every_command_that_a_group_an_operation_or_the_guard_names_exists() {
        let (root, grouped) = (tree(), GROUPS.map(|(_, names)| names).concat());
        let of_operations = OPERATIONS.iter().flat_map(|operation| operation.commands);
        for words in of_operations.chain(PERSON_ONLY_COMMANDS).chain(&grouped) {
            assert!(
                words.split(' ').try_fold(&root, Command::find_subcommand).is_some(),
                "{words}"
            );
        }
    }

    #[test]
    fn an_agent_may_only_look_at_a_team_its_grants_and_its_budget() {
        let root = tree();
        let below = |name| root.find_subcommand(name).unwrap().get_subcommands();
        let all = ["team", "grants", "budget"].into_iter().flat_map(below);
        let all = all.map(|it| it.get_bin_name().unwrap().trim_start_matches("sakshi "));
        let free = Vec::from_iter(all.filter(|words| !PERSON_ONLY_COMMANDS.contains(words)));
        assert_eq!(free, ["team status", "team sync"]);
    }

    #[test]
    fn every_command_and_argument_is_explained() {
        for command in family(&tree()) {
            assert!(!about(command).is_empty(), "{command}");
            for argument in command.get_arguments().filter(|it| !it.is_hide_set()) {
                assert!(argument.get_help().is_some(), "{command}: {}", argument.get_id());
            }
        }
    }
}
