//! Working out what a request does to a file, and doing it.

use std::fs;

use sakshi_hosts::Host;

use crate::disk;
use crate::document::{Document, is_blank, split_mark};
use crate::edit::Editor;
use crate::entries::{our_hooks, our_status_line};
use crate::error::{Flaw, SettingsError};
use crate::launcher::Launcher;
use crate::location::{SettingsFile, resolved};
use crate::server::{self, Registration};
use crate::vacancies::Vacancies;

const NEW_FILE: &str = "{}\n";
/// How often to start again when a host or an editor writes the file while we work on it.
const ATTEMPTS: usize = 5;

/// What a settings file should become.
#[derive(Debug, Clone, Copy)]
pub enum Request<'a> {
    /// Add the hooks that are missing, and point those that are there at `launcher`.
    Install {
        /// How to start sakshi.
        launcher: &'a Launcher,
        /// Whether to take Claude Code's status line too, if this file leaves it free.
        status_line: bool,
        /// Whether our MCP server is to be registered, where it belongs in this file, or taken out.
        server: bool,
    },
    /// Take out our hooks, our status line and our server.
    Uninstall,
}

/// A file before and after a request. `None` stands for no file.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    /// The text as it was.
    pub before: Option<String>,
    /// The text as the request leaves it.
    pub after: Option<String>,
    /// Whether anything of ours was there before.
    pub was_installed: bool,
    /// Whether other hooks move up, which makes Codex ask about them again.
    pub unsettles_trust: bool,
    vacancies: Vacancies,
}

impl Change {
    /// Whether the file is already as requested.
    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }
}

impl SettingsFile {
    /// What [`apply`](Self::apply) would do. Nothing is written.
    pub fn preview(&self, request: Request) -> Result<Change, SettingsError> {
        let (path, request) = (self.path(), self.meaning(request));
        let refuse = |cause| Err(SettingsError::new(path, cause));
        let change = self.plan(disk::read(path)?, request).map_err(|flaw| flaw.in_file(path))?;
        if change.is_empty() {
            Ok(change)
        } else if change.before.is_none() && path.is_symlink() {
            refuse("it is a link to a file that does not exist")
        } else if fs::metadata(path).is_ok_and(|found| found.permissions().readonly()) {
            refuse("it is read-only")
        } else {
            Ok(change)
        }
    }

    /// Carries out the request in one atomic write, through any symbolic link.
    pub fn apply(&self, request: Request) -> Result<Change, SettingsError> {
        let first = self.preview(request)?;
        if first.is_empty() {
            return Ok(first);
        }
        let path = self.path();
        let unwritable = |error| SettingsError::io(path, "write", &error);
        let folder = disk::folder_of(path);
        let target = resolved(path);
        let empty_folder = fs::read_dir(folder).is_ok_and(|mut items| items.next().is_none());
        fs::create_dir_all(folder).map_err(unwritable)?;
        let _lock = disk::lock(disk::folder_of(&target)).map_err(unwritable)?;

        for _ in 0..ATTEMPTS {
            let mut change = self.preview(request)?;
            if change.is_empty() {
                return Ok(change);
            }
            let is_install = matches!(self.meaning(request), Request::Install { .. });
            if is_install {
                change.vacancies.empty_folder |=
                    empty_folder && change.before.is_none() && self.has_hooks();
                change.vacancies.save(path)?;
            }
            // Hosts do not take our lock.
            if disk::read(path)? != change.before {
                continue;
            }
            match &change.after {
                Some(text) => disk::replace(&target, text).map_err(unwritable)?,
                None => disk::remove(path).map_err(unwritable)?,
            }
            if !is_install {
                self.tidy(&change);
            }
            return Ok(change);
        }
        Err(SettingsError::new(path, "another program keeps changing it; try again"))
    }

    /// The hooks are out by now, so what cannot be tidied away is no failure.
    fn tidy(&self, change: &Change) {
        let _ = Vacancies::default().save(self.path());
        // A server's own file lies in a home, in a project, or beside the hooks.
        if change.after.is_none() && !change.vacancies.empty_folder && self.has_hooks() {
            let _ = fs::remove_dir(disk::folder_of(self.path()));
        }
    }

    fn meaning<'a>(&self, request: Request<'a>) -> Request<'a> {
        match request {
            Request::Install { server: false, .. } if !self.has_hooks() => Request::Uninstall,
            request => request,
        }
    }

    fn plan_toml(&self, before: Option<String>, request: Request) -> Result<Change, Flaw> {
        let (mark, body) = split_mark(before.as_deref().unwrap_or_default());
        let was_installed = match (server::toml::registration(body), request) {
            (Err(_), Request::Uninstall) if !body.contains("sakshi") => false,
            (found, _) => matches!(found?, Registration::Ours(_)),
        };
        let mut vacancies =
            if was_installed { Vacancies::load(self.path()) } else { Vacancies::default() };
        let after = match request {
            Request::Install { launcher, .. } if body.is_empty() => {
                vacancies.blank_file = before.is_some().then(String::new);
                Some(server::toml::install(body, launcher)?)
            }
            Request::Install { launcher, .. } => Some(server::toml::install(body, launcher)?),
            Request::Uninstall if was_installed => {
                let stays = vacancies.blank_file.is_some() || self.path().is_symlink();
                Some(server::toml::uninstall(body)?).filter(|rest| stays || !rest.is_empty())
            }
            Request::Uninstall => before.is_some().then(|| body.to_owned()),
        };
        let after = after.map(|text| format!("{mark}{text}"));
        Ok(Change { before, after, was_installed, unsettles_trust: false, vacancies })
    }

    fn plan(&self, before: Option<String>, request: Request) -> Result<Change, Flaw> {
        let host = self.host();
        if host == Host::Codex && !self.has_hooks() {
            return self.plan_toml(before, request);
        }
        let (mark, body) = split_mark(before.as_deref().unwrap_or_default());
        let text = if is_blank(body) { NEW_FILE } else { body };
        let document = Document::parse(text)?;
        let hooks = if self.has_hooks() { our_hooks(&document, host)? } else { Vec::new() };
        let was_installed = !hooks.is_empty()
            || (self.has_hooks() && our_status_line(&document).is_some())
            || (self.has_server() && server::json::nesting(&document).is_some());

        let mut vacancies =
            if was_installed { Vacancies::load(self.path()) } else { Vacancies::default() };
        let after = match request {
            Request::Install { launcher, status_line, server } => {
                if is_blank(body) {
                    vacancies.blank_file = before.is_some().then(|| body.to_owned());
                } else {
                    let hooked = self.has_hooks().then_some(host);
                    vacancies.survey(&document, hooked, server && self.has_server());
                }
                let editor = Editor { host, vacancies: &vacancies };
                let mut text = text.to_owned();
                if self.has_hooks() {
                    text = editor.install(&text, launcher, status_line)?;
                }
                if self.has_server() {
                    text = editor.set_server(&text, server.then_some(launcher))?;
                }
                Some(text)
            }
            Request::Uninstall if was_installed => {
                let editor = Editor { host, vacancies: &vacancies };
                let mut rest = text.to_owned();
                if self.has_server() {
                    rest = editor.set_server(&rest, None)?;
                }
                if self.has_hooks() {
                    rest = editor.uninstall(&rest)?;
                }
                let is_our_shell = rest.trim() == "{}" && vacancies.space_in(&[]).is_none();
                match &vacancies.blank_file {
                    Some(blank) if is_our_shell => Some(blank.clone()),
                    None if is_our_shell && !self.path().is_symlink() => None,
                    _ => Some(rest),
                }
            }
            Request::Uninstall => before.is_some().then(|| body.to_owned()),
        };
        let unsettles_trust = host == Host::Codex
            && matches!(request, Request::Uninstall)
            && hooks.iter().any(|hook| hook.is_followed);
        let after = after.map(|text| format!("{mark}{text}"));
        Ok(Change { before, after, was_installed, unsettles_trust, vacancies })
    }
}
