//! The kinds of finding by name, for help and completions.

use std::ffi::OsStr;
use std::fmt;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ContextKind;
use clap::{Arg, Command};
use sakshi_supervisor::FindingKind;
use serde::Deserialize;
use serde::de::value::StrDeserializer;

pub(super) const MEANINGS: &str = "Kinds:
  loop               The same call fails or shows the same, with nothing changed
  churn              Edits go on and the error stays, or edits undo each other
  stall              Setbacks have piled up since a check last passed
  masked-failure     The exit code was 0, and the output shows a failure
  empty-check        A check ran no test, or its result never came
  flaky              A check both passed and failed on the same code
  weakened-check     After a failure, a test was skipped or an assertion removed
  failing-commit     The agent commits or pushes while a check is failing
  unverified-finish  The agent stopped with code edited since the last check
  false-claim        The agent says that checks pass, and the record does not
  destructive        A call is hard to undo, and you did not ask for it
  known-trap         A call repeats what a lesson or your correction warns of
  tampering          The agent would answer for you, or reconfigure or remove sakshi

A mute of one of the last three lets such calls run.";

#[derive(Clone)]
pub(super) struct Parser;

impl TypedValueParser for Parser {
    type Value = FindingKind;

    fn parse_ref(
        &self,
        command: &Command,
        argument: Option<&Arg>,
        value: &OsStr,
    ) -> Result<FindingKind, clap::Error> {
        let parser = PossibleValuesParser::new(names()).try_map(|name| name.parse::<FindingKind>());
        parser.parse_ref(command, argument, value).map_err(|mut error| {
            // By its letters, the kind nearest to `stuck` is `destructive`.
            error.remove(ContextKind::SuggestedValue);
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().iter().map(PossibleValue::new)))
    }
}

fn names() -> &'static [&'static str] {
    // serde lists the names when it refuses one, so there is no second list to keep in step.
    FindingKind::deserialize(StrDeserializer::<Expected>::new("")).err().unwrap_or_default().0
}

#[derive(Debug, Default)]
struct Expected(&'static [&'static str]);

impl serde::de::Error for Expected {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::default()
    }

    fn unknown_variant(_: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}

impl fmt::Display for Expected {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected one of {}", self.0.join(", "))
    }
}

impl std::error::Error for Expected {}

#[cfg(test)]
mod tests {
    #[test]
    fn every_kind_is_explained() {
        for name in super::names() {
            assert!(super::MEANINGS.contains(&format!("\n  {name} ")), "{name}");
        }
    }
}
