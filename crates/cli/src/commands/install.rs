//! `sakshi install` and `sakshi uninstall`: our hooks and our MCP server in the hosts' settings.

mod notes;
mod report;
mod timer;

use std::env;
use std::io::Write;
use std::path::{self, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, bail};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sakshi_hosts::install::{
    Inspection, Launcher, Request, Scope, SettingsFile, StatusLine, inspect,
};
use sakshi_hosts::{Environment, Host};
use sakshi_settings::stable_path;

use self::report::Report;
use crate::{places, terminal};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    common: CommonArgs,
    #[arg(long, help = format!(
        "Also show sakshi in {}'s status line, unless another program has it",
        with_status_line()
    ))]
    status_line: bool,
    /// Leave the MCP server out, or take it out again
    #[arg(long)]
    no_mcp: bool,
    /// Also add a user timer that sends notifications while no agent runs
    #[arg(long)]
    timer: bool,
}

#[derive(clap::Args)]
pub(crate) struct UninstallArgs {
    #[command(flatten)]
    common: CommonArgs,
    /// Remove only the notifications' timer, which otherwise goes when no agent is named
    #[arg(long, conflicts_with_all = ["host", "project", "scope"])]
    timer: bool,
}

#[derive(clap::Args)]
struct CommonArgs {
    /// The agent [default: each one that is found]
    #[arg(value_parser = host_parser())]
    host: Option<Host>,
    /// Whose settings to change
    #[arg(long, value_enum, default_value = "user")]
    scope: ScopeArg,
    /// Short for --scope project
    #[arg(long, conflicts_with = "scope")]
    project: bool,
    /// Show the change as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print one JSON object for each settings file
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ScopeArg {
    /// Yours, for every project
    User,
    /// Those of the working directory
    Project,
}

fn host_parser() -> impl TypedValueParser<Value = Host> {
    let names = Host::ALL.map(|host| PossibleValue::new(host.id()).alias(host.profile().alias));
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

/// The name of the host that has a status line.
fn with_status_line() -> &'static str {
    Host::ALL.into_iter().find(|host| host.profile().has_status_line).map_or("", Host::name)
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let installer = Installer::new(&args.common)?;
    let search_path = places::search_path();
    let hosts = installer.hosts(|host| host.is_present(&installer.environment, &search_path));
    if hosts.is_empty() && !args.timer {
        bail!(
            "found no agent: {} are not on PATH and have no settings folder\n\
             Name one to install for it anyway, as in `sakshi install {}`.",
            Host::ids("and"),
            Host::ALL[0].id()
        );
    }
    if args.status_line && !hosts.iter().any(|host| host.profile().has_status_line) {
        let able = with_status_line();
        terminal::warning(&format!("--status-line does nothing here: only {able} has such a line"));
    }
    let launcher = launcher(&search_path)?;
    if !args.common.dry_run {
        places::environment().save_team_url()?;
        places::environment().save_proxies()?;
    }
    if args.timer {
        timer::install(&timer::find()?, &launcher, &args.common)?;
    }

    let mut reports = Vec::new();
    for host in hosts {
        let file = installer.file(host)?;
        let wants_line = args.status_line && host.profile().has_status_line;
        // A project's line would hide the user's own, so every file has a say.
        let is_taken =
            installer.inspect(host).files.iter().any(|f| f.status_line == StatusLine::Taken);
        let status_line = wants_line && !is_taken;
        let request = Request::Install { launcher: &launcher, status_line, server: !args.no_mcp };
        let mut report = installer.apply(file, request);
        // A host whose hooks are refused is left alone altogether.
        let server = installer.server_file(host).filter(|_| report.result.is_ok());
        let request = if args.no_mcp { Request::Uninstall } else { request };
        let server = server.map(|file| installer.apply(file, request));
        report.notes = notes::after_install(&installer, &report, &launcher, wants_line && is_taken);
        reports.push(report);
        reports.extend(server.filter(|report| !args.no_mcp || report.is_change()));
        if let Some(last) = reports.last_mut().filter(|_| !args.no_mcp) {
            last.notes.extend(notes::on_server(&installer, last));
        }
    }
    let rules = terminal::clean(&super::rules::summary().0);
    let closing = format!(
        "Rules: {rules}. `sakshi rules` lists them.\n\
         Restart any agent that is running. `sakshi doctor` shows whether events arrive."
    );
    installer.finish(&reports, &closing)
}

pub(crate) fn uninstall(args: &UninstallArgs) -> anyhow::Result<ExitCode> {
    if args.timer {
        return timer::uninstall(&timer::find()?, &args.common).map(|()| ExitCode::SUCCESS);
    }
    let installer = Installer::new(&args.common)?;
    let is_everything = args.common.host.is_none() && installer.scope == Scope::User;
    if let Some(timer) = places::timer().filter(|timer| is_everything && timer.is_present()) {
        timer::uninstall(&timer, &args.common)?;
    }
    let mut reports = Vec::new();
    // A host may be gone while its settings remain, so all are looked at.
    for host in installer.hosts(|_| true) {
        let main = installer.file(host)?;
        // First, since the folder goes with the last file in it.
        let server =
            installer.server_file(host).map(|file| installer.apply(file, Request::Uninstall));
        let others =
            SettingsFile::all(host, &installer.environment, &installer.project).into_iter();
        // Someone may have moved our hooks into the file that their team shares.
        let shared = others.filter(|file| file.scope() == installer.scope && *file != main);
        let shared = shared.map(|file| installer.apply(file, Request::Uninstall));
        reports.extend(shared.filter(Report::is_change));
        let mut report = installer.apply(main, Request::Uninstall);
        report.notes = notes::after_uninstall(&installer, &report);
        reports.push(report);
        reports.extend(server.filter(|report| report.is_change() || report.result.is_err()));
    }
    let place = places::data().map(|it| format!(" in {}", places::abbreviate(&it)));
    let place = terminal::clean(&place.unwrap_or_default());
    installer.finish(
        &reports,
        &format!("The store is kept{place}, with its runs and lessons, and so is your policy."),
    )
}

fn launcher(search_path: &[PathBuf]) -> anyhow::Result<Launcher> {
    let binary = env::current_exe().context("cannot tell where this program is")?;
    let sakshi_home = env::var_os("SAKSHI_HOME").filter(|folder| !folder.is_empty());
    let sakshi_home = sakshi_home.map(path::absolute).transpose()?;
    Ok(Launcher::new(&stable_path(&binary, search_path), sakshi_home.as_deref())?)
}

/// What both commands work with.
struct Installer<'a> {
    args: &'a CommonArgs,
    scope: Scope,
    environment: Environment,
    /// The working directory, since that is where the hosts look for a project's settings.
    project: PathBuf,
}

impl<'a> Installer<'a> {
    fn new(args: &'a CommonArgs) -> anyhow::Result<Self> {
        let is_project = args.project || args.scope == ScopeArg::Project;
        let scope = if is_project { Scope::Project } else { Scope::User };
        let project = env::current_dir().context("cannot read the working directory")?;
        Ok(Self { args, scope, environment: crate::places::environment().hosts.clone(), project })
    }

    fn hosts(&self, is_found: impl Fn(Host) -> bool) -> Vec<Host> {
        match self.args.host {
            Some(host) => vec![host],
            None => Host::ALL.into_iter().filter(|&host| is_found(host)).collect(),
        }
    }

    fn file(&self, host: Host) -> anyhow::Result<SettingsFile> {
        match self.scope {
            Scope::Project => Ok(SettingsFile::of_project(host, &self.project)),
            Scope::User => SettingsFile::of_user(host, &self.environment)
                .context("cannot tell where your home folder is; set HOME"),
        }
    }

    /// The server's file, where it has one of its own.
    fn server_file(&self, host: Host) -> Option<SettingsFile> {
        let file = SettingsFile::of_server(host, self.scope, &self.environment, &self.project);
        file.filter(|file| !file.has_hooks())
    }

    fn inspect(&self, host: Host) -> Inspection {
        inspect(host, &self.environment, &self.project)
    }

    fn apply(&self, file: SettingsFile, request: Request) -> Report {
        let dry_run = self.args.dry_run;
        let result = if dry_run { file.preview(request) } else { file.apply(request) };
        Report::new(file, request, result, dry_run)
    }

    /// Prints the reports, and `closing` if a file was written.
    fn finish(&self, reports: &[Report], closing: &str) -> anyhow::Result<ExitCode> {
        let mut out = terminal::stdout();
        for report in reports {
            if self.args.json {
                terminal::json_line(&mut out, &report.as_json())?;
            } else {
                report.draw(&mut out)?;
            }
        }
        if !self.args.json && reports.iter().any(Report::is_change) {
            writeln!(out, "{}", if self.args.dry_run { "Nothing was written." } else { closing })?;
        }
        out.flush()?;

        let mut code = ExitCode::SUCCESS;
        for error in reports.iter().filter_map(|report| report.result.as_ref().err()) {
            terminal::error(&format!("{error}; the file was left as it is"));
            code = ExitCode::FAILURE;
        }
        Ok(code)
    }
}
