//! Replays many sessions, and gathers their runs.

use anyhow::ensure;
use rayon::prelude::*;
use sakshi_policy::{Faculty, Policy};
use sakshi_rules::Rulebook;

use crate::duplicates;
use crate::replay::{LearnedNote, Replay};
use crate::run::{Detail, RunReview};
use crate::sources::{OpenFailure, Source, Sources};

#[derive(Clone, Copy)]
pub struct ReviewOptions<'a> {
    pub policy: &'a Policy,
    /// The rules to hold the runs against, in the place of the policy's.
    pub rules: Option<&'a Rulebook>,
    pub detail: Detail,
    /// Whether to collect what the runs teach.
    pub learn: bool,
    /// Is told how many more bytes have been read.
    pub progress: &'a (dyn Fn(u64) + Sync),
}

#[derive(Default)]
pub struct Review {
    /// In the order of their files.
    pub runs: Vec<RunReview>,
    /// What the runs taught, counting a run that has several records once.
    pub notes: Vec<LearnedNote>,
    /// What could not be read, in the order of the files.
    pub problems: Vec<Problem>,
}

/// Input that was passed over.
#[derive(Debug)]
pub enum Problem {
    /// A part of a transcript, with its file and line.
    BadPart(String),
    /// A file that the user named.
    Unreadable(OpenFailure),
    /// A file in a folder or an archive.
    Skipped(OpenFailure),
    /// A file in a folder or an archive that is no transcript.
    OtherFile(String),
}

impl Review {
    pub fn of(sources: &Sources, options: ReviewOptions<'_>) -> Self {
        let replay = |source: &Source| Ok(Replay::of(source.open()?, options));
        let replays: Vec<Result<_, OpenFailure>> =
            sources.sessions.par_iter().with_max_len(1).map(replay).collect();
        let (mut review, mut notes) = (Self::default(), Vec::new());
        for (source, replay) in sources.sessions.iter().zip(replays) {
            match replay {
                Ok(replay) => {
                    review.problems.extend(replay.warnings.into_iter().map(Problem::BadPart));
                    let before = review.runs.len();
                    notes.extend(replay.notes.into_iter().map(|(at, note)| (before + at, note)));
                    review.runs.extend(replay.runs);
                }
                Err(failure) => review.problems.push(match failure {
                    _ if source.was_named() => Problem::Unreadable(failure),
                    _ if failure.error.is_other_file() => Problem::OtherFile(failure.name),
                    _ => Problem::Skipped(failure),
                }),
            }
        }
        duplicates::mark(&mut review.runs);
        notes.retain(|(at, _)| review.runs[*at].duplicate_of.is_none());
        review.notes = notes.into_iter().map(|(_, note)| note).collect();
        review
    }

    /// Leaves one record of each run, and returns the others.
    pub fn remove_duplicates(&mut self) -> Vec<RunReview> {
        self.runs.extract_if(.., |run| run.duplicate_of.is_some()).collect()
    }

    /// The same sources again with each faculty off in turn, under names such as `no-memory`.
    pub fn ablate(
        &self,
        sources: &Sources,
        options: ReviewOptions<'_>,
    ) -> anyhow::Result<Vec<(String, Self)>> {
        let variant = |faculty| {
            let policy = &options.policy.clone().without(faculty);
            let variant = Self::of(sources, ReviewOptions { policy, ..options });
            let [before, now] = [self, &variant].map(|it| it.runs.iter().map(|run| &run.file));
            ensure!(before.eq(now), "the runs changed while they were being scored");
            Ok((format!("no-{faculty}"), variant))
        };
        Faculty::ALL.into_iter().map(variant).collect()
    }
}
