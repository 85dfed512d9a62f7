//! Why a study gave no findings.

use sakshi_gnn::Problems;
use sakshi_inference::InferenceError;

use crate::study::Study;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum StudyError {
    #[error("the declaration of {study}: {problems}")]
    Declaration { study: Study, problems: Problems },
    /// The declared model broke down, as when an agent sees what it holds to be impossible.
    #[error("the {study} study cannot go on with this declaration: {cause}")]
    Run { study: Study, cause: InferenceError },
}
