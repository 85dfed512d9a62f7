//! What snapshots cost: a hook beside `git add -A && git write-tree` on a second index, as whole
//! processes in turns, a stop after a large diff, and the disk after days of work. It needs `git`.
//!
//! `SAKSHI_TREES` may name real repositories, separated as in `PATH`. A file in each is changed and
//! put back. `SAKSHI_BEFORE` may name an earlier build, whose hook for a read is then timed too.

mod disk;
mod repository;
mod stop;
mod timing;

use anyhow::ensure;

use repository::Repository;

/// The files of a repository, and how many times as fast as Git a hook must be in it.
const GATES: [(usize, f64); 3] = [(2_000, 1.0), (20_000, 2.0), (100_000, 2.0)];

fn main() -> anyhow::Result<()> {
    let scratch = tempfile::tempdir()?;
    // Installing copies a program, and a copy starts faster than the file that the linker left.
    std::fs::copy(env!("CARGO_BIN_EXE_sakshi"), scratch.path().join("sakshi"))?;
    timing::print_heading();
    let mut missed = Vec::new();
    for (files, least) in GATES {
        let repository = Repository::generate(scratch.path(), files)?;
        missed.extend((timing::compare(&repository)? < least).then_some(files));
    }
    for root in std::env::split_paths(&std::env::var_os("SAKSHI_TREES").unwrap_or_default()) {
        if root.is_dir() {
            timing::compare(&Repository::existing(scratch.path(), &root)?)?;
        }
    }
    let is_stop_cheap = stop::compare(&Repository::generate(scratch.path(), 20)?)?;
    disk::measure(&Repository::generate(scratch.path(), 20_001)?)?;
    ensure!(missed.is_empty(), "too slow beside Git at {missed:?} files");
    ensure!(is_stop_cheap, "a stop costs too much with a diff");
    Ok(())
}
