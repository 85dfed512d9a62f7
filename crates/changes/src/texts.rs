//! Both versions of a file, as text.

use std::io::Read;
use std::path::Path;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::objs::{Find, FindExt, FindHeader};

use crate::differences::{Sides, Source};
use crate::{Error, Result};

const MOST_MEGABYTES: u64 = 8;
const LARGEST: u64 = MOST_MEGABYTES << 20;

/// Lines end with `\n`. A version is `None` where there is no such file.
#[derive(Debug, Clone, Copy)]
pub struct ChangedFile<'a> {
    /// From the top of the repository.
    pub path: &'a str,
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
}

/// A file that may have changed, and could not be compared.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Unread {
    pub path: String,
    pub cause: String,
}

pub(crate) enum Content {
    Absent,
    Text(String),
    Binary,
    Unreadable(String),
}

impl Content {
    fn of(bytes: &[u8]) -> Self {
        let decoded = sakshi_text::decode(bytes);
        // Source code may hold a NUL, or a letter of another encoding, but hardly both.
        if decoded.is_lossy && decoded.text.contains('\0') {
            return Self::Binary;
        }
        // Git may convert line ends on the way to the disk, which changes no line.
        Self::Text(match decoded.text.contains('\r') {
            true => decoded.text.replace("\r\n", "\n"),
            false => decoded.text.into_owned(),
        })
    }

    fn too_large() -> Self {
        Self::Unreadable(format!("it is larger than {MOST_MEGABYTES} MB"))
    }

    pub(crate) fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }
}

/// Reads content, on one thread.
pub(crate) struct Reader<'a, O> {
    objects: &'a O,
    top: &'a Path,
    buffer: Vec<u8>,
}

impl<'a, O: Find + FindHeader> Reader<'a, O> {
    pub(crate) fn new(objects: &'a O, top: &'a Path) -> Self {
        Self { objects, top, buffer: Vec::new() }
    }

    pub(crate) fn compare_all<T>(
        mut self,
        files: &[(&BString, &Sides)],
        inspect: impl Fn(ChangedFile<'_>) -> T,
    ) -> Result<Vec<Result<T, Unread>>> {
        let each =
            files.iter().map(|(path, sides)| self.compare(path.as_bstr(), **sides, &inspect));
        each.filter_map(Result::transpose).collect()
    }

    /// What `inspect` makes of a file, or `None` if no text has changed in it.
    fn compare<T>(
        &mut self,
        path: &BStr,
        sides: Sides,
        inspect: impl Fn(ChangedFile<'_>) -> T,
    ) -> Result<Option<Result<T, Unread>>> {
        let (old, new) =
            (self.read(path, sides.old.map(Source::Blob))?, self.read(path, sides.new)?);
        let path = path.to_str_lossy();
        let unread = |cause: &str| Err(Unread { path: path.to_string(), cause: cause.into() });
        Ok(match (&old, &new) {
            (Content::Unreadable(cause), _) | (_, Content::Unreadable(cause)) => {
                Some(unread(cause))
            }
            _ if old.text() == new.text() => None,
            (Content::Binary, _) | (_, Content::Binary) => Some(unread("one version is not text")),
            _ => Some(Ok(inspect(ChangedFile { path: &path, old: old.text(), new: new.text() }))),
        })
    }

    pub(crate) fn read(&mut self, path: &BStr, source: Option<Source>) -> Result<Content> {
        match source {
            None => Ok(Content::Absent),
            Some(Source::Disk) => Ok(self
                .on_disk(path)
                .unwrap_or_else(|error| Content::Unreadable(error.to_string()))),
            Some(Source::Blob(id)) => match self.objects.try_header(&id)? {
                None => Err(Error::MissingContent(path.to_string())),
                Some(header) if header.size > LARGEST => Ok(Content::too_large()),
                Some(_) => Ok(Content::of(self.objects.find_blob(&id, &mut self.buffer)?.data)),
            },
        }
    }

    fn on_disk(&mut self, path: &BStr) -> std::io::Result<Content> {
        let file = std::fs::File::open(self.top.join(path.to_path_lossy()))?;
        self.buffer.clear();
        let size = file.take(LARGEST + 1).read_to_end(&mut self.buffer)? as u64;
        Ok(if size > LARGEST { Content::too_large() } else { Content::of(&self.buffer) })
    }
}
