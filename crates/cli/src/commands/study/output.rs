//! Findings for a terminal, as JSON and as files.

use std::path::Path;

use sakshi_report::{Cell, Table, slug};
use sakshi_studies::{Agreement, CREDIT, Findings, LIMIT, NOT_REPRODUCED, Published, Study};
use sakshi_terminal::table_lines;
use serde::Serialize;

use crate::reports;
use crate::terminal::{self, BAD, BOLD, DIM, GOOD, paint, wrap, wrap_painted};

#[derive(Serialize)]
pub(super) struct Line {
    study: &'static str,
    key: String,
    value: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    published: Option<f64>,
}

pub(super) fn menu() -> Vec<String> {
    let mut lines = Study::ALL
        .map(|study| format!("{}  {}", paint(BOLD, format!("{study:11}")), study.question()))
        .to_vec();
    lines.extend([
        String::new(),
        "Run one with `sakshi study NAME`, or every one with `sakshi study all`.".to_owned(),
    ]);
    lines
}

/// Every value, and then each control as 1 if it held.
pub(super) fn json(findings: &Findings) -> Vec<Line> {
    let published = Published::of(findings.study);
    let controls =
        findings.controls.iter().map(|it| (format!("control.{}", it.key), f64::from(it.held)));
    let line = |(key, value)| {
        let published = published.iter().find(|it| it.key == key).map(|it| it.value);
        Line { study: findings.study.name(), key, value, published }
    };
    findings.values.iter().cloned().chain(controls).map(line).collect()
}

pub(super) fn lines(all: &[Findings], with_tables: bool) -> Vec<String> {
    let width = terminal::width();
    let mut lines = Vec::new();
    for findings in all {
        let study = findings.study;
        lines.push(paint(BOLD, format!("{study}: {}", study.question())));
        lines.extend(wrap(&findings.summary, width));
        lines.push(String::new());
        lines.extend(table_lines(&findings.beside_published(), 4));
        lines.push(String::new());
        for control in &findings.controls {
            let verdict = if control.held { paint(GOOD, "holds") } else { paint(BAD, "FAILS") };
            lines.push(format!("  {verdict}  {}", control.claim));
        }
        for table in findings.tables.iter().filter(|_| with_tables) {
            lines.extend([String::new(), format!("  {}", paint(BOLD, table.title()))]);
            lines.extend(table_lines(table, usize::MAX));
        }
        let origin = if findings.changed { "changed" } else { "built-in" };
        lines.extend([
            paint(DIM, format!("  {origin} declaration, sha256 {}", &findings.digest[..12])),
            String::new(),
        ]);
    }
    if all.iter().any(|findings| findings.study == Study::SourceGaze) {
        lines.push(paint(BOLD, "Not reproduced"));
        for item in NOT_REPRODUCED {
            lines.extend(terminal::beside("- ", 2, wrap(item, width - 2)));
        }
        lines.push(String::new());
    }
    lines.extend(wrap_painted(DIM, &format!("{LIMIT} {CREDIT}"), width));
    lines.push(String::new());
    lines.extend(wrap_painted(BOLD, &Agreement::tally(all), width));
    lines
}

pub(super) fn write(folder: &Path, all: &[Findings], changes: &[String]) -> anyhow::Result<()> {
    let mut values = Table::new("Values", &["study", "key", "value", "published"]);
    for Line { study, key, value, published } in all.iter().flat_map(json) {
        let published = published.map_or("".into(), Cell::from);
        values.push([study.into(), key.into(), value.into(), published]);
    }
    reports::write(&folder.join("values.csv"), &values.csv())?;
    for findings in all {
        for table in &findings.tables {
            let name = format!("{}-{}.csv", findings.study, slug(table.title()));
            reports::write(&folder.join(name), &table.csv())?;
        }
    }
    let (mut page, report) = (sakshi_studies::page(all), folder.join("report.html"));
    page.opening.list(changes);
    reports::write(&report, &page.html())?;
    terminal::note(&format!("wrote {}, and CSV files beside it", report.display()));
    Ok(())
}
