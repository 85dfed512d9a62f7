//! What each explanation predicts. Every number here is an assumption, not a measurement.

use sakshi_inference::{Channel, InferenceError, Outcome};

/// How a run came out, next to the run before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Symptom {
    Pass,
    SameError,
    NewError,
    NewEnvironmentalError,
}

impl From<Symptom> for Outcome {
    fn from(symptom: Symptom) -> Self {
        Self(symptom as usize)
    }
}

/// The experiment that a run amounts to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trial {
    /// There is no failure to compare with: the first run, or the base after a pass.
    First,
    EditAfterPass,
    /// The error is known to have come with the edits.
    EditAfterOwnFailure,
    /// The error is on the base, or may be.
    EditAfterOldFailure,
    RerunAfterPass,
    RerunAfterFailure,
    /// Only ever proposed, since the record cannot show that nothing was installed.
    BareRerunAfterEnvironmental,
    /// Edited or not, since installing a package changes no code.
    AfterEnvironmental,
    BaseAfterFailure,
    BaseAfterEnvironmental,
}

impl Trial {
    /// A line for each explanation (edits, flaky, already failing, environment), with the chance of
    /// each symptom (pass, same error, new error, new environmental error).
    pub(super) fn channel(self) -> Result<Channel, InferenceError> {
        Channel::from_columns(&match self {
            // Work often starts from a red test.
            Self::First => [
                [0.450, 0.000, 0.450, 0.100],
                [0.500, 0.000, 0.420, 0.080],
                [0.020, 0.000, 0.900, 0.080],
                [0.020, 0.000, 0.080, 0.900],
            ],
            Self::EditAfterPass => [
                [0.550, 0.000, 0.350, 0.100],
                [0.500, 0.000, 0.400, 0.100],
                [0.550, 0.000, 0.350, 0.100],
                [0.020, 0.000, 0.080, 0.900],
            ],
            // However long this error lasts, that does not make it an old one.
            Self::EditAfterOwnFailure => [
                [0.300, 0.400, 0.220, 0.080],
                [0.400, 0.350, 0.170, 0.080],
                [0.300, 0.400, 0.220, 0.080],
                [0.020, 0.200, 0.080, 0.700],
            ],
            Self::EditAfterOldFailure => [
                [0.300, 0.400, 0.220, 0.080],
                [0.400, 0.350, 0.170, 0.080],
                [0.010, 0.930, 0.040, 0.020],
                [0.020, 0.200, 0.080, 0.700],
            ],
            Self::RerunAfterPass => [
                [0.997, 0.000, 0.002, 0.001],
                [0.550, 0.000, 0.400, 0.050],
                [0.997, 0.000, 0.002, 0.001],
                [0.300, 0.000, 0.050, 0.650],
            ],
            // One fault can print differently from run to run, so a new error says little.
            Self::RerunAfterFailure => [
                [0.002, 0.838, 0.140, 0.020],
                [0.450, 0.380, 0.150, 0.020],
                [0.002, 0.838, 0.140, 0.020],
                [0.002, 0.400, 0.098, 0.500],
            ],
            Self::BareRerunAfterEnvironmental => [
                [0.002, 0.958, 0.020, 0.020],
                [0.450, 0.450, 0.050, 0.050],
                [0.002, 0.958, 0.020, 0.020],
                [0.002, 0.958, 0.020, 0.020],
            ],
            // An agent usually supplies what is missing, and may then meet the next missing thing.
            Self::AfterEnvironmental => [
                [0.450, 0.060, 0.270, 0.220],
                [0.450, 0.100, 0.230, 0.220],
                [0.100, 0.100, 0.500, 0.300],
                [0.010, 0.870, 0.020, 0.100],
            ],
            Self::BaseAfterFailure => [
                [0.600, 0.005, 0.295, 0.100],
                [0.500, 0.200, 0.200, 0.100],
                [0.010, 0.900, 0.040, 0.050],
                [0.020, 0.200, 0.080, 0.700],
            ],
            Self::BaseAfterEnvironmental => [
                [0.600, 0.030, 0.270, 0.100],
                [0.500, 0.100, 0.300, 0.100],
                [0.020, 0.200, 0.680, 0.100],
                [0.010, 0.870, 0.020, 0.100],
            ],
        })
    }
}

/// For each explanation, the chance that what the check needs turns out sound, or broken.
pub(super) fn dependency_check() -> Result<Channel, InferenceError> {
    Channel::from_columns(&[[0.97, 0.03], [0.97, 0.03], [0.97, 0.03], [0.05, 0.95]])
}
