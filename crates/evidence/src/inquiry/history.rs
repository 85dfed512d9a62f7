//! Reads a run of a check in the light of the runs before it.

use serde::{Deserialize, Serialize};

use super::model::{Symptom, Trial};

/// One run of a check.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Observation {
    pub result: CheckResult,
    pub code: Code,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckResult {
    Pass,
    Fail {
        /// It is the error of this check's last failure.
        same_error: bool,
        /// It names a package, tool or service that is not there.
        environmental: bool,
    },
    Missing,
}

/// The code that a check ran on.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Code {
    /// The base: nobody has edited yet, or the edits are stashed.
    Untouched,
    /// As it was when this check last ran, whether or not that run gave a result.
    #[default]
    Unchanged,
    Edited,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ending {
    Pass,
    Failure,
    Environmental,
}

/// Where the present error is known to come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Origin {
    #[default]
    Unknown,
    /// It has been seen on the base.
    Base,
    /// The check has passed, or the base has failed in another way.
    Edits,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct History {
    last: Option<Ending>,
    /// The last result came from the base.
    on_base: bool,
    origin: Origin,
    /// The code, relative to the last result. A run without a result can leave it changed.
    code: Code,
}

impl History {
    /// The experiment that this run amounts to and how it came out, unless it has no result.
    pub(super) fn record(&mut self, observation: &Observation) -> Option<(Trial, Symptom)> {
        self.code = match observation.code {
            Code::Unchanged => self.code,
            Code::Untouched if self.on_base => Code::Unchanged,
            moved => moved,
        };
        let (ending, same_error) = match observation.result {
            CheckResult::Missing => return None,
            CheckResult::Pass => (Ending::Pass, false),
            CheckResult::Fail { same_error, environmental: false } => (Ending::Failure, same_error),
            CheckResult::Fail { same_error, .. } => (Ending::Environmental, same_error),
        };
        let symptom = match ending {
            Ending::Pass => Symptom::Pass,
            _ if same_error && self.last == Some(ending) => Symptom::SameError,
            Ending::Failure => Symptom::NewError,
            Ending::Environmental => Symptom::NewEnvironmentalError,
        };
        let code = std::mem::take(&mut self.code);
        let trial = self.trial(code);

        self.last = Some(ending);
        self.on_base = code == Code::Untouched || (code == Code::Unchanged && self.on_base);
        self.origin = match (ending, self.origin) {
            (Ending::Pass, _) => Origin::Edits,
            (Ending::Failure, _) if self.on_base => Origin::Base,
            (Ending::Failure, Origin::Base) if symptom == Symptom::NewError => Origin::Edits,
            // The check did not get as far as the code, so its next error could be an old one.
            (Ending::Environmental, Origin::Base) => Origin::Unknown,
            (_, origin) => origin,
        };
        Some((trial, symptom))
    }

    /// Running the check again with nothing edited and nothing installed.
    pub(super) fn bare_rerun(&self) -> Trial {
        match self.last {
            None => Trial::First,
            Some(Ending::Pass) => Trial::RerunAfterPass,
            Some(Ending::Failure) => Trial::RerunAfterFailure,
            Some(Ending::Environmental) => Trial::BareRerunAfterEnvironmental,
        }
    }

    /// Whether the present result has already been seen on the base.
    pub(super) fn knows_base(&self) -> bool {
        self.on_base || self.origin == Origin::Base
    }

    /// The experiment that the next run would be, on `code`.
    pub(super) fn trial(&self, code: Code) -> Trial {
        let Some(last) = self.last else { return Trial::First };
        match (last, code, self.origin) {
            (Ending::Environmental, Code::Untouched, _) => Trial::BaseAfterEnvironmental,
            (Ending::Environmental, ..) => Trial::AfterEnvironmental,
            // A second look at the base is no more news than any rerun.
            (_, Code::Unchanged, _) | (_, Code::Untouched, Origin::Base) => self.bare_rerun(),
            (Ending::Pass, Code::Untouched, _) => Trial::First,
            (Ending::Pass, Code::Edited, _) => Trial::EditAfterPass,
            (Ending::Failure, Code::Untouched, _) => Trial::BaseAfterFailure,
            (Ending::Failure, Code::Edited, Origin::Edits) => Trial::EditAfterOwnFailure,
            (Ending::Failure, Code::Edited, _) => Trial::EditAfterOldFailure,
        }
    }
}
