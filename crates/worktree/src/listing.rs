//! One folder as it was last seen.

use bstr::{BStr, BString, ByteSlice};
use rusqlite::OptionalExtension;

use crate::entry::Entry;
use crate::place::{folders_of, join, split};
use crate::stat::Stamp;
use crate::{Error, Result, Worktree};

/// Two listings hold ignored files under their whole paths: those that Git tracks all the same, and
/// those that calls have named. No folder has such a name.
pub(crate) const TRACKED: &[u8] = b"/tracked";
pub(crate) const PINNED: &[u8] = b"/pinned";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Plain,
    /// The top of a repository: the tree's own, a submodule, or a clone.
    Repository,
    /// Another worktree, a cache, or sakshi's own folder. Nothing in it is listed.
    Apart,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Listing {
    pub(crate) stamp: Stamp,
    /// Stands for the rules by which its files were ignored.
    pub(crate) rules: u64,
    pub(crate) role: Role,
    /// Sorted by name.
    pub(crate) items: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Item {
    pub(crate) name: BString,
    pub(crate) stamp: Stamp,
    pub(crate) entry: Entry,
}

/// A listing as it is stored, which can be compared with the disk without being taken apart.
pub(crate) struct Encoded<'a> {
    pub(crate) stamp: Stamp,
    rules: u64,
    role: Role,
    rest: &'a [u8],
}

impl<'a> Encoded<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Option<Self> {
        let (stamp, rest) = bytes.split_first_chunk()?;
        let (rules, rest) = rest.split_first_chunk()?;
        let (role, rest) = rest.split_first()?;
        let role = *[Role::Plain, Role::Repository, Role::Apart].get(usize::from(*role))?;
        let (stamp, rules) = (Stamp(u64::from_le_bytes(*stamp)), u64::from_le_bytes(*rules));
        Some(Self { stamp, rules, role, rest })
    }
}

impl<'a> Iterator for Encoded<'a> {
    /// The name, the stamp and the encoded entry.
    type Item = (&'a [u8], Stamp, &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        let (stamp, rest) = self.rest.split_first_chunk()?;
        let ([low, high, entry_length], rest) = rest.split_first_chunk()?;
        let (name, rest) = rest.split_at_checked(u16::from_le_bytes([*low, *high]).into())?;
        let (entry, rest) = rest.split_at_checked((*entry_length).into())?;
        self.rest = rest;
        Some((name, Stamp(u64::from_le_bytes(*stamp)), entry))
    }
}

impl Listing {
    fn decode(bytes: &[u8]) -> Result<Self> {
        let encoded = Encoded::new(bytes).ok_or(Error::Damaged)?;
        let Encoded { stamp, rules, role, .. } = encoded;
        let item = |(name, stamp, entry): (&[u8], _, _)| {
            Some(Item { name: name.into(), stamp, entry: Entry::decode(entry)? })
        };
        let items = encoded.map(item).collect::<Option<_>>().ok_or(Error::Damaged)?;
        Ok(Self { stamp, rules, role, items })
    }

    fn encode(&self) -> Vec<u8> {
        let mut bytes = [self.stamp.0, self.rules].map(u64::to_le_bytes).concat();
        bytes.push(self.role as u8);
        let mut entry = Vec::new();
        for item in &self.items {
            entry.clear();
            item.entry.encode(&mut entry);
            bytes.extend(item.stamp.0.to_le_bytes());
            bytes.extend((item.name.len() as u16).to_le_bytes());
            bytes.push(entry.len() as u8);
            bytes.extend(item.name.as_slice());
            bytes.extend(&entry);
        }
        bytes
    }

    pub(crate) fn get(&self, name: &[u8]) -> Option<&Item> {
        let place = self.items.binary_search_by(|item| item.name.as_slice().cmp(name));
        self.items.get(place.ok()?)
    }
}

/// An entry under its whole path.
#[derive(Debug, Clone)]
pub(crate) struct Located {
    pub(crate) path: BString,
    pub(crate) entry: Entry,
    /// Git neither tracks it nor would offer to.
    pub(crate) is_ignored: bool,
}

impl Worktree {
    pub(crate) fn listing(&self, folder: &[u8]) -> Result<Option<Listing>> {
        let mut select = self.db.prepare_cached("SELECT listing FROM folders WHERE path = ?")?;
        let bytes: Option<Vec<u8>> = select.query_row([folder], |row| row.get(0)).optional()?;
        bytes.as_deref().map(Listing::decode).transpose()
    }

    /// The listings of a folder and of all below it.
    pub(crate) fn listings_from(&self, folder: &[u8]) -> Result<Vec<(BString, Listing)>> {
        let select =
            "SELECT path, listing FROM folders WHERE path = ?1 OR (path >= ?2 AND path < ?3)";
        let (first, last) = match folder {
            [] => (Vec::new(), vec![0xff; 2]),
            _ => ([folder, b"/"].concat(), [folder, b"0"].concat()),
        };
        let rows: Vec<(Vec<u8>, Vec<u8>)> = self.all(select, (folder, first, last))?;
        let real = rows.into_iter().filter(|(path, _)| !path.starts_with(b"/"));
        real.map(|(path, bytes)| Ok((path.into(), Listing::decode(&bytes)?))).collect()
    }

    pub(crate) fn put_listing(&self, folder: &[u8], listing: Option<&Listing>) -> Result<()> {
        let upsert = "INSERT INTO folders VALUES (?1, ?2) ON CONFLICT DO UPDATE SET listing = ?2";
        match listing {
            Some(listing) => self.run(upsert, (folder, listing.encode())),
            None => self.run("DELETE FROM folders WHERE path = ?", [folder]),
        }
    }

    pub(crate) fn entry_at(&self, path: &BStr) -> Result<Located> {
        let located = |entry, is_ignored| Ok(Located { path: path.into(), entry, is_ignored });
        for name in [TRACKED, PINNED] {
            if let Some(item) = self.listing(name)?.as_ref().and_then(|it| it.get(path)) {
                return located(item.entry, name == PINNED);
            }
        }
        let mut inner = path;
        for folder in folders_of(path) {
            if let Some(listing) = self.listing(folder)? {
                return match listing.get(split(inner).1).map(|item| item.entry) {
                    _ if listing.role == Role::Apart => located(Entry::Unseen, true),
                    Some(Entry::Unseen) => located(Entry::Unseen, true),
                    Some(entry) if inner == path => located(entry, false),
                    _ => located(Entry::Absent, false),
                };
            }
            inner = folder;
        }
        located(Entry::Folder(0), false)
    }

    /// All that is at a path or below it, but for folders that are listed themselves.
    pub(crate) fn entries_from(&self, path: &BStr) -> Result<Vec<Located>> {
        let own = self.entry_at(path)?;
        if !own.entry.is_folder() && own.entry != Entry::Unseen {
            return Ok(vec![own]);
        }
        let mut found = std::collections::BTreeMap::new();
        let mut add = |path: BString, entry, is_ignored| {
            found.insert(path.clone(), Located { path, entry, is_ignored });
        };
        if own.entry == Entry::Unseen {
            add(own.path, own.entry, true);
        }
        for (folder, listing) in self.listings_from(path)? {
            for item in listing.items.into_iter().filter(|item| !item.entry.is_folder()) {
                add(join(&folder, &item.name), item.entry, item.entry == Entry::Unseen);
            }
        }
        for name in [TRACKED, PINNED] {
            let items = self.listing(name)?.unwrap_or_default().items.into_iter();
            for item in items.filter(|item| crate::place::below(&item.name, path).is_some()) {
                add(item.name.as_bstr().into(), item.entry, name == PINNED);
            }
        }
        Ok(found.into_values().collect())
    }
}
