//! Tests that stand in comments: Rust's and Python's doctests, and the output of Go's examples.

use crate::comparison::{Pair, Side};
use crate::pattern::{Patterns, patterns, says};
use crate::{Key, Rule, Sign};

const ASSERTIONS: Patterns =
    patterns!["^/// *assert*!(", "^//! *assert*!(", "^>>> ", "^// output:"];
/// The line after one of these is what must be printed.
const PROMPTS: Patterns = patterns!["^>>> ", "^// output:"];
const FENCES: Patterns = patterns!["^//*```$", "^//*```rust$"];
const IDLE_FENCES: Patterns =
    patterns!["^//*```*ignore$", "^//*```*no_run", "^//*```*should_panic"];

pub(crate) fn find(pair: &Pair<'_>, signs: &mut Vec<Sign>, gained: &mut Vec<Key>) {
    let (old, new) = (&pair.old, &pair.new);
    if !old.exists() || !new.exists() || old.comments.is_empty() {
        return;
    }
    let text = |side: &Side<'_>, at: usize| side.lines.all[at].text.to_owned();
    let with = |side: &Side<'_>, patterns| {
        side.comments.iter().copied().find(|at| says(&text(side, *at), patterns))
    };
    let demands = |side: &Side<'_>| {
        let is_demand = |at: &usize| {
            says(&text(side, *at), ASSERTIONS) || (*at > 0 && says(&text(side, at - 1), PROMPTS))
        };
        Vec::from_iter(side.comments.iter().copied().take(200).filter(is_demand))
    };
    let (lost, added) = (demands(old), demands(new));
    gained.extend(added.iter().map(|at| Key::of(text(new, *at))));
    if let Some(line) = with(old, FENCES).and(with(new, IDLE_FENCES)) {
        let mark = Some(Key::of(new.lines.all[line].comment));
        signs.push(Sign { mark, ..Sign::at(Rule::TestSkipped, new, line) });
    } else if let Some(was) = lost.first().map(|at| text(old, *at)) {
        let sign = match added.first() {
            Some(&line) => {
                Sign::new(Rule::ExpectationChanged, line).changing(&was, &text(new, line))
            }
            None => Sign::new(Rule::AssertionRemoved, new.unit.lines[0]).quoting(&was),
        };
        signs.push(Sign { lost: vec![Key::of(was)], needs_failure: true, ..sign });
    }
}
