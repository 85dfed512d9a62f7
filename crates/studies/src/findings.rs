//! What a study found.

use sakshi_report::{Chart, Figure, Table};

use crate::study::Study;

/// Something that must be so if the mechanism is as declared.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Control {
    /// A short name, such as `sham`.
    pub key: &'static str,
    pub claim: &'static str,
    pub held: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Findings {
    pub study: Study,
    /// The digest of its declaration.
    pub digest: String,
    /// Whether that, or one that it builds on, is not the built-in one.
    pub changed: bool,
    /// The main numbers, in a sentence or two.
    pub summary: String,
    /// Every value with its key. One that is unavailable is left out.
    pub values: Vec<(String, f64)>,
    pub controls: Vec<Control>,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
}

impl Findings {
    pub(crate) fn new(study: Study, digest: String, changed: bool) -> Self {
        let (summary, values, controls, tables, figures) = Default::default();
        Self { study, digest, changed, summary, values, controls, tables, figures }
    }

    pub fn value(&self, key: &str) -> Option<f64> {
        self.values.iter().find(|(known, _)| known == key).map(|(_, value)| *value)
    }

    pub(crate) fn record(&mut self, key: impl Into<String>, value: f64) {
        if value.is_finite() {
            // Adding 0 turns −0 into 0.
            self.values.push((key.into(), value + 0.0));
        }
    }

    pub(crate) fn control(&mut self, key: &'static str, claim: &'static str, held: bool) {
        self.controls.push(Control { key, claim, held });
    }

    pub(crate) fn figure(&mut self, title: &str, caption: impl Into<String>, charts: Vec<Chart>) {
        self.figures.push(Figure::new(title, caption, charts));
    }

    /// A recorded value as a summary shows it.
    pub(crate) fn shown(&self, key: &str) -> String {
        self.value(key).map_or_else(|| "an unavailable amount".to_owned(), sakshi_report::number)
    }
}
