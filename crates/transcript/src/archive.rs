//! Tar archives of transcripts.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Component, Path, PathBuf};

use crate::compression::{self, Compression, Fault};
use crate::counting::{Count, CountingReader};

const HEADER_BYTES: u64 = 512;
/// What a member or a folder costs on disk even if it is empty.
const MEMBER_BYTES: u64 = 4 << 10;
/// Long names and extended attributes are held in memory, whatever size they declare.
const LARGEST_HEADERS: u64 = 1 << 20;
const DEEPEST_MEMBER: usize = 64;

pub(crate) fn is_tar(head: &[u8]) -> bool {
    head.get(257..263).is_some_and(|magic| matches!(magic, b"ustar\0" | b"ustar "))
}

/// A tar archive, packed or not.
pub struct Archive {
    tar: tar::Archive<Box<dyn Read>>,
    /// What has been read since the last piece of a member's content.
    in_headers: Count,
    fault: Fault,
    room: u64,
}

impl Archive {
    /// `None` unless `path` is a regular file that can be read and holds an archive.
    pub fn open(path: &Path) -> Option<Self> {
        let size = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let fault = Fault::default();
        let mut rest = compression::unpacked(File::open(path).ok()?, &fault).ok()?;
        let mut head = Vec::new();
        rest.by_ref().take(HEADER_BYTES).read_to_end(&mut head).ok()?;
        let in_headers = Count::default();
        let rest = CountingReader::new(rest, &in_headers).up_to(LARGEST_HEADERS, || {
            let most = LARGEST_HEADERS >> 20;
            io::Error::other(format!("a member's headers are larger than {most} MiB"))
        });
        is_tar(&head).then(|| Self {
            tar: tar::Archive::new(Box::new(Cursor::new(head).chain(rest))),
            in_headers,
            fault,
            room: compression::room(size),
        })
    }

    /// Writes the regular files, and nothing else, below an empty `folder`. After an error, what
    /// came before it is there.
    pub fn unpack(mut self, folder: &Path) -> io::Result<()> {
        let outcome = self.write_members(folder);
        self.fault.get().map_or(outcome, |fault| Err(io::Error::other(fault.clone())))
    }

    fn write_members(&mut self, folder: &Path) -> io::Result<()> {
        let mut charge = |bytes: u64| {
            let left = self.room.checked_sub(bytes);
            self.room = left.ok_or_else(|| io::Error::other(compression::overgrown()))?;
            io::Result::Ok(self.room)
        };
        for member in self.tar.entries()? {
            let mut member = member?;
            let size = member.size();
            charge(size.saturating_add(MEMBER_BYTES))?;
            let is_name = |part: &Component| matches!(part, Component::Normal(_));
            let name: PathBuf = member.path()?.components().filter(is_name).collect();
            let (true, Some(parent)) = (member.header().entry_type().is_file(), name.parent())
            else {
                copy(&mut member, &mut io::sink(), &self.in_headers)?;
                continue;
            };
            if parent.components().count() > DEEPEST_MEMBER {
                let cause = format!("a member lies more than {DEEPEST_MEMBER} folders deep");
                return Err(io::Error::other(cause));
            }
            let (path, parent) = (folder.join(&name), folder.join(parent));
            let missing = parent.ancestors().take_while(|it| !it.exists()).count();
            let left = charge(missing as u64 * MEMBER_BYTES)?;
            fs::create_dir_all(parent)?;
            if copy(&mut member, &mut File::create(&path)?, &self.in_headers)? < size {
                return Err(io::Error::other(format!("it ends within {}", name.display())));
            }
            // Otherwise each packed member would have room of its own.
            if let Err(error) = charge(unpacked_size(&path, left)?) {
                return fs::remove_file(path).and(Err(error));
            }
        }
        Ok(())
    }
}

/// Copies a member's content, which does not count as headers.
fn copy(member: &mut impl Read, to: &mut impl io::Write, in_headers: &Count) -> io::Result<u64> {
    let mut copied = 0;
    loop {
        in_headers.set(0);
        match io::copy(&mut member.take(LARGEST_HEADERS / 2), to)? {
            0 => return Ok(copied),
            length => copied += length,
        }
    }
}

/// What a packed file unpacks to, counted until it passes `most`. Any other counts as nothing.
fn unpacked_size(path: &Path, most: u64) -> io::Result<u64> {
    let mut start = [0; compression::MAGIC_BYTES];
    if File::open(path)?.read_exact(&mut start).is_err() || Compression::of(&start).is_none() {
        return Ok(0);
    }
    let bytes = compression::unpacked(File::open(path)?, &Fault::default())?;
    io::copy(&mut bytes.take(most.saturating_add(1)), &mut io::sink())
}
