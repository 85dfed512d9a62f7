//! Writes `docs/commands.md` from the parser, and fails when the committed page differs.

use std::path::Path;
use std::{env, fs};

use clap::{Arg, Command};

use super::{about, family, groups, tree};

const REWRITE: &str = "SAKSHI_REWRITE_DOCS=1 cargo test --bin sakshi";

#[test]
fn the_reference_page_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/commands.md");
    let page = page();
    if env::var_os("SAKSHI_REWRITE_DOCS").is_some() {
        fs::write(&path, &page).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap_or_default().lines().eq(page.lines()),
        "docs/commands.md is stale; run `{REWRITE}`"
    );
}

fn page() -> String {
    let root = tree();
    let mut page = format!(
        "# Commands\n\nThis page has the same text as `--help`. To change it, change the help and \
         run\n`{REWRITE}`.\n\n| Group | Commands |\n|---|---|\n"
    );
    for group in groups(&root) {
        let links: Vec<_> =
            group.commands.iter().map(|it| format!("[{it}](#sakshi-{it})")).collect();
        page += &format!("| {} | {} |\n", group.heading, links.join(", "));
    }
    page += &notes(&root);
    for group in groups(&root) {
        page += &format!("\n## {}\n", group.heading);
        page.extend(group.commands.into_iter().flat_map(family).map(section));
    }
    page
}

fn section(command: &Command) -> String {
    let name = command.get_bin_name().unwrap();
    let level = "#".repeat(name.split(' ').count() + 1);
    let usage = command.clone().render_usage().to_string();
    let usage: Vec<_> = usage.trim_start_matches("Usage:").lines().map(str::trim).collect();
    let mut text = format!("\n{level} {name}\n\n{}.", about(command));
    text.extend(command.get_visible_aliases().map(|alias| format!(" Also called `{alias}`.")));
    text += &format!("\n\n```text\n{}\n```\n", usage.join("\n"));

    // A flag that every subcommand takes is listed with their parent alone.
    let is_inherited = |it: &Arg| it.is_global_set() && !command.has_subcommands();
    let is_listed = |it: &&Arg| !it.is_hide_set() && it.get_id() != "help" && !is_inherited(it);
    let mut arguments: Vec<_> = command.get_arguments().filter(is_listed).collect();
    arguments.sort_by_key(|it| !it.is_positional());
    if !arguments.is_empty() {
        text += "\n| Argument | Meaning |\n|---|---|\n";
        text.extend(arguments.into_iter().map(row));
    }
    text + &notes(command)
}

fn row(argument: &Arg) -> String {
    let mut meaning = argument.get_help().unwrap().to_string();
    if argument.get_action().takes_values() {
        for value in argument.get_possible_values().iter().filter(|it| !it.is_hide_set()) {
            meaning += &format!("<br>`{}`", value.get_name());
            meaning.extend(value.get_help().map(|help| format!(": {help}")));
        }
        for default in argument.get_default_values() {
            meaning += &format!("<br>Default: `{}`", default.display());
        }
    }
    let aliases = argument.get_visible_aliases().unwrap_or_default();
    let aliases: String = aliases.iter().map(|alias| format!(", `--{alias}`")).collect();
    let meaning = meaning.replace('|', r"\|").replace('\n', " ");
    format!("| `{argument}`{aliases} | {meaning} |\n")
}

fn notes(command: &Command) -> String {
    let notes = command.get_after_long_help().or(command.get_after_help());
    notes.map(|notes| format!("\n```text\n{notes}\n```\n")).unwrap_or_default()
}
