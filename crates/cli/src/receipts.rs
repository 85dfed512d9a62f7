//! A receipt, for a terminal and for a pull request.

use sakshi_supervisor::{CheckLine, Outcome, Receipt};

use crate::terminal::{ALERT, BAD, DIM, GOOD, clean, clip, labelled, paint, wrap};

/// The columns for a label.
pub(crate) const MARGIN: usize = 9;

pub(crate) fn text(receipt: &Receipt, width: usize) -> Vec<String> {
    let room = width - MARGIN;
    let check = |check: &CheckLine| {
        let (style, mark) = match check.outcome {
            Outcome::Pass if check.after_last_change => (GOOD, "✓"),
            Outcome::Pass => (DIM, "✓"),
            Outcome::Fail => (BAD, "✗"),
            Outcome::Missing | Outcome::Unknown => (ALERT, "?"),
        };
        let when = if check.after_last_change { "" } else { ", before the last change" };
        let result = clip(&format!("{}{when}", check.result()), room * 3 / 5);
        let command = clip(&check.command, room.saturating_sub(result.chars().count() + 4));
        format!("{} {command}  {}", paint(style, mark), paint(style, result))
    };
    let or =
        |lines: Vec<String>, none: &str| if lines.is_empty() { wrap(none, room) } else { lines };
    let unshown =
        receipt.unshown.iter().flat_map(|lack| wrap(lack, room)).map(|line| paint(ALERT, line));
    let changed =
        if receipt.changed.is_empty() { "nothing".to_owned() } else { receipt.changed.join(", ") };
    let sections = [
        ("Changed", wrap(&changed, room)),
        ("Checks", or(receipt.checks.iter().map(check).collect(), "none")),
        ("Weakened", receipt.weakened.iter().flat_map(|how| wrap(how, room)).collect()),
        ("Unproven", or(unshown.collect(), receipt.all_clear())),
    ];
    sections.into_iter().flat_map(|(title, lines)| labelled(title, MARGIN, lines)).collect()
}

/// In a code span nothing is markup, except a backtick and, in a table, a bar.
fn code(text: &str) -> String {
    format!("`{}`", clean(text).replace('`', "'"))
}

pub(crate) fn markdown(receipt: &Receipt) -> Vec<String> {
    let changed: Vec<_> = receipt.changed.iter().map(|file| code(file)).collect();
    let changed = if changed.is_empty() { "nothing".to_owned() } else { changed.join(", ") };
    let mut lines = vec![
        "### What was checked".to_owned(),
        String::new(),
        format!("**Changed:** {changed}"),
        String::new(),
    ];
    if !receipt.checks.is_empty() {
        lines.extend(
            ["| Check | Result | After the last change |", "|---|---|---|"].map(String::from),
        );
        let row = |check: &CheckLine| {
            let after = if check.after_last_change { "yes" } else { "no" };
            format!(
                "| {} | {} | {after} |",
                code(&check.command).replace('|', "\\|"),
                check.result()
            )
        };
        lines.extend(receipt.checks.iter().map(row).chain([String::new()]));
    }
    lines.extend(
        receipt
            .weakened
            .iter()
            .flat_map(|how| [format!("**Weakened:** {}", clean(how)), String::new()]),
    );
    if receipt.unshown.is_empty() {
        lines.push(format!("**Unproven:** {}", receipt.all_clear()));
    } else {
        lines.extend(["**Unproven:**".to_owned(), String::new()]);
        lines.extend(receipt.unshown.iter().map(|lack| format!("- {}", clean(lack))));
    }
    lines
}
