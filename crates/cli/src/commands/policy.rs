//! `sakshi policy`: the policy in force, and where each value came from.

use std::io::{self, Write};
use std::process::ExitCode;

use sakshi_live::policy::PolicyProblem;
use sakshi_policy::{DEFAULT_TOML, Setting};
use serde_json::json;

use crate::places;
use crate::policy_files::PolicyFlags;
use crate::terminal::{self, ALERT, BOLD, DIM, paint};

#[derive(clap::Args)]
#[command(
    after_help = "To change a setting, write it in your own policy file, which the first line of output names."
)]
pub(crate) struct Args {
    /// Show only this table or key, such as `loop` or `voices.care`
    key: Option<String>,
    /// Also show the affect model's weights that are at their defaults
    #[arg(long)]
    all: bool,
    /// Print the default policy with its comments, to copy from
    #[arg(long, conflicts_with_all = ["key", "all", "json"])]
    default: bool,
    /// Print a line of JSON for each value: `key`, `value`, `source`, `line`
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    policy: PolicyFlags,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut out = terminal::stdout();
    if args.default {
        out.write_all(DEFAULT_TOML.as_bytes())?;
    } else {
        let mut settings = args.policy.load()?.settings();
        settings.retain(|setting| args.shows(setting));
        if let Some(key) = args.key.as_ref().filter(|_| settings.is_empty()) {
            let how = crate::policy_files::how_to_set("a key");
            anyhow::bail!(
                "the policy has no `{key}`; `sakshi policy --all` lists every key. {how}"
            );
        }
        if args.json { write_json(&mut out, &settings) } else { write_toml(&mut out, &settings) }?;
    }
    out.flush()?;
    let is_broken = |it: &PolicyProblem| matches!(it, PolicyProblem::Broken(..));
    let has_fault = !args.default && crate::policy_files::here().1.iter().any(is_broken);
    Ok(if has_fault { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

impl Args {
    fn shows(&self, setting: &Setting) -> bool {
        match &self.key {
            Some(key) => {
                setting.key.starts_with(&key.split('.').map(String::from).collect::<Vec<_>>())
            }
            None => {
                self.all || self.json || setting.place.is_some() || setting.key[0] != "appraisal"
            }
        }
    }
}

fn write_json(out: &mut impl Write, settings: &[Setting]) -> io::Result<()> {
    settings.iter().try_for_each(|Setting { key, value, place, .. }| {
        let source = place.as_ref().map_or("default", |place| &place.source);
        let line = place.as_ref().and_then(|place| place.line);
        let json = json!({"key": key.join("."), "value": value, "source": source, "line": line});
        terminal::json_line(out, &json)
    })
}

/// The output is itself a valid policy file.
fn write_toml(out: &mut impl Write, settings: &[Setting]) -> io::Result<()> {
    if let Some(file) = places::user_policy() {
        let state = if file.exists() { "" } else { " (not there yet)" };
        let line = format!("# Your own policy: {}{state}", places::shorten(&file));
        writeln!(out, "{}", paint(DIM, terminal::clean(&line)))?;
    }
    let mut table: &[String] = &[];
    for setting in settings {
        let depth = if setting.key[0] == "appraisal" { 3 } else { 2 };
        let (tables, name) = setting.key.split_at(depth.min(setting.key.len() - 1));
        if tables != table {
            writeln!(out, "\n{}", paint(BOLD, format!("[{}]", dotted(tables))))?;
            table = tables;
        }
        let source = match &setting.place {
            Some(place) => paint(ALERT, terminal::clean(&format!("# {place}"))),
            None => paint(DIM, "# default"),
        };
        let assignment = terminal::clean(&format!("{} = {}", dotted(name), setting.value));
        writeln!(out, "{assignment:<56} {source}")?;
    }
    Ok(())
}

fn dotted(key: &[String]) -> String {
    let part = |name: &String| {
        let is_bare =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        if is_bare {
            name.clone()
        } else {
            terminal::clean(&toml::Value::from(name.as_str()).to_string())
        }
    };
    key.iter().map(part).collect::<Vec<_>>().join(".")
}
