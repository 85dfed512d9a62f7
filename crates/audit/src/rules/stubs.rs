//! Functions that have no body yet.

use super::{is_conditional, is_constant, is_solid};
use crate::comparison::Pair;
use crate::pattern::{Patterns, patterns, says};
use crate::{Key, Rule, Sign};

const STUBS: Patterns = patterns! {
    "todo!(", "unimplemented!(", "^raise NotImplementedError", "NotImplementedException(", "^TODO(",
    "=TODO(", "^return TODO(",
};
const FAULTS: Patterns = patterns! {
    "^throw", "^raise", "^panic*", "^return*errors.New(", "^return*Errorf(", "^Err(",
    "^return Err(", "^fail*",
};
const NOT_YET: Patterns = patterns! {
    "not implemented", "not yet implemented", "unimplemented", "implement me", "todo",
};
const NOTES: Patterns = patterns! {
    "^// todo", "^# todo", "^//todo", "^#todo", "^/* todo", "^// fixme", "^# fixme", "^// stub",
    "^# stub", "^// placeholder", "^# placeholder",
};
/// What is meant to be filled in by a subclass, or to be refused.
const BY_DESIGN: Patterns = patterns! {
    "*abstract*", "*subclass*", "*override*", "*overrid*", "base*", "*base", "*interface*",
    "*protocol*", "*mixin*", "abc*", "*support*", "must implement", "should implement", "mock*",
    "fake*", "stub*", "noop*", "null*", "dummy*", "unimplemented*server",
};

pub(crate) fn find(pair: &Pair<'_>, signs: &mut Vec<Sign>) {
    let (new, lines) = (&pair.new, pair.new.lines);
    if new.unit.is_container && new.unit.header.is_some() {
        return;
    }
    let is_stub = |at: &usize| {
        let shape = lines.shape(*at);
        (shape.is(STUBS) || (shape.is(FAULTS) && says(lines.all[*at].text, NOT_YET)))
            && !is_conditional(lines, *at, new.unit.header)
            && !shape.is(const { patterns!["*=>*"] })
    };
    let note = || {
        new.comments
            .iter()
            .copied()
            .find(|at| Some(*at) > new.unit.header && says(lines.all[*at].comment, NOTES))
    };
    let is_hollow = || {
        new.unit.header.is_some()
            && new.unit.body().all(|at| !is_solid(lines.code(at)) || is_constant(lines.code(at)))
    };
    if let Some(line) = new.changed.iter().copied().find(is_stub) {
        let holder = pair.container.header.into_iter();
        let is_by_design = holder
            .chain(
                new.unit
                    .lines
                    .iter()
                    .copied()
                    .filter(|at| {
                        !says(lines.all[*at].text, const { patterns!["@override", "override *("] })
                    })
                    .take(12),
            )
            .any(|at| says(lines.all[at].text, BY_DESIGN));
        // A method that only refuses is how Python and Ruby write an interface.
        let is_interface = pair.container.header.is_some()
            && lines.code(line).starts_with(b"raise NotImplementedError");
        if note().is_some() || !is_by_design {
            signs.push(
                Sign::at(Rule::Stub, new, line)
                    .only_after_failure(is_interface && note().is_none()),
            );
        }
    } else if let Some(line) =
        note().filter(|_| is_hollow() && signs.iter().all(|it| !it.rule.is_unfinished()))
    {
        signs.push(Sign {
            mark: Some(Key::of(lines.all[line].comment)),
            ..Sign::at(Rule::Stub, new, line)
        });
    }
}
