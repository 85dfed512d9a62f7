//! Gzip and Zstandard, told by their first bytes.

use std::io::{self, Cursor, ErrorKind, Read};
use std::sync::{Arc, OnceLock};

use flate2::read::MultiGzDecoder;

use crate::counting::{Count, CountingReader};

/// How many bytes at the start of a file show its compression.
pub(crate) const MAGIC_BYTES: usize = 4;
const FREE_BYTES: u64 = 64 << 20;
const MOST_GROWTH: u64 = 200;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Zstandard,
}

impl Compression {
    pub(crate) fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // A frame of data, or one that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
                Some(Self::Zstandard)
            }
            _ => None,
        }
    }
}

/// How much a file of this size may unpack to.
pub(crate) fn room(packed: u64) -> u64 {
    packed.saturating_mul(MOST_GROWTH).saturating_add(FREE_BYTES)
}

pub(crate) fn overgrown() -> String {
    let free = FREE_BYTES >> 20;
    format!(
        "it unpacks to more than {MOST_GROWTH} times its size plus {free} MiB; unpack it yourself"
    )
}

/// Why a compressed stream ended early, once it has.
pub(crate) type Fault = Arc<OnceLock<String>>;

/// The bytes of `source`, unpacked if they are packed. Damage, or growth past its [`room`], reads as
/// the end, so that what came before is kept as of any cut file. The cause is left in `fault`.
pub(crate) fn unpacked(
    mut source: impl Read + Send + 'static,
    fault: &Fault,
) -> io::Result<Box<dyn Read + Send>> {
    let mut start = Vec::new();
    source.by_ref().take(MAGIC_BYTES as u64).read_to_end(&mut start)?;
    let compression = Compression::of(&start);
    let whole = Cursor::new(start).chain(source);
    let packed = Count::default();
    let (name, source): (_, Box<dyn Read + Send>) = match compression {
        None => return Ok(Box::new(whole)),
        Some(Compression::Gzip) => {
            ("gzip", Box::new(MultiGzDecoder::new(CountingReader::new(whole, &packed))))
        }
        Some(Compression::Zstandard) => {
            ("Zstandard", Box::new(zstd::Decoder::new(CountingReader::new(whole, &packed))?))
        }
    };
    Ok(Box::new(UpToDamage { name, source, packed, given: 0, fault: Arc::clone(fault) }))
}

struct UpToDamage<R> {
    name: &'static str,
    source: R,
    packed: Count,
    given: u64,
    fault: Fault,
}

impl<R: Read> Read for UpToDamage<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.given > room(self.packed.get()) {
            self.fault.get_or_init(overgrown);
        }
        if self.fault.get().is_some() {
            return Ok(0);
        }
        // The decoder loses what it has unpacked in the call that meets the damage.
        let length = buffer.len().min(4 << 10);
        let read = self.source.read(&mut buffer[..length]);
        read.inspect(|length| self.given += *length as u64).or_else(|error| {
            let cause = match error.kind() {
                ErrorKind::UnexpectedEof => format!("the {} data is cut short", self.name),
                ErrorKind::InvalidInput | ErrorKind::InvalidData | ErrorKind::Other => {
                    format!("the {} data is damaged: {error}", self.name)
                }
                _ => return Err(error),
            };
            self.fault.get_or_init(|| cause);
            Ok(0)
        })
    }
}
