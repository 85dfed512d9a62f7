//! The ten computational studies of *Thanks for Nothing: Gratitude, Model Revisability, and the
//! Practice of Realizing Emptiness* (D. A. Friedman, 2026, CC BY 4.0, doi:10.5281/zenodo.23402517),
//! run on `sakshi-inference`.
//!
//! Each [`Study`] takes its tensors and settings from a GNN declaration. [`Declarations`] holds all
//! ten and lets any be changed, a [`Lab`] runs them on every core, and each run gives [`Findings`].
//! The same declarations give the same bits on any number of threads. No study can see the
//! [`Published`] values, which are only set beside its findings afterwards.
//!
//! ```
//! use sakshi_studies::{Declarations, Lab, Study};
//!
//! let mut declarations = Declarations::built_in()?;
//! declarations.model_mut(Study::Absence).set("hazard", "0.5")?;
//! let findings = Lab::new(&declarations, &()).run(Study::Absence)?;
//! assert_eq!(findings.value("counterfactual-value"), Some(0.5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod contrast;
mod declarations;
mod error;
mod findings;
mod lab;
mod legacy_rng;
mod published;
mod report;
mod settings;
mod sites;
mod stream;
mod studies;
mod study;
mod work;

pub use declarations::Declarations;
pub use error::StudyError;
pub use findings::{Control, Findings};
pub use lab::Lab;
pub use published::{Agreement, Published};
pub use report::{CREDIT, LIMIT, NOT_REPRODUCED, page};
pub use stream::Stream;
pub use study::Study;
pub use work::Progress;

type Result<T, E = sakshi_inference::InferenceError> = std::result::Result<T, E>;
