//! Gzip, told by its first two bytes.

use std::cell::OnceCell;
use std::io::{self, Cursor, ErrorKind, Read};
use std::rc::Rc;

use flate2::read::MultiGzDecoder;

use crate::meter::{Count, Meter};

pub(crate) const MAGIC: [u8; 2] = [0x1f, 0x8b];
const FREE_BYTES: u64 = 64 << 20;
const MOST_GROWTH: u64 = 200;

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
pub(crate) type Fault = Rc<OnceCell<String>>;

/// The bytes of `source`, unpacked if they are gzip. Damage, or growth past its [`room`], reads as
/// the end, so that what came before is kept as of any cut file. The cause is left in `fault`.
pub(crate) fn unpacked(
    mut source: impl Read + 'static,
    fault: &Fault,
) -> io::Result<Box<dyn Read>> {
    let mut start = Vec::new();
    source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
    let is_gzip = start == MAGIC;
    let whole = Cursor::new(start).chain(source);
    Ok(if is_gzip {
        let packed = Count::default();
        let source = MultiGzDecoder::new(Meter::new(whole, &packed));
        Box::new(UpToDamage { source, packed, given: 0, fault: Rc::clone(fault) })
    } else {
        Box::new(whole)
    })
}

struct UpToDamage<R> {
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
                ErrorKind::UnexpectedEof => "the gzip data is cut short".to_owned(),
                ErrorKind::InvalidInput | ErrorKind::InvalidData => {
                    format!("the gzip data is damaged: {error}")
                }
                _ => return Err(error),
            };
            self.fault.get_or_init(|| cause);
            Ok(0)
        })
    }
}
