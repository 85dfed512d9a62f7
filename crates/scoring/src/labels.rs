//! Which runs were resolved: a table, or a benchmark's results.

mod results;
mod table;

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use crate::pairing::Omission;
use crate::{listed, quoted};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Label {
    pub resolved: bool,
    /// The task, if the file says.
    pub task: Option<String>,
    /// Where the run comes from; empty if the file does not say.
    pub source: String,
    /// Its value in the column that the scores are broken down by.
    pub group: Option<String>,
    /// A path, a file's or folder's name, or an id.
    pub(crate) name: String,
    /// Which of a file's runs is meant.
    pub(crate) run: Option<String>,
    /// Its file, and its line or list.
    pub(crate) place: String,
    /// Its source is not to be scored. It still claims its run.
    pub(crate) is_skipped: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Labels {
    pub(crate) file: String,
    pub(crate) labels: Vec<Label>,
    pub(crate) unreadable: Vec<Omission>,
    /// The file lists successes alone, so a run that it does not name has failed.
    pub(crate) rest_failed: bool,
    pub(crate) notes: Vec<String>,
    /// The column that the runs are grouped by.
    pub by: Option<String>,
}

impl Labels {
    /// Reads CSV or JSON lines with a row for each run, or the JSON that SWE-bench's harness
    /// writes. `file` is what messages call it. `by` is the column to group by; without it, that
    /// is `source` if there are several.
    pub fn read(file: &str, text: &str, by: Option<&str>) -> Result<Self> {
        results::check_size(file, text)?;
        match (results::read(file, text), by) {
            (Some(_), Some(by)) => {
                bail!("{file} is a list of results, and has no column {}", quoted(by))
            }
            (Some(labels), None) => Ok(labels),
            (None, _) => table::read(file, text, by),
        }
    }

    /// Scores only the sources in `kept`, or all if it is empty, and none of those in `skipped`.
    pub fn choose_sources(&mut self, kept: &[String], skipped: &[String]) -> Result<()> {
        let mut known: BTreeSet<&str> = self.labels.iter().map(|label| &*label.source).collect();
        known.remove("");
        if let Some(name) = kept.iter().chain(skipped).find(|name| !known.contains(name.as_str())) {
            let there = match known.is_empty() {
                true => "it has no `source` column".to_owned(),
                false => format!("it has {}", listed(known, 12)),
            };
            bail!("{} has no source {}; {there}", self.file, quoted(name));
        }
        for label in &mut self.labels {
            label.is_skipped = skipped.contains(&label.source)
                || !(kept.is_empty() || kept.contains(&label.source));
        }
        if !self.labels.is_empty() && self.labels.iter().all(|label| label.is_skipped) {
            bail!("every source of {} is left out", self.file);
        }
        Ok(())
    }
}
