//! Our MCP server's entry in a host's settings. It only says how to start the server: whether its
//! tools may run unasked stays the user's to say.

pub(crate) mod json;
pub(crate) mod toml;

use std::path::Path;

use sakshi_hosts::{Homes, Host};

use crate::document::split_mark;
use crate::error::SettingsError;
use crate::launcher::Launcher;
use crate::location::{Scope, SettingsFile, resolved};
use crate::problem::Problem;
use crate::programs::is_executable;
use crate::{disk, switches};

/// Hosts put it into the name of each tool, by which the hooks know our calls.
const NAME: &str = "sakshi";
const ARGUMENT: &str = "mcp";

/// What a file has under our server's name.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Registration {
    /// Nothing.
    Absent,
    /// Our entry.
    Ours(Launcher),
    /// Something that the user has built, which is left alone.
    Foreign,
}

/// What a host's files hold of our server when it is started in `project`, the user's first.
pub fn inspect_servers(
    host: Host,
    homes: &Homes,
    project: &Path,
) -> Vec<(SettingsFile, Result<Registration, Problem>)> {
    let scopes = [Scope::User, Scope::Project].into_iter();
    let mut files: Vec<_> =
        scopes.filter_map(|scope| SettingsFile::of_server(host, scope, homes, project)).collect();
    files.dedup_by_key(|file| resolved(file.path()));
    let examine = |file: SettingsFile| {
        let found = match read(&file) {
            Ok(Registration::Ours(it))
                if it.binary().is_absolute() && !is_executable(it.binary()) =>
            {
                Err(Problem::ServerCannotStart {
                    file: file.clone(),
                    binary: it.binary().to_owned(),
                })
            }
            found => found.map_err(Problem::Unreadable),
        };
        (file, found)
    };
    files.into_iter().map(examine).collect()
}

fn read(file: &SettingsFile) -> Result<Registration, SettingsError> {
    if file.host() == Host::Codex {
        let text = disk::read(file.path())?.unwrap_or_default();
        return toml::registration(split_mark(&text).1).map_err(|flaw| flaw.in_file(file.path()));
    }
    let found = switches::read_json(file.path(), |document| Ok(json::registration(document)))?;
    Ok(found.unwrap_or(Registration::Absent))
}

fn classify(command: Option<&str>, arguments: &[Option<&str>], home: Option<&str>) -> Registration {
    let command = command.filter(|_| arguments == [Some(ARGUMENT)]);
    command
        .and_then(|it| Launcher::of_server(it, home))
        .map_or(Registration::Foreign, Registration::Ours)
}
