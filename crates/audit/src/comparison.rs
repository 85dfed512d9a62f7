//! Pairs the definitions of two versions, and says which lines each has lost and gained.

use foldhash::{HashMap, HashMapExt, HashSet};

use crate::Key;
use crate::lines::Lines;
use crate::outline::{Outline, Unit};

/// Only so many new definitions are tried as the successor of one that is gone.
const MOST_CANDIDATES: usize = 50;

/// One version of a definition.
#[derive(Debug)]
pub(crate) struct Side<'a> {
    pub(crate) lines: &'a Lines<'a>,
    pub(crate) unit: &'a Unit,
    /// The lines whose code the other version lacks.
    pub(crate) changed: Vec<usize>,
    /// The lines whose comment it lacks.
    pub(crate) comments: Vec<usize>,
}

/// A definition that differs. One that is absent from a version is empty there.
#[derive(Debug)]
pub(crate) struct Pair<'a> {
    pub(crate) old: Side<'a>,
    pub(crate) new: Side<'a>,
    /// What holds the new one.
    pub(crate) container: &'a Unit,
}

impl<'a> Side<'a> {
    fn against(own: (&'a Lines<'a>, &'a Unit), other: (&Lines<'_>, &Unit)) -> Self {
        let differing = |key: fn(&Lines<'_>, usize) -> Option<Key>| {
            let keyed = |(lines, unit): (&Lines<'_>, &Unit)| {
                Vec::from_iter(unit.lines.iter().filter_map(|at| Some((key(lines, *at)?, *at))))
            };
            let own = keyed(own);
            let other = if own.is_empty() { Vec::new() } else { keyed(other) };
            surplus(&own, &other, |it| it.0).into_iter().map(|it| it.1).collect()
        };
        Self {
            lines: own.0,
            unit: own.1,
            changed: differing(|lines, at| (!lines.code(at).is_empty()).then(|| lines.all[at].key)),
            comments: differing(|lines, at| {
                Some(lines.all[at].comment).filter(|it| !it.is_empty()).map(Key::of)
            }),
        }
    }

    pub(crate) fn exists(&self) -> bool {
        !self.unit.lines.is_empty()
    }

    pub(crate) fn is_changed(&self, line: usize) -> bool {
        self.changed.binary_search(&line).is_ok()
    }

    /// All its code, so that the breaks between lines do not count.
    fn code(&self) -> impl Iterator<Item = u8> {
        let bytes = self.unit.lines.iter().flat_map(|at| self.lines.code(*at));
        bytes.copied().filter(|it| !b" ,;()".contains(it))
    }
}

impl Pair<'_> {
    pub(crate) fn is_for_tests(&self) -> bool {
        self.old.unit.is_for_tests || self.new.unit.is_for_tests
    }

    /// Whether more than its comments and its layout differs.
    pub(crate) fn changes_code(&self) -> bool {
        !self.old.code().eq(self.new.code())
    }
}

/// The items of one list that the other has fewer of. What both have at their ends is matched first.
pub(crate) fn surplus<'a, T>(own: &'a [T], other: &[T], key: impl Fn(&T) -> Key) -> Vec<&'a T> {
    let is_shared = |(a, b): &(&T, &T)| key(a) == key(b);
    let start = own.iter().zip(other).take_while(is_shared).count();
    let (own, other) = (&own[start..], &other[start..]);
    let end = own.iter().rev().zip(other.iter().rev()).take_while(is_shared).count();
    let (own, other) = (&own[..own.len() - end], &other[..other.len() - end]);
    if other.len() <= 1 && own.iter().all(|it| other.iter().all(|other| key(it) != key(other))) {
        return own.iter().collect();
    }
    let mut left = HashMap::<Key, u32>::with_capacity(other.len());
    other.iter().for_each(|it| *left.entry(key(it)).or_default() += 1);
    let is_extra =
        |it: &&T| left.get_mut(&key(it)).filter(|it| **it > 0).map(|it| *it -= 1).is_none();
    own.iter().filter(is_extra).collect()
}

pub(crate) fn pairs<'a>(
    old: &'a Outline<'a>,
    new: &'a Outline<'a>,
    absent: &'a Unit,
) -> Vec<Pair<'a>> {
    // As a rule most are still in their places.
    let in_place = old.units.iter().zip(&new.units).take_while(|(a, b)| {
        a.name == b.name
            && (a.content == b.content || old.units.len() == new.units.len() || a.header.is_none())
    });
    let mut matched = Vec::from_iter(in_place);
    let mut gone = Vec::from_iter(&old.units[matched.len()..]);
    let mut fresh = Vec::from_iter(&new.units[matched.len()..]);
    match_by(&mut gone, &mut fresh, &mut matched, |it| (it.content, it.is_test));
    match_by(&mut gone, &mut fresh, &mut matched, |it| it.name.as_str());
    // One of two that were the same is no loss.
    let kept = HashSet::from_iter(
        matched.iter().filter(|_| !gone.is_empty()).map(|(_, it)| (it.content, it.parent)),
    );
    gone.retain(|it| !kept.contains(&(it.content, it.parent)));
    // What is left may have been renamed.
    let body = |outline: &Outline<'_>, unit: &Unit| -> HashSet<Key> {
        let solid = unit.body().filter(|at| outline.lines.code(*at).len() > 3);
        solid.map(|at| outline.lines.all[at].key).collect()
    };
    let tried = if gone.is_empty() { 0 } else { MOST_CANDIDATES };
    let mut bodies = Vec::from_iter(fresh.iter().take(tried).map(|it| body(new, it)));
    for unit in gone {
        let own = if bodies.is_empty() { HashSet::default() } else { body(old, unit) };
        let is_like = |(other, lines): (&&Unit, &HashSet<Key>)| {
            let is_named_alike = !unit.name.is_empty()
                && other.name.to_lowercase().contains(&unit.name.to_lowercase());
            other.is_container == unit.is_container
                && match own.len().max(lines.len()) {
                    0 => true,
                    most => {
                        own.intersection(lines).count() * 3 >= most * 2
                            || (is_named_alike && !other.is_test)
                    }
                }
        };
        let place = fresh.iter().zip(&bodies).position(is_like);
        place.into_iter().for_each(|at| _ = bodies.remove(at));
        matched.push((unit, place.map_or(absent, |at| fresh.remove(at))));
    }
    matched.extend(fresh.into_iter().map(|unit| (absent, unit)));
    matched.retain(|(a, b)| (a.content, a.is_test) != (b.content, b.is_test));
    let pair = |(a, b): (&'a Unit, &'a Unit)| Pair {
        old: Side::against((&old.lines, a), (&new.lines, b)),
        new: Side::against((&new.lines, b), (&old.lines, a)),
        container: &new.units[b.parent],
    };
    matched.into_iter().map(pair).collect()
}

fn match_by<'a, K: std::hash::Hash + Eq>(
    gone: &mut Vec<&'a Unit>,
    fresh: &mut Vec<&'a Unit>,
    matched: &mut Vec<(&'a Unit, &'a Unit)>,
    key: impl Fn(&'a Unit) -> K,
) {
    let mut waiting = HashMap::<K, Vec<&Unit>>::with_capacity(gone.len());
    gone.drain(..).rev().for_each(|unit| waiting.entry(key(unit)).or_default().push(unit));
    fresh.retain(|unit| {
        let earlier = waiting.get_mut(&key(unit)).and_then(Vec::pop);
        earlier.map(|it| matched.push((it, unit))).is_none()
    });
    gone.extend(waiting.into_values().flatten());
    gone.sort_by_key(|it| it.header);
}
