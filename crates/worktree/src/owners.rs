//! Who wrote the uncommitted lines of a file.
//!
//! A line belongs to whoever first put it there, and stays theirs when an agent takes it away and
//! brings it back, as a stash or a move does.

use std::collections::{BTreeMap, HashMap};

use bstr::{BStr, ByteSlice};
use gix_hash::ObjectId;

use crate::author::Author;
use crate::entry::Entry;
use crate::journal::Change;
use crate::lines::{Key, Lines};
use crate::scan::{Difference, is_settings};
use crate::{Error, Result, Worktree};

/// An author, and a number that is the same for the lines that a person wrote at one go.
pub(crate) type Owner = (Author, u32);

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Owners {
    /// Of the lines that are not listed. An agent's own file lists none.
    rest: Author,
    /// All who have changed the file since it was last as committed.
    pub(crate) editors: Vec<Author>,
    lines: BTreeMap<Key, Owner>,
}

impl Owners {
    /// What has no record was there before any agent.
    pub(crate) fn of_person() -> Self {
        Self::of(Author::Person)
    }

    pub(crate) fn of(author: Author) -> Self {
        Self { rest: author, editors: vec![author], lines: BTreeMap::new() }
    }

    pub(crate) fn of_line(&self, key: Key) -> Owner {
        self.lines.get(&key).copied().unwrap_or((self.rest, 0))
    }

    pub(crate) fn is_listed(&self, key: Key) -> bool {
        self.lines.contains_key(&key)
    }

    /// Whether nobody else has had a part in the file.
    pub(crate) fn are_only(&self, author: Author) -> bool {
        self.rest == author
            && self
                .editors
                .iter()
                .chain(self.lines.values().map(|it| &it.0))
                .all(|it| *it == author)
    }

    fn encode(&self) -> Vec<u8> {
        let number = |author: Author| i64::from(author) as i32;
        let head = [number(self.rest), self.editors.len() as i32]
            .into_iter()
            .chain(self.editors.iter().copied().map(number));
        let mut bytes = Vec::from_iter(head.flat_map(i32::to_le_bytes));
        for (key, (author, batch)) in &self.lines {
            bytes.extend(
                key.to_le_bytes()
                    .into_iter()
                    .chain(number(*author).to_le_bytes())
                    .chain(batch.to_le_bytes()),
            );
        }
        bytes
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let author = |bytes: &[u8; 4]| Author::from(i64::from(i32::from_le_bytes(*bytes)));
        let ([rest, count], more) = bytes.as_chunks::<4>().0.split_first_chunk()?;
        let (editors, lines) = more.split_at_checked(u32::from_le_bytes(*count) as usize)?;
        let line = |[low, high, by, batch]: &[[u8; 4]; 4]| {
            let key =
                u64::from(u32::from_le_bytes(*low)) | u64::from(u32::from_le_bytes(*high)) << 32;
            (key, (author(by), u32::from_le_bytes(*batch)))
        };
        let lines = lines.as_chunks().0.iter().map(line).collect();
        Some(Self { rest: author(rest), editors: editors.iter().map(author).collect(), lines })
    }
}

impl Worktree {
    pub(crate) fn owners(&self, path: &[u8]) -> Result<Owners> {
        let row: Option<(Vec<u8>,)> =
            self.first("SELECT owners FROM owners WHERE path = ?", [path])?;
        row.map_or(Ok(Owners::of_person()), |(bytes,)| Owners::decode(&bytes).ok_or(Error::Damaged))
    }

    fn put_owners(&self, path: &[u8], owners: &Owners) -> Result<()> {
        let upsert = "INSERT INTO owners VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET position = ?2, owners = ?3";
        self.run(upsert, (path, self.state.position, owners.encode()))
    }

    /// What cannot be read counts as one line, as a binary file does.
    pub(crate) fn lines(&self, path: &BStr, entry: Entry) -> Result<Lines> {
        let unread = || entry.id().map(|id| [&[0], id.as_bytes()].concat());
        Ok(self
            .bytes(path, entry)?
            .or_else(unread)
            .map(|bytes| Lines::of(&bytes))
            .unwrap_or_default())
    }

    pub(crate) fn lines_in_git(&self, path: &BStr, blob: Option<ObjectId>) -> Lines {
        let bytes =
            self.repository_of(path).zip(blob).and_then(|(repository, id)| repository.blob(id));
        bytes.map(|bytes| Lines::of(&bytes)).unwrap_or_default()
    }

    /// An ignored file that is first seen now is an agent's if it was made during that agent's run.
    pub(crate) fn adopt_ignored(&self, it: &Difference) -> Result<()> {
        let about = std::fs::symlink_metadata(self.place.on_disk(&it.path));
        let made = about.and_then(|it| it.created().or(it.modified())).ok();
        let made = made
            .and_then(|it| jiff::Timestamp::try_from(it).ok())
            .filter(|_| !is_settings(&it.path));
        let latest = self
            .runs()?
            .into_iter()
            .next()
            .filter(|run| made.is_some_and(|it| it.as_microsecond() >= run.began));
        latest.map_or(Ok(()), |run| self.put_owners(&it.path, &Owners::of(Author::Run(run.id))))
    }

    /// Takes in changes whose authors are final.
    pub(crate) fn settle(&self, changes: &[Change]) -> Result<()> {
        let changes = || {
            changes
                .iter()
                .filter(|it| it.before.id() != it.after.id() && !(it.was_clean && it.is_clean))
        };
        // Lines that leave one file may arrive in another.
        let mut carried = HashMap::new();
        let mut staged = Vec::new();
        for change in changes() {
            self.in_time()?;
            let (path, mut owners) = (change.path.as_bstr(), self.owners(&change.path)?);
            if self.only_formats(change, &owners)? {
                continue;
            }
            let is_fresh = change.was_clean || change.before.content().is_none();
            if is_fresh {
                (owners.rest, owners.editors) = (change.author, Vec::new());
            }
            if !owners.editors.contains(&change.author) {
                owners.editors.push(change.author);
            }
            let is_plain = owners.rest == change.author
                && if matches!(change.author, Author::Run(_)) {
                    true
                } else {
                    is_fresh && owners.lines.is_empty()
                };
            let is_shared = !is_plain || !owners.are_only(change.author);
            if is_shared && !is_fresh {
                let (before, after) =
                    (self.lines(path, change.before)?, self.lines(path, change.after)?);
                let committed = self.lines_in_git(path, change.committed);
                for (key, _) in before.beyond(&after).filter(|(key, _)| !committed.has(*key)) {
                    let owner = owners.of_line(key);
                    owners.lines.insert(key, owner);
                    carried.extend((owner.0 != change.author).then_some((key, owner)));
                }
            }
            staged.push((change, owners, is_plain));
        }
        for (change, mut owners, is_plain) in staged {
            self.in_time()?;
            if change.after.content().is_some() && (!is_plain || !carried.is_empty()) {
                self.claim_lines(change, &mut owners, &carried)?;
            }
            self.put_owners(&change.path, &owners)?;
        }
        // They may have been copied there by an earlier call.
        let Some(Author::Run(run)) = changes()
            .map(|it| it.author)
            .max_by_key(|it| i64::from(*it))
            .filter(|_| !carried.is_empty())
        else {
            return Ok(());
        };
        for (path, lines) in self.destinations(run)?.files() {
            let mut owners = self.owners(path)?;
            let moved =
                Vec::from_iter(lines.all.keys().filter_map(|key| Some((*key, *carried.get(key)?))));
            if !moved.is_empty() {
                owners.lines.extend(moved);
                self.put_owners(path, &owners)?;
            }
        }
        Ok(())
    }

    /// Whether an agent's own file has only been laid out anew, as by a host's hook that formats each edit.
    fn only_formats(&self, change: &Change, owners: &Owners) -> Result<bool> {
        let is_agents = matches!(owners.rest, Author::Run(_)) && owners.are_only(owners.rest);
        if !is_agents || change.was_clean || change.author != Author::Person {
            return Ok(false);
        }
        let path = change.path.as_bstr();
        let solid = |bytes: Vec<u8>| {
            bytes.into_iter().filter(|it| !it.is_ascii_whitespace() && !b"'\",;()".contains(it))
        };
        let sides = self.bytes(path, change.before)?.zip(self.bytes(path, change.after)?);
        Ok(sides.is_some_and(|(before, after)| solid(before).eq(solid(after))))
    }

    fn claim_lines(
        &self,
        change: &Change,
        owners: &mut Owners,
        carried: &HashMap<Key, Owner>,
    ) -> Result<()> {
        let path = change.path.as_bstr();
        let (before, after) = (self.lines(path, change.before)?, self.lines(path, change.after)?);
        let committed = self.lines_in_git(path, change.committed);
        for (key, _) in after.beyond(&before).filter(|(key, _)| !committed.has(*key)) {
            let owner = match change.author {
                Author::Run(_) => owners
                    .lines
                    .get(&key)
                    .or(carried.get(&key))
                    .copied()
                    .unwrap_or((change.author, 0)),
                author => (author, (change.position >> 20) as u32),
            };
            if owner != (owners.rest, 0) {
                owners.lines.insert(key, owner);
            }
        }
        Ok(())
    }
}
