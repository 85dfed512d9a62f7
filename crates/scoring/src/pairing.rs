//! Finding the run that each label names, and accounting for whatever is left over.

mod index;

use serde::Serialize;

use crate::labels::{Label, Labels};
use crate::{listed, quoted};
use index::Index;

/// What a run can be called by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RunName<'a> {
    pub file: &'a str,
    /// The run's id in that file.
    pub run: Option<&'a str>,
    /// A subagent's run shares its parent's id and folder, so only its file names it.
    pub is_subagent: bool,
    /// If this is a second record of a run, the place of the first. A label on either is the run's.
    pub duplicate_of: Option<usize>,
}

/// Why a label or a run is not scored.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    Unreadable,
    /// The label fits several runs.
    Ambiguous,
    /// Labels disagree about one run.
    Contradicted,
    /// An earlier label says the same of the same run, which is scored once.
    Repeated,
    NoRun,
    NoLabel,
}

/// A label or a run that is not scored.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Omission {
    pub cause: Cause,
    /// A sentence that starts with the file and line.
    pub detail: String,
}

/// Runs with their labels. All others are omissions, duplicates, or of a skipped source.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Pairing {
    /// Each scored run's place among those given, in order, with its label.
    pub pairs: Vec<(usize, Label)>,
    /// Sorted by cause.
    pub omissions: Vec<Omission>,
    /// What was assumed.
    pub notes: Vec<String>,
}

impl Labels {
    /// Matches each label to the one run that it names: by the end of its path, or else by its id,
    /// a part of its file's name, or a folder.
    pub fn pair(&self, runs: &[RunName<'_>]) -> Pairing {
        let (omissions, notes) = (self.unreadable.clone(), self.notes.clone());
        let mut pairing = Pairing { pairs: Vec::new(), omissions, notes };
        let index = Index::new(runs, &self.labels);
        let (mut claims, mut in_doubt) = (vec![Vec::new(); runs.len()], vec![false; runs.len()]);
        let original =
            |at: usize| runs[at].duplicate_of.filter(|it| *it < runs.len()).unwrap_or(at);
        for label in &self.labels {
            let mut named: Vec<_> = index.candidates(label).into_iter().map(original).collect();
            named.sort_unstable();
            named.dedup();
            match named[..] {
                [run] => claims[run].push(label),
                [] => pairing.omit(label, Cause::NoRun, "fits no run"),
                ref several => {
                    several.iter().for_each(|run| in_doubt[*run] = true);
                    pairing.omit(label, Cause::Ambiguous, &ambiguity(several, runs));
                }
            }
        }
        let (mut presumed, mut duplicates) = (0, 0);
        for (at, (run, claims)) in runs.iter().zip(claims).enumerate() {
            if let Some((first, others)) = claims.split_first() {
                pairing.settle(at, first, others);
            } else if original(at) != at {
                duplicates += 1;
            } else if self.rest_failed && !run.is_subagent && !in_doubt[at] {
                presumed += 1;
                pairing.pairs.push((at, Label::default()));
            } else {
                let id = run.run.map(|id| format!("the run {}", quoted(id)));
                let what = if run.is_subagent { Some("this subagent".to_owned()) } else { id };
                let detail =
                    format!("{}: {} has no label", run.file, what.as_deref().unwrap_or("it"));
                pairing.omissions.push(Omission { cause: Cause::NoLabel, detail });
            }
        }
        if duplicates > 0 {
            pairing
                .notes
                .push(format!("Second records of a run ({duplicates}) are not scored again."));
        }
        if presumed > 0 {
            pairing.notes.push(format!(
                "{} lists no unresolved runs, so those that it does not name ({presumed}) count as failed.",
                self.file
            ));
        }
        // Names that fit nothing must not make failures of every run.
        if presumed == pairing.pairs.len() && !self.labels.is_empty() {
            pairing.pairs.clear();
        }
        pairing.omissions.sort_by_key(|omission| omission.cause);
        pairing
    }
}

impl Pairing {
    fn omit(&mut self, label: &Label, cause: Cause, why: &str) {
        if !label.is_skipped {
            let run = label.run.as_ref().map(|run| format!(", run {},", quoted(run)));
            let (place, name) = (&label.place, quoted(&label.name));
            let detail = format!("{place}: {name}{} {why}", run.unwrap_or_default());
            self.omissions.push(Omission { cause, detail });
        }
    }

    fn settle(&mut self, run: usize, first: &Label, others: &[&Label]) {
        let agrees = |other: &Label| {
            (other.resolved, &other.source, &other.task, &other.group)
                == (first.resolved, &first.source, &first.task, &first.group)
        };
        for other in others {
            let (cause, why) = match agrees(other) {
                true => (Cause::Repeated, format!("repeats {}", first.place)),
                false => (
                    Cause::Contradicted,
                    format!("disagrees with {}, so neither counts", first.place),
                ),
            };
            let is_skipped = other.is_skipped && first.is_skipped;
            self.omit(&Label { is_skipped, ..(*other).clone() }, cause, &why);
        }
        if !first.is_skipped && others.iter().all(|other| agrees(other)) {
            self.pairs.push((run, first.clone()));
        }
    }
}

fn ambiguity(several: &[usize], runs: &[RunName<'_>]) -> String {
    let (count, named) = (several.len(), several.iter().map(|at| &runs[*at]));
    if several.windows(2).all(|pair| runs[pair[0]].file == runs[pair[1]].file) {
        let ids = listed(named.map(|run| run.run.unwrap_or_default()), 3);
        format!("holds {count} runs ({ids}); name one in a `run` column")
    } else {
        let files = listed(named.map(|run| run.file), 3);
        format!("fits {count} runs ({files}); give more of its path, or review fewer files")
    }
}
