//! What is at one path of a tree.

use bstr::BStr;
use gix_hash::ObjectId;
use rusqlite::ToSql;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use sakshi_text::Digest;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    Absent,
    /// Something that no snapshot holds: it is ignored, unreadable, or no file.
    Unseen,
    Folder(Mode),
    File(Content, Mode),
    /// A symbolic link. Its content is its target.
    Link(Content),
    /// A file past the limit. Its id is made from its size and its time.
    Large(Content),
}

/// Permission bits.
pub(crate) type Mode = u16;

/// The bytes as they are on disk, under the name that Git would give them unconverted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Content {
    pub(crate) id: ObjectId,
    pub(crate) size: u32,
}

impl Content {
    pub(crate) fn of(bytes: &[u8], hash: gix_hash::Kind) -> Option<Self> {
        let id = gix_object::compute_hash(hash, gix_object::Kind::Blob, bytes).ok()?;
        Some(Self { id, size: bytes.len().try_into().ok()? })
    }
}

impl Entry {
    pub(crate) fn content(self) -> Option<Content> {
        match self {
            Self::File(content, _) | Self::Link(content) | Self::Large(content) => Some(content),
            Self::Absent | Self::Unseen | Self::Folder(_) => None,
        }
    }

    pub(crate) fn id(self) -> Option<ObjectId> {
        self.content().map(|content| content.id)
    }

    pub(crate) fn is_folder(self) -> bool {
        matches!(self, Self::Folder(_))
    }

    pub(crate) fn is_large(self) -> bool {
        matches!(self, Self::Large(_))
    }

    /// Its part in the id of a snapshot. Folders have none, as in Git.
    pub(crate) fn part(self, path: &BStr) -> Digest {
        let mode = if let Self::File(_, mode) = self { mode } else { 0 };
        self.id()
            .map(|id| Digest::of(path).and(id.as_bytes()).and_count(mode.into()))
            .unwrap_or_default()
    }

    /// What a check sees of it. Git does not keep permissions other than the one to execute.
    pub(crate) fn version(self) -> Option<Digest> {
        let executes = matches!(self, Self::File(_, mode) if mode & 0o100 != 0);
        self.id().map(|id| Digest::of(id.as_bytes()).and([executes.into()]))
    }

    pub(crate) fn encode(self, bytes: &mut Vec<u8>) {
        let (tag, mode) = match self {
            Self::Absent => (0, 0),
            Self::Unseen => (1, 0),
            Self::Folder(mode) => (2, mode),
            Self::File(_, mode) => (3, mode),
            Self::Link(_) => (4, 0),
            Self::Large(_) => (5, 0),
        };
        bytes.push(tag);
        bytes.extend(mode.to_le_bytes());
        if let Some(Content { id, size }) = self.content() {
            bytes.extend(size.to_le_bytes());
            bytes.extend(id.as_bytes());
        }
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        let ([tag, low, high], rest) = bytes.split_first_chunk()?;
        let mode = Mode::from_le_bytes([*low, *high]);
        let content = || {
            let (size, id) = rest.split_first_chunk()?;
            Some(Content { id: ObjectId::try_from(id).ok()?, size: u32::from_le_bytes(*size) })
        };
        Some(match tag {
            0 => Self::Absent,
            1 => Self::Unseen,
            2 => Self::Folder(mode),
            3 => Self::File(content()?, mode),
            4 => Self::Link(content()?),
            5 => Self::Large(content()?),
            _ => return None,
        })
    }
}

impl ToSql for Entry {
    fn to_sql(&self, column: Assign<'_>) -> rusqlite::Result<()> {
        let mut bytes = Vec::new();
        self.encode(&mut bytes);
        column.assign_transient_blob(bytes)
    }
}

impl FromSql for Entry {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        Self::decode(value.as_blob()?).ok_or(FromSqlError::InvalidType)
    }
}
