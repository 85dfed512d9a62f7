//! Gives each changed file its id, and saves the content that Git could not give back.

use bstr::{BString, ByteSlice};

use super::Revision;
use crate::entry::{Content, Entry};
use crate::stat::{self, Kind, Stamp, Stat};
use crate::{Error, Result, Worktree, parallel};

/// With fewer files to read than this, reading Git's index would cost more.
const WORTH_INDEX: usize = 100;
/// Committed content is copied too for this many files of one look, so that it outlasts `git gc`.
const MOST_SPARE_COPIES: usize = 100;
/// So much is in memory at once.
const BATCH_BYTES: u64 = 32 << 20;
const BATCH_FILES: usize = 1024;
const FILES_PER_THREAD: usize = 16;

struct Unread {
    /// The places of the revision, and of the item in it.
    place: (usize, usize),
    path: BString,
    stat: Stat,
    before: Entry,
    hash: gix_hash::Kind,
}

impl Unread {
    fn entry(&self, content: Content) -> Entry {
        if self.stat.kind == Kind::Link {
            Entry::Link(content)
        } else {
            Entry::File(content, self.stat.mode)
        }
    }
}

impl Worktree {
    pub(super) fn read_content(&self, revisions: &mut [Revision], is_first: bool) -> Result<()> {
        let rules = self.place.settings.rules;
        let (largest, room) =
            (u64::from(rules.file_megabytes) << 20, (rules.tree_megabytes as usize) << 20);
        let asks_index = revisions.iter().map(|it| it.unread.len()).sum::<usize>() >= WORTH_INDEX;
        let mut spare_copies = if is_first { 0 } else { MOST_SPARE_COPIES };
        let mut unread = Vec::new();
        for (number, revision) in revisions.iter_mut().enumerate() {
            self.in_time()?;
            let repository = self.repository_of(revision.folder.as_bstr()).filter(|_| asks_index);
            let index = repository.and_then(|it| it.literal_index(&self.place));
            for (at, stat) in std::mem::take(&mut revision.unread) {
                let name = &revision.new.items[at].name;
                let (path, before) = (
                    revision.path(name),
                    revision.old.get(name).map_or(Entry::Absent, |it| it.entry),
                );
                let file = Unread {
                    place: (number, at),
                    hash: self.hash_at(path.as_bstr()),
                    path,
                    stat,
                    before,
                };
                let vouched = index.and_then(|it| it.vouches(&file.path, &stat));
                let committed = vouched
                    .filter(|id| repository.and_then(|it| it.committed(&file.path)) == Some(*id));
                revision.new.items[at].entry = match committed {
                    _ if stat.size > largest => large(&file),
                    Some(id) => file.entry(Content { id, size: stat.size as u32 }),
                    None => {
                        unread.push(file);
                        continue;
                    }
                };
            }
        }
        if !is_first {
            self.copy_replaced(revisions, &unread)?;
        }

        let (mut rest, mut used) = (&unread[..], 0);
        while !rest.is_empty() {
            let mut size = 0;
            let fits = |file: &&Unread| {
                size += file.stat.size;
                size - file.stat.size < BATCH_BYTES
            };
            let (batch, later) =
                rest.split_at(rest.iter().take(BATCH_FILES).take_while(fits).count());
            let place = &self.place;
            let read = |file: &Unread| {
                let bytes = stat::read(&place.on_disk(&file.path), file.stat.kind, largest)?;
                Ok((Content::of(&bytes, file.hash).ok_or(std::io::ErrorKind::InvalidData)?, bytes))
            };
            let contents: Vec<std::io::Result<_>> =
                parallel::map(batch, FILES_PER_THREAD, self.deadline, read)?;
            for (file, content) in batch.iter().zip(contents) {
                let item = &mut revisions[file.place.0].new.items[file.place.1];
                match content {
                    Ok((content, bytes)) => {
                        item.entry = file.entry(content);
                        let is_new = file.before.content() != Some(content);
                        if is_new && (spare_copies > 0 || !self.is_in_git(file, content)?) {
                            used += self.keep(content, &bytes, file.before.content())?;
                            spare_copies = spare_copies.saturating_sub(1);
                        }
                    }
                    // It has gone or grown since it was listed, and the next look will see that.
                    Err(error) if error.kind() != std::io::ErrorKind::PermissionDenied => {
                        (item.stamp, item.entry) = (Stamp::STALE, file.before);
                    }
                    Err(_) => {}
                }
                self.in_time()?;
            }
            if used > room {
                return Err(Error::TooLarge);
            }
            rest = later;
        }
        Ok(())
    }

    /// Whether the checked-out commit can give the content back.
    fn is_in_git(&self, file: &Unread, content: Content) -> Result<bool> {
        let Some(repository) = self.repository_of(file.path.as_bstr()) else { return Ok(false) };
        match repository.committed(&file.path) {
            Some(blob) if blob == content.id => Ok(true),
            Some(blob) if repository.checked_out(blob, content).is_some() => {
                self.put_alias(content, blob).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    /// Copies from Git what has left the disk, or may have.
    fn copy_replaced(&self, revisions: &[Revision], unread: &[Unread]) -> Result<()> {
        let replaced = unread.iter().map(|file| (file.path.clone(), file.before));
        let gone =
            revisions.iter().flat_map(Revision::differences).filter(|it| it.after != Entry::Unseen);
        for (path, entry) in replaced
            .chain(gone.map(|it| (it.path, it.before)))
            .filter(|it| it.1.content().is_some())
            .take(MOST_SPARE_COPIES)
        {
            if let Some(content) = entry.content()
                && !self.has_copy(content)?
                && let Some(bytes) = self.bytes(path.as_bstr(), entry)?
            {
                self.in_time()?;
                self.keep(content, &bytes, None)?;
            }
        }
        Ok(())
    }
}

fn large(file: &Unread) -> Entry {
    let name = format!("large {} {:?}", file.stat.size, file.stat.modified);
    let size = file.stat.size.try_into().unwrap_or(u32::MAX);
    Content::of(name.as_bytes(), file.hash)
        .map_or(Entry::Unseen, |it| Entry::Large(Content { size, ..it }))
}
