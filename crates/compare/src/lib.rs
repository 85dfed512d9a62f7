//! Did a change really help? Results of two or more agents on the same tasks, compared in pairs.
//!
//! A [`Sheet`] is CSV or JSON lines as people and spreadsheets save them. [`Results`] finds the
//! tasks, agents and scores in sheets, and [`Results::compare`] gives a [`Comparison`] of each agent
//! with the baseline. Whatever is left out on the way is named.
//!
//! ```
//! use sakshi_compare::{Layout, Method, Results, Sheet, Verdict};
//!
//! let rows: String = (1..=8).map(|task| format!("t{task};fail;pass\n")).collect();
//! let sheet = Sheet::read("run.csv", &format!("Nightly run\n\ntask;old;new\n{rows}"), None)?;
//! let comparisons = Results::gather(&[sheet], &Layout::default())?.compare(&Method::default())?;
//! assert_eq!(comparisons[0].verdict, Verdict::Better);
//! // Every task changed by the same amount, so nothing measures the uncertainty.
//! assert_eq!(comparisons[0].overall.welch, None);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod columns;
mod comparison;
mod effect;
mod footer;
mod measures;
mod report;
mod results;
mod score;
mod sheet;
mod words;

pub use columns::Layout;
pub use comparison::{Comparison, Method, Verdict};
pub use effect::Effect;
pub use report::{charts, page, tables};
pub use results::Results;
pub use score::{Decimal, has_passed};
pub use sheet::Sheet;

/// The start of someone's text, between backticks.
fn quoted(text: &str) -> String {
    let start: String =
        text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("`{start}{}`", if text.chars().nth(60).is_some() { "…" } else { "" })
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    let mut names: Vec<String> = names.into_iter().take(13).map(|name| quoted(name)).collect();
    names.iter_mut().skip(12).for_each(|name| *name = "…".to_owned());
    names.join(", ")
}
