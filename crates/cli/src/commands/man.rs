//! `sakshi man`: a manual page for each command.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Command;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, roman};

use crate::{manual, terminal};

const EXAMPLES: &str = "Examples:
  sakshi man review | man -l -               read one page
  sakshi man --out ~/.local/share/man/man1   keep them all, for `man sakshi-review`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The command, such as `review` or `memory recall` [default: sakshi itself]
    command: Vec<String>,
    /// Write the pages of all commands into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    let root = manual::tree();
    if let Some(folder) = &args.out {
        write_all(&root, folder)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        return Ok(());
    }
    let command = args.command.iter().try_fold(&root, Command::find_subcommand);
    let command = command.with_context(|| {
        format!("there is no command `{}`; `sakshi --help` lists them", args.command.join(" "))
    })?;
    terminal::print_raw(&page(command)?)?;
    if io::stdout().is_terminal() {
        terminal::note("that is the page's source; to read it, add `| man -l -`");
    }
    Ok(())
}

fn write_all(root: &Command, folder: &Path) -> anyhow::Result<()> {
    fs::create_dir_all(folder)?;
    let commands = manual::family(root);
    for command in &commands {
        fs::write(folder.join(format!("{}.1", title(command))), page(command)?)?;
    }
    terminal::print([format!("Wrote {} pages.", commands.len())])
}

fn title(command: &Command) -> &str {
    command.get_display_name().unwrap_or(command.get_name())
}

fn page(command: &Command) -> io::Result<Vec<u8>> {
    let is_root = title(command) == "sakshi";
    let man = Man::new(command.clone())
        // An empty date must be quoted, or the next field takes its place.
        .date("\"\"")
        .source(concat!("sakshi ", env!("CARGO_PKG_VERSION")));
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;

    let mut roff = Roff::new();
    roff.control("SH", ["SYNOPSIS"]);
    let usage = command.clone().render_usage().to_string();
    verbatim(&mut roff, usage.trim_start_matches("Usage:").lines().map(str::trim));
    if is_root {
        for group in manual::groups(command) {
            list(&mut roff, group.heading, group.commands);
        }
    } else if command.has_subcommands() {
        list(&mut roff, "Commands", command.get_subcommands());
    }
    roff.to_writer(&mut page)?;
    man.render_options_section(&mut page)?;

    let mut roff = Roff::new();
    if let Some(notes) = command.get_after_long_help().or(command.get_after_help()) {
        roff.control("SH", ["NOTES"]);
        verbatim(&mut roff, notes.to_string().lines());
    }
    if !is_root {
        roff.control("SH", ["SEE ALSO"]).text([bold("sakshi"), roman("(1)")]);
    }
    roff.to_writer(&mut page)?;
    Ok(page)
}

fn list<'a>(roff: &mut Roff, heading: &str, commands: impl IntoIterator<Item = &'a Command>) {
    roff.control("SH", [heading.to_uppercase().as_str()]);
    for command in commands {
        roff.control("TP", []).text([bold(title(command)), roman("(1)")]);
        roff.text([roman(manual::about(command))]);
    }
}

/// Examples and tables keep their lines.
fn verbatim<'a>(roff: &mut Roff, lines: impl Iterator<Item = &'a str>) {
    roff.control("nf", []);
    for line in lines {
        roff.text([roman(line)]);
    }
    roff.control("fi", []);
}
