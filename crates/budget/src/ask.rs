//! A question framed for a person.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::Unit;

pub(crate) const FEWEST_OPTIONS: usize = 2;
pub(crate) const MOST_OPTIONS: usize = 4;

/// A question for a person, with its options and a recommendation.
///
/// It borrows from its item and policy. [`Ask::into_owned`] and deserialising give one that does not.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ask<'a> {
    /// The item's id.
    pub id: Cow<'a, str>,
    /// The item's source.
    pub source: Cow<'a, str>,
    /// The item's payload, as context.
    pub payload: Cow<'a, str>,
    pub(crate) question: Option<Cow<'a, str>>,
    /// 2 to 4 labels.
    pub options: Cow<'a, [String]>,
    /// The starred option, from 0.
    pub recommended: usize,
    /// The item's stakes.
    pub stakes: Unit,
    /// How sure the model was of deciding alone.
    pub model_confidence: Unit,
    /// How warranted the interruption is. This is what must clear the bar.
    pub confidence: Unit,
    /// Why the model did not decide.
    pub cause: Cause,
}

/// Why decision 4 gave an item to a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The model's confidence is below the threshold.
    Unsure,
    /// The item's flag, or its stakes, forbid the model to decide.
    AlwaysAsk,
    /// Rounds are enforced, and it has not converged within them.
    OutOfRounds,
}

impl Ask<'_> {
    /// The item's own question, or a fixed one that names its id.
    pub fn question(&self) -> Cow<'_, str> {
        match &self.question {
            Some(question) => Cow::Borrowed(question),
            None => Cow::Owned(format!("What should be done about {}?", self.id)),
        }
    }

    /// The same ask, borrowing nothing.
    pub fn into_owned(self) -> Ask<'static> {
        let own = |text: Cow<'_, str>| Cow::Owned(text.into_owned());
        Ask {
            id: own(self.id),
            source: own(self.source),
            payload: own(self.payload),
            question: self.question.map(own),
            options: Cow::Owned(self.options.into_owned()),
            recommended: self.recommended,
            stakes: self.stakes,
            model_confidence: self.model_confidence,
            confidence: self.confidence,
            cause: self.cause,
        }
    }
}
