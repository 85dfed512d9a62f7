//! A receipt, for a terminal and for a pull request.

use sakshi_app::receipt::{Body, JudgedReceipt, Section, Tone, WordedCheck};

use crate::{ALERT, BAD, DIM, GOOD, clean, clip, labelled, paint, wrap, wrap_painted};

/// The columns for a label.
pub const MARGIN: usize = 9;

/// As labelled lines.
pub fn text(receipt: &JudgedReceipt, width: usize) -> Vec<String> {
    let room = width - MARGIN;
    let check = |WordedCheck { check, result, tone, .. }: &WordedCheck<'_>| {
        let (style, mark) = match tone {
            Tone::Good => (GOOD, "✓"),
            Tone::Stale => (DIM, "✓"),
            Tone::Bad => (BAD, "✗"),
            Tone::Unknown => (ALERT, "?"),
        };
        let result = clip(result, room * 3 / 5);
        let command = clip(&check.command, room.saturating_sub(result.chars().count() + 4));
        format!("{} {command}  {}", paint(style, mark), paint(style, result))
    };
    let section = |Section { title, body }| {
        let lines = match body {
            Body::Files(files) => wrap(&files.join(", "), room),
            Body::Checks(checks) => checks.iter().map(check).collect(),
            Body::Weakenings(all) => all.iter().flat_map(|it| wrap(it, room)).collect(),
            Body::Gaps(all) => all.iter().flat_map(|it| wrap_painted(ALERT, it, room)).collect(),
            Body::Nothing(words) | Body::AllClear(words) | Body::Commit(words) => wrap(words, room),
        };
        labelled(title, MARGIN, lines)
    };
    receipt.sections().into_iter().flat_map(section).collect()
}

/// In a code span nothing is markup, except a backtick and, in a table, a bar.
fn code(text: &str) -> String {
    format!("`{}`", clean(text).replace('`', "'"))
}

pub fn markdown(receipt: &JudgedReceipt) -> Vec<String> {
    let row = |WordedCheck { check, .. }: &WordedCheck<'_>| {
        let after = if check.after_last_change { "yes" } else { "no" };
        format!("\n| {} | {} | {after} |", code(&check.command).replace('|', "\\|"), check.result())
    };
    let paragraph = |Section { title, body }| match body {
        Body::Files(files) => {
            format!("**{title}:** {}", Vec::from_iter(files.iter().map(|it| code(it))).join(", "))
        }
        Body::Checks(checks) => {
            let rows: String = checks.iter().map(row).collect();
            format!("| Check | Result | After the last change |\n|---|---|---|{rows}")
        }
        Body::Weakenings(all) => {
            Vec::from_iter(all.iter().map(|it| format!("**{title}:** {}", clean(it)))).join("\n\n")
        }
        Body::Gaps(all) => {
            let items: String = all.iter().map(|it| format!("\n- {}", clean(it))).collect();
            format!("**{title}:**\n{items}")
        }
        Body::Nothing(words) | Body::AllClear(words) | Body::Commit(words) => {
            format!("**{title}:** {words}")
        }
    };
    let paragraphs = Vec::from_iter(receipt.sections().into_iter().map(paragraph));
    vec![format!("### What was checked\n\n{}", paragraphs.join("\n\n"))]
}
