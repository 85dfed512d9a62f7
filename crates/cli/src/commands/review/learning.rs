//! `sakshi review --learn`: keeps what the replayed runs have taught.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;
use sakshi_store::Project;
use sakshi_supervisor::Policy;
use sakshi_supervisor::memory::{Note, NoteKind, Sighting, plain_words};

use crate::terminal::{BOLD, DIM, clean, counted, paint};
use crate::{places, storage};

/// Notes to a transaction, so that hooks get their turn at the store.
const BATCH: usize = 32;
/// A replay counts from 1970 where events carry no time.
const FIRST_REAL_SECOND: i64 = 365 * 86_400;

/// A note, and the project that its run named.
pub(super) type Taught = (Option<String>, Note);

/// Gives a note from a run without times the time of its file, which a later review finds again.
pub(super) fn date(note: &mut Note, file: &Path) {
    if note.at.as_second() < FIRST_REAL_SECOND {
        let written = file.metadata().and_then(|file| file.modified()).ok();
        let written =
            written.and_then(|time| Timestamp::try_from(time).ok()).unwrap_or_else(Timestamp::now);
        // A millisecond for each second keeps the order of one file's notes.
        note.at = written
            .saturating_add(jiff::SignedDuration::from_millis(note.at.as_second()))
            .unwrap_or(written);
    }
}

/// Stores the notes in the order in which they were taught, and says what is new.
pub(super) fn keep(mut taught: Vec<Taught>, policy: &Policy) -> anyhow::Result<Vec<String>> {
    taught.sort_by_key(|(_, note)| note.at);
    let mut store = storage::open()?;
    let mut projects = BTreeMap::new();
    let (mut preferences, mut fixes, mut known) = (Vec::new(), 0, 0);
    let mut new_in = BTreeMap::new();
    for batch in taught.chunks(BATCH) {
        store.write(|writer| {
            for (name, note) in batch {
                let find = |name: &Option<String>| {
                    name.as_deref().map_or_else(places::project, Project::named)
                };
                let project = projects.entry(name.clone()).or_insert_with_key(find);
                let sighting = writer.learn(project, note, policy)?;
                if matches!(sighting, Sighting::First) && !note.is_global {
                    *new_in.entry((project.name().to_owned(), name.is_none())).or_insert(0) += 1;
                }
                match sighting {
                    Sighting::First if note.kind == NoteKind::Preference => {
                        preferences.push((project.clone(), note))
                    }
                    Sighting::First => fixes += 1,
                    Sighting::Again | Sighting::Known => known += 1,
                }
            }
            Ok(())
        })?;
        store.tidy()?;
    }
    let new = format!(
        "Learned {} and the fixes of {}",
        counted(preferences.len() as u64, "preference"),
        counted(fixes, "failure")
    );
    let mut lines = vec![paint(
        BOLD,
        if known == 0 { format!("{new}.") } else { format!("{new}; {known} more were known.") },
    )];
    for (project, note) in &preferences {
        let place = if note.is_global {
            "all projects".to_owned()
        } else {
            places::shorten(project.name().as_ref())
        };
        lines.push(format!(
            "  {}  {}  {}",
            note.id,
            clean(&plain_words(&note.text)),
            paint(DIM, clean(&place))
        ));
    }
    lines.extend(new_in.into_iter().map(|((project, is_assumed), count)| {
        let why = if is_assumed {
            ", this folder's project, since their transcripts name none"
        } else {
            ""
        };
        let place = places::abbreviate(project.as_ref());
        clean(&format!("{} went to {place}{why}.", counted(count, "lesson")))
    }));
    if !preferences.is_empty() {
        lines.push(paint(DIM, "In its project, `sakshi memory forget ID` undoes one, and `sakshi memory confirm ID` makes it a rule."));
    }
    Ok(lines)
}
