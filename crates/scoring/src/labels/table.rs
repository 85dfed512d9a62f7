//! Labels as rows, from a spreadsheet or JSON lines.

use anyhow::{Result, bail};
use sakshi_compare::{Sheet, has_passed};

use super::{Label, Labels};
use crate::pairing::{Cause, Omission};
use crate::quoted;

const FILES: [&str; 5] = ["file", "path", "filename", "transcript", "trajectory"];
const TASKS: [&str; 3] = ["task", "task_id", "instance_id"];
const VERDICTS: [&str; 5] = ["resolved", "is_resolved", "passed", "success", "reward"];

pub(super) fn read(file: &str, text: &str, by: Option<&str>) -> Result<Labels> {
    // Unless it is expected, a heading such as `passed` reads as a result.
    let headed =
        |name| Sheet::read(file, text, Some(name)).ok().filter(|it| it.find(name).is_some());
    let sheet =
        VERDICTS.into_iter().find_map(headed).map_or_else(|| Sheet::read(file, text, None), Ok)?;
    let any_of = |names: &[&str]| names.iter().find_map(|name| sheet.find(name));
    let verdict = any_of(&VERDICTS).map_or_else(|| sheet.named(VERDICTS[0]), Ok)?;
    let (run, task, source) = (sheet.find("run"), any_of(&TASKS), sheet.find("source"));
    let name = any_of(&FILES).or(run).or(task).map_or_else(|| sheet.named(FILES[0]), Ok)?;
    let group = by.map(|by| sheet.named(by)).transpose()?.or(source);

    let mut labels = Labels { file: file.to_owned(), ..Labels::default() };
    let mut unreadable = sheet.problems.clone();
    for (line, cells) in sheet.records() {
        let cell = |column: Option<usize>| cells.get(column?).filter(|it| !it.is_empty()).cloned();
        let (place, verdict) = (format!("{file}:{line}"), cell(Some(verdict)).unwrap_or_default());
        match (cell(Some(name)).or(cell(run)), has_passed(&verdict)) {
            (Some(name), Some(resolved)) => labels.labels.push(Label {
                resolved,
                task: cell(task),
                source: cell(source).unwrap_or_default(),
                group: group.map(|_| cell(group).unwrap_or_default()),
                run: cell(run).filter(|run| *run != name),
                name,
                place,
                is_skipped: false,
            }),
            (None, _) => unreadable.push(format!("{place}: the row names no run")),
            (_, None) if verdict.is_empty() => {
                unreadable.push(format!("{place}: it has no verdict"))
            }
            (_, None) => unreadable.push(format!(
                "{place}: {} is no verdict; write 1 or 0, true or false, pass or fail",
                quoted(&verdict)
            )),
        }
    }
    if labels.labels.is_empty() {
        bail!(unreadable.into_iter().next().unwrap_or_default());
    }
    let is_one_group = labels.labels.windows(2).all(|pair| pair[0].group == pair[1].group);
    if by.is_none() && is_one_group {
        labels.labels.iter_mut().for_each(|label| label.group = None);
    } else {
        labels.by = Some(by.unwrap_or("source").to_owned());
    }
    let omission = |detail| Omission { cause: Cause::Unreadable, detail };
    labels.unreadable = unreadable.into_iter().map(omission).collect();
    Ok(labels)
}
