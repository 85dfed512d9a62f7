//! Reading the payload.

use std::io::{self, Read};

use super::LARGEST_PAYLOAD;
use super::watchdog::Watchdog;

/// Reads all of standard input. A payload that is late or large is read under the watchdog.
pub(super) fn read(watchdog: &'static Watchdog) -> io::Result<Vec<u8>> {
    let mut payload = Vec::with_capacity(16 << 10);
    if !read_quickly(&mut payload) {
        watchdog.start();
        io::stdin().take(LARGEST_PAYLOAD + 1).read_to_end(&mut payload)?;
    }
    Ok(payload)
}

/// Reads while that takes little time and room. True if that was the whole payload.
#[cfg(unix)]
fn read_quickly(payload: &mut Vec<u8>) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    const SMALL: usize = 64 << 10;
    const MOST_READS: usize = 10;
    const PATIENCE: Timespec = Timespec { tv_sec: 0, tv_nsec: 20_000_000 };
    let stdin = rustix::stdio::stdin();
    for _ in 0..MOST_READS {
        let is_ready = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&PATIENCE)) == Ok(1);
        if !is_ready || payload.len() > SMALL {
            // A host may leave the pipe open after a whole payload.
            return !is_ready && serde_json::from_slice::<serde::de::IgnoredAny>(payload).is_ok();
        }
        payload.reserve(4 << 10);
        match rustix::io::read(stdin, rustix::buffer::spare_capacity(payload)) {
            Ok(0) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
    false
}

#[cfg(not(unix))]
fn read_quickly(_: &mut Vec<u8>) -> bool {
    false
}
