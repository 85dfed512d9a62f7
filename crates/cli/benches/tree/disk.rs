//! The disk after ten days of 2,000 steps, beside the changes themselves.

use std::fs;
use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use flate2::write::GzEncoder;
use jiff::{SignedDuration, Timestamp};
use rand_pcg::Pcg64;
use rand_pcg::rand_core::{Rng, SeedableRng};
use sakshi_model::event::{Call, Event, EventKind, Report, Tool};
use sakshi_policy::Policy;
use sakshi_worktree::{Conclusion, Moment, Place, Settings, Worktree};

use crate::repository::{Repository, line};

const DAYS: i64 = 10;
const STEPS: i64 = 2_000;
/// A day's work is in this many files.
const FILES: usize = 100;

fn compressed(bytes: &[u8]) -> anyhow::Result<u64> {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes)?;
    Ok(packer.finish()?.len() as u64)
}

/// Every step replaces five lines of a file, and one in ten does so from the shell. The steps go
/// straight to the library, since a hook takes its time from the clock.
pub(crate) fn measure(repository: &Repository) -> anyhow::Result<()> {
    let (policy, mut random) = (Policy::default(), Pcg64::seed_from_u64(7));
    let settings = Settings {
        data_folder: repository.home.join("days"),
        home: None,
        config_home: None,
        rules: policy.snapshots,
    };
    let place = Place::new(&repository.root, settings)?;
    let witness = |kind: EventKind, run: &str, now| {
        let moment =
            Moment::of(&Event::from(kind), run, "", &policy.checks, now).context("no moment")?;
        let mut tree = Worktree::open(place.clone(), Instant::now() + Duration::from_secs(60))?;
        let sight = tree.witness(&moment)?;
        anyhow::Ok(
            tree.conclude(&sight, &Conclusion { is_recorded: true, ..Conclusion::default() })?,
        )
    };
    let start = Timestamp::now();
    witness(EventKind::Start, "first", start)?;
    // The first snapshot is in the log as well, until the next one.
    witness(EventKind::Start, "first", start)?;
    let mut sizes = vec![place.size()];
    println!("\nThe disk in kB, from {} for the first snapshot.", sizes[0] / 1000);
    println!(
        "{:>3} {:>9} {:>6} {:>22} {:>22}",
        "day", "snapshots", "added", "each diff, compressed", "each file, compressed"
    );
    for day in 0..DAYS {
        let (mut diffs, mut versions) = (0, 0);
        for step in 0..STEPS {
            let now = start + SignedDuration::from_secs(86_400 * day + 15 * step);
            let file =
                &repository.files[1 + day as usize * FILES + random.next_u32() as usize % FILES];
            let call = match step % 10 {
                0 => Call::new(Tool::Shell, "./generate"),
                _ => Call::new(Tool::Edit, file.to_string_lossy()),
            };
            witness(EventKind::Call(call.clone()), &format!("day {day}"), now)?;
            let mut lines =
                Vec::from_iter(fs::read_to_string(file)?.split_inclusive('\n').map(String::from));
            let (at, new) = (
                random.next_u32() as usize % (lines.len() - 5),
                Vec::from_iter((0..5).map(|_| line(&mut random))),
            );
            let old = String::from_iter(lines.splice(at..at + 5, new.clone()));
            fs::write(file, lines.concat())?;
            witness(EventKind::Tool(call, Report::new("", Some(0))), &format!("day {day}"), now)?;
            diffs += compressed(
                format!(
                    "{}\n{old}{}",
                    file.strip_prefix(&repository.root)?.display(),
                    new.concat()
                )
                .as_bytes(),
            )?;
            versions += compressed(lines.concat().as_bytes())?;
        }
        let (size, before) = (place.size(), sizes[sizes.len() - 1]);
        sizes.push(size);
        let added = (size.cast_signed() - before.cast_signed()) / 1000;
        println!(
            "{:>3} {:>9} {added:>6} {:>22} {:>22}",
            day + 1,
            size / 1000,
            diffs / 1000,
            versions / 1000
        );
        ensure!(
            size.saturating_sub(before) < versions,
            "a day took more than its changed files, compressed"
        );
    }
    let (first_day, last_days) = (sizes[1] - sizes[0], sizes[10].saturating_sub(sizes[8]));
    ensure!(last_days < first_day, "the disk does not level off");
    Ok(())
}
