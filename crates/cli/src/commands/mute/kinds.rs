//! The kinds of finding by name, for help and completions.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::error::ContextKind;
use clap::{Arg, Command};
use sakshi_detectors::{kind_named, kinds};
use sakshi_model::FindingKind;

pub(super) fn meanings() -> String {
    let width = kinds().map(|kind| kind.name.as_str().len()).max().unwrap_or(0);
    let list = |holds: bool| -> String {
        let these = kinds().filter(|kind| kind.held_calls.is_some() == holds);
        these.map(|kind| format!("\n  {:width$}  {}", kind.name, kind.help)).collect()
    };
    format!(
        "Kinds:{}\n\nKinds that hold calls back, which a mute lets run:{}",
        list(false),
        list(true)
    )
}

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
        let parser = PossibleValuesParser::new(names())
            .try_map(|name| kind_named(&name).map(|kind| kind.name).ok_or("no such kind"));
        parser.parse_ref(command, argument, value).map_err(|mut error| {
            // By its letters, the kind nearest to `stuck` is `destructive`.
            error.remove(ContextKind::SuggestedValue);
            error
        })
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(names().map(PossibleValue::new)))
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    kinds().map(|kind| kind.name.as_str())
}
