//! A URL that was given to `init` or `join`, and its way into the user's policy.

use std::io::{BufRead, Read};

use anyhow::{Context, ensure};
use toml_edit::DocumentMut;

use crate::{places, policy_files, private, terminal};

const LONGEST_URL: usize = 16 << 10;

pub(super) fn read(argument: &str) -> anyhow::Result<String> {
    if argument != "-" {
        return Ok(argument.to_owned());
    }
    let mut line = String::new();
    let mut stdin = sakshi_hosts::text::decode(std::io::stdin()).take(LONGEST_URL as u64 + 1);
    stdin.read_line(&mut line).context("cannot read the URL")?;
    ensure!(line.len() <= LONGEST_URL, "the URL is longer than {} KiB", LONGEST_URL >> 10);
    Ok(line.trim().to_owned())
}

/// The rest of the file stays as it was written, and only its user can read it afterwards.
pub(super) fn keep(url: &str) -> anyhow::Result<String> {
    let file = places::user_policy().context("there is no home folder for your policy")?;
    let name = places::shorten(&file);
    let text = if file.exists() { policy_files::read(&file)?.1 } else { String::new() };
    // The parser's own complaint would quote the line.
    let mut policy: DocumentMut =
        text.parse().ok().with_context(|| format!("{name} is not TOML"))?;
    policy.entry("team").or_insert_with(toml_edit::table)["url"] = toml_edit::value(url);

    private::replace(&file, policy.to_string().as_bytes())
        .with_context(|| format!("cannot write {name}"))?;
    if places::team_url().is_some_and(|other| other != url) {
        terminal::warning("SAKSHI_TEAM_URL is set to another URL, and goes before your policy");
    }
    Ok(format!("The URL is kept in {name}, which only you can read."))
}
