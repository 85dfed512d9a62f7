//! What Git makes of a blob when it checks it out, as far as that can be done without running anything.

use bstr::ByteSlice;
use gix_hash::ObjectId;

use super::Repository;
use crate::entry::Content;
use crate::stat::{self, Kind};

const LFS_POINTER: &[u8] = b"version https://git-lfs";

impl Repository {
    /// The bytes of `wanted`, if they can be had from this blob: as it is, with Windows' line ends, or
    /// from the folder of LFS. They are checked against the id, so a wrong guess gives nothing.
    pub(crate) fn checked_out(&self, blob: ObjectId, wanted: Content) -> Option<Vec<u8>> {
        let bytes = self.blob(blob)?;
        if blob == wanted.id {
            return Some(bytes);
        }
        let converted = match bytes.starts_with(LFS_POINTER) {
            true => self.in_lfs(&bytes, wanted)?,
            false => bytes.replace("\n", "\r\n"),
        };
        let is_it = converted.len() == wanted.size as usize
            && Content::of(&converted, self.folder.hash) == Some(wanted);
        is_it.then_some(converted)
    }

    fn in_lfs(&self, pointer: &[u8], wanted: Content) -> Option<Vec<u8>> {
        let id = pointer.lines().find_map(|line| line.strip_prefix(b"oid sha256:"))?;
        let id = id
            .to_str()
            .ok()
            .filter(|it| it.len() == 64 && it.bytes().all(|it| it.is_ascii_hexdigit()))?;
        let file = self.folder.common.join(format!("lfs/objects/{}/{}/{id}", &id[..2], &id[2..4]));
        stat::read(&file, Kind::File, wanted.size.into()).ok()
    }
}
