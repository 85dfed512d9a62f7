//! Whether a rewrite may take the place of its original.

use std::collections::HashSet;

use crate::annotation::{Granularity, name};
use crate::draft::names;
use crate::kind::{Kind, Version};
use crate::literal::{Kept, Literal, LiteralKind, gather};
use crate::problem::{Problem, Rule, excerpt};
use crate::record::Record;
use crate::statement::Triplet;

/// Instructions for a model that rewrites a memory as v0.4: the notation, the rules that
/// [`check_rewrite`] enforces, and examples. How memories and answers are framed is up to the caller.
pub const REWRITE_GUIDE: &str = include_str!("guide.md");

/// Each literal is searched for in the whole rewrite, so this bound keeps the check linear.
const MOST_LITERALS: usize = 1000;

/// A reason to refuse a rewrite. It displays as one line that says how to mend it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The rewrite is not valid v0.4.
    #[error("line {} is not valid v0.4: {}", .0.line, .0.message)]
    Invalid(Problem),
    /// It has no triplet line.
    #[error("there is no triplet; add a line `[TRIPLET] subject predicate object`")]
    NoTriplet,
    /// A triplet of the original is gone, or has lost its date.
    #[error("the triplet {} is lost; copy its line unchanged", excerpt(&.0.to_string()))]
    LostTriplet(Triplet),
    /// It is `G:1` or above without `<=@`.
    #[error("`G:{}` needs `<=@` with a known source; if there is none, write `G:0`", .0.level())]
    NoProvenance(Granularity),
    /// This name after `<=@` is neither the original's nor a known source.
    #[error("{} is not a known source; take it out of `<=@`, and write `G:0` if none is left", excerpt(.0))]
    InventedProvenance(String),
    /// This `src:` is neither in the original nor a known source.
    #[error("the original does not mention {}; remove the `src:`", excerpt(.0))]
    InventedSource(String),
    /// This tag, domain, annotation or cite of the original is gone or changed.
    #[error("the original's {} is lost or changed; copy it unchanged", excerpt(.0))]
    Dropped(String),
    /// Code, a formula, a path or a number is gone or changed.
    #[error("the {} {} is lost or changed; {}", .0.kind, excerpt(&.0.text), remedy(.0.kind))]
    Lost(Literal),
    /// The original has more than 1,000 literals, which is too many for one record.
    #[error("the original has too many exact values for one record; leave it as it is")]
    TooLarge,
}

fn remedy(kind: LiteralKind) -> &'static str {
    match kind {
        LiteralKind::Number | LiteralKind::Name => "copy it as it stands",
        LiteralKind::Block => {
            "copy its lines, indented as they are, after `[ε]` in a Tier 1 record"
        }
        _ => "copy it exactly, between backticks or after `[ε]`",
    }
}

/// Every reason why `rewrite` may not replace `original`; none if it may.
///
/// `known_sources` are the ids and references that the memory is known to come from. The check is of
/// form: it cannot tell whether the words mean the same, or whether two numbers changed places.
pub fn check_rewrite(
    original: &Record,
    rewrite: &Record,
    known_sources: &[String],
) -> Vec<Violation> {
    let faults = rewrite.faults().iter().filter(|fault| fault.rule != Rule::NoProvenance);
    let mut violations: Vec<_> = faults.cloned().map(Violation::Invalid).collect();
    if rewrite.version() == Version::V1 {
        return violations;
    }
    violations.extend(triplets(original, rewrite));
    violations.extend(provenance(original, rewrite, known_sources));
    let kept: HashSet<_> = marks(rewrite).into_iter().collect();
    violations.extend(
        marks_to_keep(original).filter(|mark| !kept.contains(mark)).map(Violation::Dropped),
    );

    let literals = gather(original);
    if literals.len() > MOST_LITERALS {
        violations.push(Violation::TooLarge);
    } else {
        violations.extend(Kept::by(rewrite).lacks(literals).into_iter().map(Violation::Lost));
    }
    violations
}

fn triplets(original: &Record, rewrite: &Record) -> Vec<Violation> {
    let mut kept = HashSet::new();
    for new in rewrite.triplets() {
        // A rewrite may add a date.
        kept.extend(
            [new.since(), None].map(|since| (new.subject(), new.predicate(), new.object(), since)),
        );
    }
    let is_lost = |old: &&Triplet| {
        !kept.contains(&(old.subject(), old.predicate(), old.object(), old.since()))
    };
    let lost = original.triplets().iter().filter(is_lost).cloned().map(Violation::LostTriplet);
    kept.is_empty().then_some(Violation::NoTriplet).into_iter().chain(lost).collect()
}

fn provenance(original: &Record, rewrite: &Record, known_sources: &[String]) -> Vec<Violation> {
    let mut violations = Vec::new();
    if rewrite.derived_from().is_empty() {
        let inferred = rewrite.granularity().filter(|&level| level > Granularity::Atom);
        violations.extend(inferred.map(Violation::NoProvenance));
    }
    // Read from the text, so that a list which is malformed or in the wrong place counts too.
    let lists = original.text().split_whitespace().filter_map(|word| word.strip_prefix("<=@"));
    let allowed: HashSet<_> =
        names(known_sources).chain(lists.flat_map(|list| list.split(',')).map(name)).collect();
    let invented = rewrite.derived_from().iter().filter(|id| !allowed.contains(*id));
    violations.extend(invented.cloned().map(Violation::InventedProvenance));

    let is_grounded = |source: &&str| {
        known_sources.iter().any(|known| known == source) || Kept::mentions(original.text(), source)
    };
    let invented = rewrite.source().filter(|source| !is_grounded(source));
    violations.extend(invented.map(|source| Violation::InventedSource(source.to_owned())));
    violations
}

/// The tag, domain, annotations and cites of a record, each as it is written alone.
fn marks(record: &Record) -> Vec<String> {
    let mut marks = Vec::new();
    marks.extend(record.kind().map(|kind| format!("[{kind}]")));
    marks.extend(record.cites().iter().map(|cite| format!("[CITE] {cite}")));
    if record.version() == Version::V1 {
        return marks;
    }
    marks.extend(record.domain().map(|domain| format!("[{domain}]")));
    marks.extend(record.location().map(|location| format!("@{location}")));
    marks.extend(record.granularity().map(|level| format!("G:{}", level.level())));
    marks.extend(record.affect().map(|affect| format!("A:{affect}")));
    marks.extend(record.flags().iter().map(|flag| format!("F:{}", flag.tag())));
    marks.extend(record.derived_from().iter().map(|id| format!("<=@{id}")));
    marks.extend(record.source().map(|source| format!("src:{source}")));
    marks.extend(record.refs().iter().map(|id| format!("→@{id}")));
    marks
}

/// [`marks`], less those that a rewrite may have to change.
fn marks_to_keep(original: &Record) -> impl Iterator<Item = String> {
    let retagged =
        original.kind().filter(|&kind| kind == Kind::Learn || original.breaks(Rule::HintOnTierTwo));
    let unfounded = original
        .granularity()
        .filter(|&level| level > Granularity::Atom && original.derived_from().is_empty());
    let free = [
        retagged.map(|kind| format!("[{kind}]")),
        unfounded.map(|level| format!("G:{}", level.level())),
    ];
    marks(original).into_iter().filter(move |mark| !free.iter().flatten().any(|free| free == mark))
}
