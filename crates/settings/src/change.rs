//! Working out what a request does to a file, and doing it.

use std::fs;
use std::path::Path;

use crate::disk::{self, is_blank, resolved, split_mark};
use crate::editor::{Editor, Request};
use crate::empty_places::EmptyPlaces;
use crate::error::{SettingsError, TextError};

/// How often to start again when a host or an editor writes the file while we work on it.
const ATTEMPTS: usize = 5;

/// A file before and after a request. `None` stands for no file.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub before: Option<String>,
    pub after: Option<String>,
    /// Whether anything of ours was there before.
    pub was_installed: bool,
    pub moves_other_hooks: bool,
    empty_places: EmptyPlaces,
}

impl Change {
    /// Whether the file is already as requested.
    pub fn is_empty(&self) -> bool {
        self.before == self.after
    }
}

/// What [`apply`] would do. Nothing is written.
pub fn preview(
    path: &Path,
    editor: &dyn Editor,
    request: Request,
) -> Result<Change, SettingsError> {
    let refuse = |cause| Err(SettingsError::new(path, cause));
    let change = plan(path, editor, disk::read(path)?, meaning(editor, request))
        .map_err(|fault| fault.in_file(path))?;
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
pub fn apply(path: &Path, editor: &dyn Editor, request: Request) -> Result<Change, SettingsError> {
    let first = preview(path, editor, request)?;
    if first.is_empty() {
        return Ok(first);
    }
    let unwritable = |error| SettingsError::io(path, "write", &error);
    let folder = disk::folder_of(path);
    let target = resolved(path);
    let empty_folder = fs::read_dir(folder).is_ok_and(|mut items| items.next().is_none());
    fs::create_dir_all(folder).map_err(unwritable)?;
    let _lock = disk::lock(disk::folder_of(&target)).map_err(unwritable)?;

    for _ in 0..ATTEMPTS {
        let mut change = preview(path, editor, request)?;
        if change.is_empty() {
            return Ok(change);
        }
        let is_install = matches!(meaning(editor, request), Request::Install { .. });
        if is_install {
            change.empty_places.empty_folder |=
                empty_folder && change.before.is_none() && editor.has_hooks();
            change.empty_places.save(path)?;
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
            tidy(path, editor, &change);
        }
        return Ok(change);
    }
    Err(SettingsError::new(path, "another program keeps changing it; try again"))
}

/// The hooks are out by now, so what cannot be tidied away is no failure.
fn tidy(path: &Path, editor: &dyn Editor, change: &Change) {
    let _ = EmptyPlaces::default().save(path);
    // A server's own file lies in a home, in a project, or beside the hooks.
    if change.after.is_none() && !change.empty_places.empty_folder && editor.has_hooks() {
        let _ = fs::remove_dir(disk::folder_of(path));
    }
}

/// To install without the server, in a file that is only for that, is to uninstall.
fn meaning<'a>(editor: &dyn Editor, request: Request<'a>) -> Request<'a> {
    match request {
        Request::Install { server: false, .. } if !editor.has_hooks() => Request::Uninstall,
        request => request,
    }
}

fn plan(
    path: &Path,
    editor: &dyn Editor,
    before: Option<String>,
    request: Request,
) -> Result<Change, TextError> {
    let (mark, body) = split_mark(before.as_deref().unwrap_or_default());
    let was_installed = editor.holds_ours(body, request)?;
    let mut places = if was_installed { EmptyPlaces::load(path) } else { EmptyPlaces::default() };
    let mut moves_other_hooks = false;
    let after = match request {
        Request::Install { launcher, status_line, server } => {
            if is_blank(body) {
                places.blank_file = before.is_some().then(|| body.to_owned());
            }
            Some(editor.install(body, launcher, status_line, server, &mut places)?)
        }
        Request::Uninstall if was_installed => {
            let left = editor.uninstall(body, &places)?;
            moves_other_hooks = left.moves_other_hooks;
            match &places.blank_file {
                Some(blank) if left.is_empty => Some(blank.clone()),
                None if left.is_empty && !path.is_symlink() => None,
                _ => Some(left.rest),
            }
        }
        Request::Uninstall => before.is_some().then(|| body.to_owned()),
    };
    let after = after.map(|text| format!("{mark}{text}"));
    Ok(Change { before, after, was_installed, moves_other_hooks, empty_places: places })
}
