//! Reads what a test run, a build or a linter has shown.
//!
//! This crate is internal to sakshi: any release may change its API.
//!
//! [`recognise`] tells a check from its command, and [`Scan::judge`] tells pass, fail and missing
//! from its exit code and output together. Nothing here knows of shells, files or agents: the
//! caller says whether the exit code is the check's own and how much of the output it saw.
//!
//! ```
//! use sakshi_checks::{Exit, Gap, Outcome, Purpose, View, recognise};
//!
//! let Purpose::Check(pytest) = recognise("pytest", &["-q".to_owned()]) else { unreachable!() };
//!
//! let piped = pytest.scan("1 failed, 2 passed in 0.03s").judge(Exit::Hidden, &View::Whole);
//! assert_eq!((piped.outcome, piped.failed), (Outcome::Fail, Some(1)));
//!
//! let skipped = pytest.scan("3 skipped in 0.01s").judge(Exit::Code(0), &View::Whole);
//! assert_eq!((skipped.outcome, skipped.gap), (Outcome::Missing, Some(Gap::AllSkipped)));
//! ```

mod check;
mod counts;
mod custom;
mod faults;
mod formats;
mod judge;
mod marks;
mod output;
mod pattern;
mod recognise;
mod scan;
mod shown;
mod sieve;
mod surroundings;
mod tools;
mod words;

pub use check::{Check, CheckKind};
pub use custom::Runner;
pub use faults::{Fault, faults};
pub use judge::{Exit, View};
pub use output::readable;
pub use recognise::{Purpose, recognise};
pub use scan::{Scan, shows_test_run};
pub use shown::{Gap, Outcome, Shown};
pub use words::{VECTOR, among};
