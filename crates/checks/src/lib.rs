//! Reads what a test run, a build or a linter has shown.
//!
//! [`recognise`] tells a check from its command, and [`Scan::judge`] tells how it went from
//! its exit code and output together. Nothing here knows of shells, files or agents: the
//! caller says whether the exit code is the check's own and how much of the output it saw.
//!
//! ```
//! use sakshi_checks::{Exit, Gap, Outcome, Purpose, View, recognise};
//!
//! let Purpose::Check(pytest) = recognise("pytest", &["-q".to_owned()]) else { unreachable!() };
//!
//! let piped = pytest.scan("1 failed, 2 passed in 0.03s").judge(Exit::Hidden, &View::WHOLE);
//! assert_eq!((piped.outcome, piped.failed), (Outcome::Fail, Some(1)));
//!
//! let skipped = pytest.scan("3 skipped in 0.01s").judge(Exit::Code(0), &View::WHOLE);
//! assert_eq!((skipped.outcome, skipped.gap), (Outcome::Missing, Some(Gap::AllSkipped)));
//! ```

mod check;
mod counts;
mod custom;
mod echoes;
mod faults;
mod formats;
mod judge;
mod kinds;
mod labels;
mod marks;
mod output;
mod pattern;
mod recognise;
mod scan;
mod shown;
mod sieve;
mod surroundings;
mod tally;
mod tap;
mod tasks;
mod tools;
mod view;
mod words;

pub use check::Check;
pub use custom::Runner;
pub use faults::{Fault, faults};
pub use judge::Exit;
pub use output::{LONGEST_OUTPUT, readable};
pub use recognise::{Purpose, recognise};
pub use scan::{Scan, failed_tasks, read_text};
pub use shown::{CheckKind, Gap, Outcome, Shown};
pub use sieve::Sieve;
pub use view::{Filter, View};
