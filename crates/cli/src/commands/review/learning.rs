//! What `sakshi review --learn` has kept.

use sakshi_app::memory::Learned;
use sakshi_memory::plain_words;

use crate::places;
use crate::terminal::{BOLD, DIM, clean, counted, paint};

pub(super) fn describe(Learned { preferences, fixes, known, by_project }: Learned) -> Vec<String> {
    let new = format!(
        "Learned {} and the fixes of {}",
        counted(preferences.len() as u64, "preference"),
        counted(fixes, "failure")
    );
    let known = if known == 0 { String::new() } else { format!("; {known} more were known") };
    let mut lines = vec![paint(BOLD, format!("{new}{known}."))];
    for (project, note) in &preferences {
        let place = if note.is_global {
            "all projects".to_owned()
        } else {
            places::shorten(project.name().as_ref())
        };
        let (text, place) = (clean(&plain_words(&note.text)), paint(DIM, clean(&place)));
        lines.push(format!("  {}  {text}  {place}", note.id));
    }
    lines.extend(by_project.into_iter().map(|((project, is_assumed), count)| {
        let why = if is_assumed {
            ", this folder's project, since their transcripts name none"
        } else {
            ""
        };
        let place = places::abbreviate(project.as_ref());
        clean(&format!("{} went to {place}{why}.", counted(count, "lesson")))
    }));
    if !preferences.is_empty() {
        lines.push(paint(DIM, "In its project, `sakshi memory forget ID` undoes one, and `sakshi memory confirm ID` enforces what can be checked of it."));
    }
    lines
}
