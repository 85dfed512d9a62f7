//! `sakshi hook HOST`, which is recognised before the argument parser is built.

use crate::places;

/// The other arguments, if this process was started as a hook.
pub(crate) fn arguments() -> Option<Vec<String>> {
    let mut arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let place = arguments.iter().position(|word| !word.starts_with('-'))?;
    let wants_help = arguments.iter().any(|word| word == "--help" || word == "-h");
    (arguments.remove(place) == "hook" && !wants_help).then_some(arguments)
}

pub(crate) fn run(arguments: &[String]) -> ! {
    sakshi_live::hook::run(places::environment(), arguments)
}
