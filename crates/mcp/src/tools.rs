//! The tools. None answers an ask, grants a permission or confirms a memory.

mod ask;
pub(crate) mod ceremony;
mod deliberate;
mod memory;
mod recall;
mod receipt;
mod reflect;
mod report;

use crate::Failure;
use crate::tool::Entry;

pub(crate) const ALL: [Entry; 13] = [
    Entry::of::<reflect::Reflect>(),
    Entry::of::<report::Appraise>(),
    Entry::of::<report::Transform>(),
    Entry::of::<deliberate::Deliberate>(),
    Entry::of::<receipt::Receipt>(),
    Entry::of::<ask::Ask>(),
    Entry::of::<memory::Remember>(),
    Entry::of::<recall::Recall>(),
    Entry::of::<memory::Revise>(),
    Entry::of::<memory::Connect>(),
    Entry::of::<memory::Forget>(),
    Entry::of::<ceremony::Batch>(),
    Entry::of::<ceremony::Rewrite>(),
];

fn within(key: &str, value: f64, (least, most): (f64, f64)) -> Result<f64, Failure> {
    if (least..=most).contains(&value) {
        Ok(value)
    } else {
        Err(format!("`{key}`: it is from {least} to {most}, not {value}").into())
    }
}

/// Ids are printed after a `#`, which may be copied with them.
fn bare(id: &str) -> &str {
    id.strip_prefix('#').unwrap_or(id)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_hooks_know_every_tool_as_our_own() {
        assert_eq!(super::ALL.map(|tool| tool.name), sakshi_supervisor::introspection::OWN_TOOLS);
    }
}
