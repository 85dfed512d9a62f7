//! A piece of work, before and after Stage 0.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::ask::{FEWEST_OPTIONS, MOST_OPTIONS};
use crate::{Invalid, Unit};

/// One piece of work, as the environment produced it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an item")]
#[non_exhaustive]
pub struct Item {
    /// Its name. Ids may repeat, and each occurrence is evaluated afresh.
    pub id: String,
    /// What it is about.
    pub payload: String,
    /// Who raised it; `unknown` by default. A source can be excluded from interrupting.
    #[serde(default = "unknown")]
    pub source: String,
    /// How much rides on it; 0 by default.
    #[serde(default)]
    pub stakes: Unit,
    /// How sure the model is of deciding alone; 1 by default.
    #[serde(default = "certain")]
    pub model_confidence: Unit,
    /// The kinds of change made so far, oldest first.
    #[serde(default)]
    pub changes: Vec<String>,
    /// Anything else, for the rules of a pack.
    #[serde(default)]
    pub meta: Map<String, Value>,
    /// Its own question, in place of the fixed one.
    pub question: Option<String>,
    /// Its own 2 to 4 options, in place of the policy's.
    pub options: Option<Vec<String>>,
    /// Which of its own options is starred, from 0; the first by default.
    pub recommended: Option<usize>,
    /// The model may not decide it, however sure it is.
    #[serde(default)]
    pub always_ask: bool,
}

/// An item after Stage 0, which is what the decisions take.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Conditioned<'a> {
    /// The item, unchanged.
    pub item: &'a Item,
    /// What [`PolicyPack::triggers`](crate::PolicyPack::triggers) said. No built-in decision reads it.
    pub trigger_fired: bool,
}

fn unknown() -> String {
    "unknown".to_owned()
}

pub(crate) fn certain() -> Unit {
    Unit::ONE
}

#[inline]
pub(crate) fn is_blank(text: &str) -> bool {
    // Python counts the four separators as white space too.
    text.chars().all(|c| c.is_whitespace() || matches!(c, '\u{1c}'..='\u{1f}'))
}

impl Item {
    /// An item with every default.
    pub fn new(id: impl Into<String>, payload: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            payload: payload.into(),
            source: unknown(),
            stakes: Unit::ZERO,
            model_confidence: certain(),
            changes: Vec::new(),
            meta: Map::new(),
            question: None,
            options: None,
            recommended: None,
            always_ask: false,
        }
    }

    /// Sets [`Item::source`].
    #[must_use]
    pub fn with_source(self, source: impl Into<String>) -> Self {
        Self { source: source.into(), ..self }
    }

    /// Sets [`Item::stakes`].
    #[must_use]
    pub fn with_stakes(self, stakes: Unit) -> Self {
        Self { stakes, ..self }
    }

    /// Sets [`Item::model_confidence`].
    #[must_use]
    pub fn with_model_confidence(self, model_confidence: Unit) -> Self {
        Self { model_confidence, ..self }
    }

    /// Sets [`Item::changes`].
    #[must_use]
    pub fn with_changes(self, kinds: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { changes: kinds.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`Item::question`].
    #[must_use]
    pub fn with_question(self, question: impl Into<String>) -> Self {
        Self { question: Some(question.into()), ..self }
    }

    /// Sets [`Item::options`] and [`Item::recommended`].
    #[must_use]
    pub fn with_options(
        self,
        labels: impl IntoIterator<Item = impl Into<String>>,
        recommended: usize,
    ) -> Self {
        let options = Some(labels.into_iter().map(Into::into).collect());
        Self { options, recommended: Some(recommended), ..self }
    }

    /// Sets [`Item::always_ask`].
    #[must_use]
    pub fn with_always_ask(self, always_ask: bool) -> Self {
        Self { always_ask, ..self }
    }

    /// Says what is wrong with the item's own question, options or star. Decision 5 makes the same
    /// check, and answers only [`InvalidAsk`](crate::Status::InvalidAsk).
    #[inline]
    pub fn check(&self) -> Result<(), Invalid> {
        if self.question.as_deref().is_some_and(is_blank) {
            return Err(Invalid::new("question", "it is blank"));
        }
        match (&self.options, self.recommended) {
            (Some(options), star) => check_options(options, star.unwrap_or(0)),
            (None, Some(_)) => Err(Invalid::new("recommended", "there are no `options` to star")),
            (None, None) => Ok(()),
        }
    }
}

fn check_options(options: &[String], star: usize) -> Result<(), Invalid> {
    let count = options.len();
    if !(FEWEST_OPTIONS..=MOST_OPTIONS).contains(&count) {
        let problem = format!("an ask has {FEWEST_OPTIONS} to {MOST_OPTIONS} options, not {count}");
        return Err(Invalid::new("options", problem));
    }
    for (index, label) in options.iter().enumerate() {
        let problem = if is_blank(label) {
            "it is blank"
        } else if options[..index].contains(label) {
            "it repeats an earlier option"
        } else {
            continue;
        };
        return Err(Invalid::new(format!("options[{index}]"), problem));
    }
    if star >= count {
        let problem = format!("the options are numbered 0 to {}, not {star}", count - 1);
        return Err(Invalid::new("recommended", problem));
    }
    Ok(())
}
