//! Replays one session through the loop.

use std::collections::HashMap;
use std::path::Path;

use jiff::Timestamp;
use sakshi_engine::Supervisor;
use sakshi_git::Project;
use sakshi_hosts::{EVENT_LINES, Item, Session};
use sakshi_model::NewLesson;
use sakshi_model::event::{Event, EventKind};

use crate::ReviewOptions;
use crate::run::RunReview;

/// These bounds keep memory flat however long a transcript is.
const MOST_NOTES: usize = 2_000;
const MOST_WARNINGS: usize = 20;
/// Of a benchmark's run that has ended, only the summary is kept.
const MOST_TRAJECTORIES: usize = 500_000;
/// A replay counts from 1970 where events carry no time.
const FIRST_REAL_SECOND: i64 = 365 * 86_400;

#[derive(Debug)]
pub struct LearnedNote {
    pub project: Option<String>,
    /// The correction or the fix.
    pub note: NewLesson,
}

pub(crate) struct Replay {
    pub(crate) runs: Vec<RunReview>,
    pub(crate) warnings: Vec<String>,
    /// Each with the index of the run that taught it.
    pub(crate) notes: Vec<(usize, LearnedNote)>,
}

impl Replay {
    pub(crate) fn of(mut session: Session, options: ReviewOptions<'_>) -> Self {
        let ReviewOptions { policy, rules, detail, learn, progress } = options;
        let rules = rules.unwrap_or(policy.rules());
        let (files, layout) = (session.files.clone(), session.layout);
        let new_run = |file: usize, event: Option<&Event>| {
            let form = (files[file].format, layout);
            RunReview::new(files[file].path.display().to_string(), form, event, detail)
        };
        let whole_path = files[0].path.canonicalize().unwrap_or_default();
        let name = sakshi_recall::Memory::id_from(whole_path.as_os_str().as_encoded_bytes());
        let mut supervisor = Supervisor::new(policy).named(&name);
        let mut replay = Self { runs: Vec::new(), warnings: Vec::new(), notes: Vec::new() };
        let most_notes = if learn { MOST_NOTES } else { 0 };
        let mut projects = HashMap::new();
        let (mut places, mut roots) = (HashMap::new(), HashMap::new());
        let (mut broken_lines, mut reported) = (0, 0);
        while let Some((file, item)) = session.next() {
            match item {
                Item::Event(mut event) => {
                    let format = files[file].format;
                    // The runs of a benchmark know nothing of each other, even in one file.
                    if format.is_trajectory() && event.kind == EventKind::Start {
                        if let Some(review) = replay.runs.last_mut() {
                            review.set_receipt(supervisor.receipt(review.run.as_deref()));
                            review.close();
                            supervisor = Supervisor::new(policy).named(&name);
                        }
                        places.clear();
                    }
                    // Live, a host's project is the whole working tree around its starting folder.
                    if let Some(start) =
                        event.project.take_if(|_| format != EVENT_LINES && !format.is_trajectory())
                    {
                        let root = |start: &String| Project::named(start).root().map(String::from);
                        event.project.clone_from(roots.entry(start).or_insert_with_key(root));
                    }
                    // A host's file is one run even if a resumed session renames itself.
                    let run = event.run.clone().filter(|_| format == EVENT_LINES);
                    let place = *places.entry((file, run)).or_insert_with(|| {
                        replay.runs.push(new_run(file, Some(&event)));
                        replay.runs.len() - 1
                    });
                    let mut verdict =
                        supervisor.observe_under(&event, rules, &sakshi_rules::NoFiles);
                    if let Some(project) =
                        event.project.as_ref().filter(|_| !projects.contains_key(&event.run))
                    {
                        projects.insert(event.run.clone(), project.clone());
                    }
                    let room = most_notes.saturating_sub(replay.notes.len());
                    for mut note in verdict.learned.drain(..).take(room) {
                        date(&mut note, &files[file].path);
                        let project = projects.get(&event.run).cloned();
                        replay.notes.push((place, LearnedNote { project, note }));
                    }
                    replay.runs[place].record(&event, verdict, detail);
                }
                Item::Warning(warning) => {
                    broken_lines += 1;
                    if broken_lines <= MOST_WARNINGS {
                        let file = files[file].path.display();
                        replay.warnings.push(format!("{file}:{}: {}", warning.line, warning.cause));
                    }
                }
            }
            if supervisor.is_full() || replay.runs.len() > MOST_TRAJECTORIES {
                let most =
                    if supervisor.is_full() { Supervisor::MOST_RUNS } else { MOST_TRAJECTORIES };
                let file = files[file].path.display();
                let warning =
                    format!("{file}: skipped the rest, after more than {most} runs; split it");
                replay.warnings.push(warning);
                break;
            }
            if session.bytes_read() - reported > 1 << 20 {
                progress(session.bytes_read() - reported);
                reported = session.bytes_read();
            }
        }
        progress(session.bytes_read() - reported);
        if broken_lines > MOST_WARNINGS {
            let (file, more) = (files[0].path.display(), broken_lines - MOST_WARNINGS);
            replay.warnings.push(format!("{file}: {more} more lines could not be read"));
        }
        let is_alone = replay.runs.len() == 1;
        let ended =
            if files[0].format.is_trajectory() { replay.runs.len().saturating_sub(1) } else { 0 };
        for review in replay.runs[ended..].iter_mut().filter(|it| it.agent.is_none() || is_alone) {
            review.set_receipt(supervisor.receipt(review.run.as_deref()));
        }
        replay.runs.iter_mut().for_each(RunReview::close);
        if replay.runs.is_empty() {
            replay.runs.push(new_run(0, None));
        }
        replay
    }
}

/// Gives a note from a run without times the time of its file, which a later review finds again.
fn date(note: &mut NewLesson, file: &Path) {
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
