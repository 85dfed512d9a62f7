//! The paper's printed values, to set beside computed ones.

use sakshi_report::{Cell, Table, number};
use serde::Deserialize;

use crate::findings::Findings;
use crate::study::Study;

/// One value as the paper prints it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Published {
    study: String,
    /// Its key among a study's [values](Findings::values).
    pub key: String,
    /// The value, in natural units.
    pub value: f64,
    /// How far another random stream may put it.
    pub tolerance: f64,
    /// Half its last printed digit.
    pub rounding: f64,
    /// Where the paper prints it.
    #[serde(rename = "where")]
    pub source: String,
}

/// How a computed value stands to a published one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Agreement {
    /// It has every printed digit.
    Digits,
    /// It is as near as another random stream would be.
    Tolerance,
    /// It is further off, or was not computed.
    Differs,
}

impl Published {
    /// Those of one study, in the paper's order.
    pub fn of(study: Study) -> Vec<Self> {
        // A test counts them, so the built-in text cannot fail to parse unnoticed.
        let all: Vec<Self> =
            serde_json::from_str(include_str!("../published.json")).unwrap_or_default();
        all.into_iter().filter(|published| published.study == study.name()).collect()
    }

    /// How the value that `findings` has under the same key stands to this one.
    pub fn agreement(&self, findings: &Findings) -> Agreement {
        match findings.value(&self.key).map(|computed| (computed - self.value).abs()) {
            Some(gap) if gap <= self.rounding => Agreement::Digits,
            Some(gap) if gap <= self.tolerance => Agreement::Tolerance,
            _ => Agreement::Differs,
        }
    }

    /// To the digits that the paper prints.
    fn cell(&self, value: f64) -> Cell {
        let shown = match (-(2.0 * self.rounding).log10()).round() {
            decimals @ 0.0..=8.0 => format!("{value:.*}", decimals as usize),
            9.0 if value.abs() > 1e-3 => format!("{value:.9}"),
            _ if self.rounding < 1e-15 && value.fract() != 0.0 => format!("{value:.8e}"),
            _ => number(value),
        };
        Cell::shown_as(value, shown)
    }
}

impl Findings {
    /// Each published value beside the computed one.
    pub fn beside_published(&self) -> Table {
        let columns = ["Value", "Computed", "Published", "Agreement", "In the paper"];
        let mut table = Table::new("Beside the published values", &columns);
        for published in Published::of(self.study) {
            let agreement = match published.agreement(self) {
                Agreement::Digits => "every digit",
                Agreement::Tolerance => "within tolerance",
                Agreement::Differs => "differs",
            };
            table.push([
                published.key.as_str().into(),
                self.value(&published.key).map_or("unavailable".into(), |it| published.cell(it)),
                published.cell(published.value),
                agreement.into(),
                published.source.into(),
            ]);
        }
        table
    }
}

impl Agreement {
    /// One for each published value of the studies that were run.
    pub fn of(findings: &[Findings]) -> Vec<Self> {
        let each = |it: &Findings| {
            Published::of(it.study).iter().map(|one| one.agreement(it)).collect::<Vec<_>>()
        };
        findings.iter().flat_map(each).collect()
    }

    /// A sentence that counts agreements and controls.
    pub fn tally(findings: &[Findings]) -> String {
        let agreements = Self::of(findings);
        let count = |kind| agreements.iter().filter(|agreement| **agreement == kind).count();
        let controls = || findings.iter().flat_map(|findings| &findings.controls);
        let changed = findings.iter().any(|findings| findings.changed);
        format!(
            "{} of {} published values are within tolerance, {} of them to the last printed digit. \
             {} of {} controls hold.{}",
            agreements.len() - count(Self::Differs),
            agreements.len(),
            count(Self::Digits),
            controls().filter(|control| control.held).count(),
            controls().count(),
            if changed { " A declaration was changed, so the values need not agree." } else { "" },
        )
    }
}
