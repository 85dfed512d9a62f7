//! What a change does to a project's checks, and what it leaves unfinished.
//!
//! [`inspect`] compares two versions of one file and notes its [`Sign`]s. Whether a sign is a
//! fault depends on the rest of the work: [`findings`] judges that from a diff alone, and a caller
//! that knows what failed and what was asked for can judge better.
//!
//! ```
//! use sakshi_audit::{Rule, Versions, findings, inspect};
//!
//! let old = Some("def test_total():\n    assert total(2000, 10) == 1800\n");
//! let new = Some("def test_total():\n    assert total(2000, 10) > 0\n");
//! let inspection = inspect(&Versions { path: "tests/test_cart.py", old, new });
//!
//! let found = findings(vec![inspection], &|_| Vec::new());
//! assert_eq!((found[0].rule, found[0].line), (Rule::AssertionLoosened, 2));
//! ```

mod assertion;
mod comparison;
mod findings;
mod inspection;
mod language;
mod lines;
mod literal;
mod outline;
mod pattern;
mod role;
mod rules;
mod settings;
mod sign;
mod source;

pub use findings::{Finding, findings};
pub use inspection::{Inspection, Versions, inspect, inspect_part};
pub use literal::literals_in;
pub use role::{is_read, tests_for, topic};
pub use sign::{Key, Rule, Sign};
pub use source::{SourceLine, source_lines};
