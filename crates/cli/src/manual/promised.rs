//! Fails when a command, a flag, an alias or a flag's value is taken away.

#[path = "../../tests/cli/promises/ledger.rs"]
mod ledger;

use clap::{Arg, Command};

use super::{family, tree};

fn spellings(arg: &Arg) -> Vec<String> {
    let longs = arg.get_long().into_iter().chain(arg.get_all_aliases().unwrap_or_default());
    let short = arg.get_short().map(|short| format!("-{short}"));
    let place = arg.get_index().map(|index| format!("<{index}>"));
    longs.map(|long| format!("--{long}")).chain(short).chain(place).collect()
}

fn facts(command: &Command) -> Vec<String> {
    let name = command.get_bin_name().unwrap_or("sakshi");
    let required = command.get_arguments().filter(|arg| arg.is_required_set());
    let required = Vec::from_iter(required.flat_map(spellings)).join(" ");
    let mut facts = vec![format!("{name} requires: [{required}]")];
    facts.extend(command.get_all_aliases().map(|alias| format!("{name} alias {alias}")));
    for arg in command.get_arguments().filter(|arg| arg.get_id() != "help") {
        let takes = arg.get_num_args().unwrap_or_default();
        let kind = match (takes.min_values(), takes.max_values()) {
            (_, 0) => "switch",
            (0, _) => "optional value",
            (_, 1) => "value",
            _ => "values",
        };
        for spelling in spellings(arg) {
            facts.push(format!("{name} {spelling}: {kind}"));
            let values = arg.get_possible_values().into_iter().filter(|_| takes.takes_values());
            facts.extend(values.map(|value| format!("{name} {spelling} = {}", value.get_name())));
        }
    }
    facts
}

#[test]
fn commands_and_flags_keep_their_promise() {
    ledger::hold("commands", &family(&tree()).into_iter().flat_map(facts).collect());
}
