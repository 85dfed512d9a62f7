//! The content of files: kept here, compressed against the version before, or found in Git.

use std::cell::OnceCell;
use std::io::Write;

use bstr::BStr;
use gix_hash::ObjectId;
use zstd::zstd_safe::{DCtx, get_frame_content_size};

use crate::entry::{Content, Entry};
use crate::{Error, Result, Worktree};

/// Reading a blob unpacks all its bases, so their number and their bytes are limited.
const DEEPEST: u32 = 30;
const MOST_UNPACKED: u32 = 8 << 20;
const LEVEL: i32 = 3;

impl Worktree {
    fn blob_row(&self, id: ObjectId) -> Result<Option<(i64, u32)>> {
        self.first("SELECT number, depth FROM blobs WHERE id = ?", [id.as_bytes()])
    }

    pub(crate) fn has_copy(&self, content: Content) -> Result<bool> {
        Ok(self.blob_row(content.id)?.is_some())
    }

    /// Keeps bytes, and returns how much room that took.
    pub(crate) fn keep(
        &self,
        content: Content,
        bytes: &[u8],
        earlier: Option<Content>,
    ) -> Result<usize> {
        if self.has_copy(content)? {
            return Ok(0);
        }
        let deepest = DEEPEST.min(MOST_UNPACKED / content.size.max(1));
        let base = earlier.map(|it| self.blob_row(it.id)).transpose()?.flatten();
        let base = base.filter(|(_, depth)| *depth < deepest);
        let prefix = base.map(|(number, _)| self.unpack(number)).transpose()?.unwrap_or_default();
        let data = pack(bytes, &prefix)?;
        let row =
            (content.id.as_bytes(), base.map(|it| it.0), base.map_or(0, |it| it.1 + 1), &data);
        self.run("INSERT INTO blobs (id, base, depth, data) VALUES (?, ?, ?, ?)", row)?;
        Ok(data.len())
    }

    /// Packs a blob again, without its base.
    pub(crate) fn detach(&self, number: i64) -> Result<()> {
        let data = pack(&self.unpack(number)?, &[])?;
        self.run("UPDATE blobs SET base = NULL, data = ? WHERE number = ?", (data, number))
    }

    fn unpack(&self, number: i64) -> Result<Vec<u8>> {
        let (mut chain, mut next) = (Vec::new(), Some(number));
        while let Some(number) = next {
            let row = self.first("SELECT base, data FROM blobs WHERE number = ?", [number])?;
            let (base, data): (_, Vec<u8>) =
                row.filter(|_| chain.len() <= DEEPEST as usize).ok_or(Error::Damaged)?;
            chain.push(data);
            next = base;
        }
        unpack_chain(&chain).ok_or(Error::Damaged)
    }

    pub(crate) fn alias(&self, content: Content) -> Result<Option<ObjectId>> {
        let row: Option<(Vec<u8>,)> =
            self.first("SELECT git FROM aliases WHERE id = ?", [content.id.as_bytes()])?;
        Ok(row.and_then(|(id,)| ObjectId::try_from(&id[..]).ok()))
    }

    pub(crate) fn put_alias(&self, content: Content, blob: ObjectId) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO aliases VALUES (?, ?)",
            [content.id.as_bytes(), blob.as_bytes()],
        )
    }

    /// What an entry holds. `None` if it holds nothing, was too large, or Git has dropped it.
    pub(crate) fn bytes(&self, path: &BStr, entry: Entry) -> Result<Option<Vec<u8>>> {
        let Some(content) = entry.content().filter(|_| !entry.is_large()) else { return Ok(None) };
        if let Some((number, _)) = self.blob_row(content.id)? {
            return self.unpack(number).map(Some);
        }
        let blobs = [Some(content.id), self.alias(content)?];
        let from_git = |blob| self.repository_of(path)?.checked_out(blob, content);
        Ok(blobs.into_iter().flatten().find_map(from_git))
    }

    /// Whether an entry is this blob, as Git checks it out.
    pub(crate) fn is_blob(
        &self,
        path: &BStr,
        entry: Entry,
        blob: Option<ObjectId>,
    ) -> Result<bool> {
        let Some((content, blob)) = entry.content().zip(blob) else {
            return Ok(entry.content().is_none() && blob.is_none());
        };
        let converts =
            || self.repository_of(path).and_then(|it| it.checked_out(blob, content)).is_some();
        Ok(content.id == blob
            || self.alias(content)? == Some(blob)
            || (!entry.is_large() && converts()))
    }
}

/// Each is packed against the next. They share one context, which takes longer to make than a file to unpack.
fn unpack_chain(chain: &[Vec<u8>]) -> Option<Vec<u8>> {
    let mut versions = vec![OnceCell::new(); chain.len()];
    let (mut context, mut prefix) = (DCtx::try_create()?, &[][..]);
    for (data, version) in chain.iter().zip(&versions).rev() {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(get_frame_content_size(data).ok()??.try_into().ok()?).ok()?;
        context.ref_prefix(prefix).ok()?;
        context.decompress(&mut bytes, data).ok()?;
        prefix = version.get_or_init(|| bytes);
    }
    drop(context);
    versions.first_mut()?.take()
}

fn pack(bytes: &[u8], prefix: &[u8]) -> std::io::Result<Vec<u8>> {
    let mut packer = zstd::Encoder::with_ref_prefix(Vec::new(), LEVEL, prefix)?;
    packer.set_pledged_src_size(Some(bytes.len() as u64))?;
    packer.write_all(bytes)?;
    packer.finish()
}
