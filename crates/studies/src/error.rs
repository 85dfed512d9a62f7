//! Why a study gave no findings.

use sakshi_gnn::Problems;
use sakshi_inference::InferenceError;

use crate::study::Study;

/// Why a study gave no findings.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StudyError {
    /// A declaration was refused.
    #[error("the declaration of {study}: {problems}")]
    Declaration {
        /// Whose it is.
        study: Study,
        /// What is wrong with it.
        problems: Problems,
    },
    /// The declared model broke down, as when an agent sees what it holds to be impossible.
    #[error("the {study} study cannot go on with this declaration: {cause}")]
    Run {
        /// Which was running.
        study: Study,
        /// What happened.
        cause: InferenceError,
    },
}
