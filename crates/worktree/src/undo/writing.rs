//! Writes what an undo has planned.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use bstr::{BStr, ByteSlice};

use super::{Plan, Step, obstacle};
use crate::entry::{Content, Entry, Mode};
use crate::stat::{self, Kind};
use crate::{Result, Worktree};

/// One name for all, so that the next undo clears away what a killed one has left.
const DRAFT: &str = ".sakshi-undo.partial";

impl Worktree {
    /// A step that fails moves to what is left.
    pub(super) fn carry_out(&self, plan: &mut Plan) -> Result<()> {
        // What goes makes room first, from the bottom up. What comes is made from the top down.
        let (mut leaving, arriving): (Vec<_>, Vec<_>) =
            std::mem::take(&mut plan.steps).into_iter().partition(|it| it.wanted == Entry::Absent);
        leaving.reverse();
        for step in leaving.into_iter().chain(arriving) {
            let bytes = self.bytes(step.path.as_bstr(), step.wanted)?.unwrap_or_default();
            match self
                .is_untouched(&step)
                .then(|| write(&self.place.on_disk(&step.path), &step, &bytes))
            {
                Some(Ok(())) => plan.steps.push(step),
                None => plan.left.push(obstacle(&step.path, "it changed while the undo ran")),
                // A folder that others have put files in stays.
                Some(Err(_)) if step.present.is_folder() && step.wanted == Entry::Absent => {}
                Some(Err(error)) => plan.left.push(obstacle(&step.path, cause(&error))),
            }
        }
        plan.steps.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(())
    }

    /// The file's bytes, if it is still this entry.
    pub(super) fn on_disk_as(&self, path: &BStr, entry: Entry) -> Option<Vec<u8>> {
        let (content, kind) = (
            entry.content()?,
            if matches!(entry, Entry::Link(_)) { Kind::Link } else { Kind::File },
        );
        let bytes = stat::read(&self.place.on_disk(path), kind, content.size.into()).ok()?;
        (Content::of(&bytes, content.id.kind()) == Some(content)).then_some(bytes)
    }

    fn is_untouched(&self, Step { path, present, wanted, .. }: &Step) -> bool {
        match fs::symlink_metadata(self.place.on_disk(path)) {
            Err(error) => stat::is_absent(&error) && present.content().is_none(),
            Ok(about) if about.is_dir() => present.is_folder() || wanted.is_folder(),
            Ok(_) => self.on_disk_as(path.as_bstr(), *present).is_some(),
        }
    }
}

fn cause(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
            "writing there is not permitted"
        }
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "the disk is full",
        _ => "it could not be written",
    }
}

fn write(path: &Path, Step { present, wanted, .. }: &Step, bytes: &[u8]) -> io::Result<()> {
    let draft = path.with_file_name(DRAFT);
    fs::remove_file(&draft).ok();
    if present.is_folder() {
        fs::remove_file(path.join(DRAFT)).ok();
        fs::remove_dir(path)?;
    } else if present.content().is_some() && wanted.content().is_none() {
        fs::remove_file(path)?;
    }
    if *wanted != Entry::Absent {
        path.parent().map(fs::create_dir_all).transpose()?;
    }
    let drafted = match *wanted {
        Entry::File(_, mode) => draft_file(&draft, bytes, mode),
        Entry::Link(_) => link(bytes.to_path_lossy(), &draft),
        // Its files have yet to be written.
        Entry::Folder(mode) => {
            return fs::create_dir_all(path).and_then(|()| set_mode(path, mode | 0o700));
        }
        Entry::Absent | Entry::Unseen | Entry::Large(_) => return Ok(()),
    };
    drafted.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| _ = fs::remove_file(&draft))
}

fn draft_file(draft: &Path, bytes: &[u8], mode: Mode) -> io::Result<()> {
    let mut file = sakshi_files::private::file().create_new(true).open(draft)?;
    file.write_all(bytes)?;
    set_mode(draft, mode)
}

#[cfg(unix)]
use std::os::unix::fs::symlink as link;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as link;

#[cfg(unix)]
fn set_mode(path: &Path, mode: Mode) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode.into()))
}

#[cfg(not(unix))]
fn set_mode(path: &Path, mode: Mode) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}
