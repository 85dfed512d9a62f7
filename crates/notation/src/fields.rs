//! Reading the fields of a record, and noting what could not be read.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use crate::annotation::{Affect, Flag, Granularity, Marker, is_name};
use crate::head::{Annotation, Head};
use crate::kind::{Kind, Tier};
use crate::line::{Line, Role, lines};
use crate::statement::{Cite, Triplet};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Fields {
    pub(crate) kind: Option<Kind>,
    pub(crate) domain: Option<String>,
    pub(crate) body: String,
    pub(crate) location: Option<String>,
    pub(crate) granularity: Option<Granularity>,
    pub(crate) affect: Option<Affect>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) derived_from: Vec<String>,
    pub(crate) source: Option<String>,
    pub(crate) refs: Vec<String>,
    pub(crate) hint: Option<String>,
    pub(crate) triplets: Vec<Triplet>,
    pub(crate) cites: Vec<Cite>,
}

impl Fields {
    pub(crate) fn tier(&self) -> Tier {
        self.kind.map_or(Tier::One, Kind::tier)
    }

    pub(crate) fn drop_duplicates(&mut self) {
        keep_firsts(&mut self.flags);
        keep_firsts(&mut self.derived_from);
        keep_firsts(&mut self.refs);
    }

    /// Takes an annotation's value, or returns `None` if it is malformed.
    fn annotate(&mut self, &Annotation { marker, value, .. }: &Annotation<'_>) -> Option<()> {
        let names = || -> Option<Vec<String>> {
            value.split(',').map(|name| is_name(name).then(|| name.to_owned())).collect()
        };
        match marker {
            Marker::Granularity => {
                let level = value.parse().ok().filter(|_| value.len() == 1)?;
                self.granularity = Some(Granularity::from_level(level)?);
            }
            Marker::Affect => self.affect = Some(Affect::parse(value)?),
            Marker::Flags => {
                self.flags
                    .extend(value.split(',').map(Flag::from_tag).collect::<Option<Vec<_>>>()?);
            }
            Marker::DerivedFrom => self.derived_from.extend(names()?),
            Marker::Refs => self.refs.extend(names()?),
            Marker::Source => self.source = Some(value.to_owned()),
            Marker::Location => self.location = Some(value.to_owned()),
        }
        Some(())
    }
}

pub(crate) fn keep_firsts<T: Clone + Eq + Hash>(items: &mut Vec<T>) {
    if items.len() > 1 {
        let mut seen = HashSet::new();
        items.retain(|item| seen.insert(item.clone()));
    }
}

/// A text's fields, with the places that validation needs.
#[derive(Debug, Default)]
pub(crate) struct Reading<'a> {
    pub(crate) fields: Fields,
    pub(crate) head: Head<'a>,
    pub(crate) malformed: Vec<(Marker, Range<usize>)>,
    pub(crate) repeated: Vec<Range<usize>>,
    pub(crate) short_triplets: Vec<Range<usize>>,
    pub(crate) first_hint: Option<Range<usize>>,
    pub(crate) strays: Vec<Line<'a>>,
}

impl<'a> Reading<'a> {
    pub(crate) fn of(text: &'a str) -> Reading<'a> {
        let mut reading = Reading::default();
        let mut lines = lines(text).filter(|line| !line.role.is_dropped());
        if let Some(first) = lines.next() {
            reading.read_head(Head::of(&first));
            reading.read_rest(lines);
        }
        reading
    }

    fn read_head(&mut self, head: Head<'a>) {
        self.fields.kind = head.kind;
        self.fields.domain = head.domain.map(str::to_owned);
        self.fields.body = head.body.to_owned();
        let mut taken = Vec::new();
        for annotation in &head.annotations {
            if taken.contains(&annotation.marker) {
                self.repeated.push(annotation.span.clone());
                continue;
            }
            if !annotation.marker.may_repeat() {
                taken.push(annotation.marker);
            }
            if self.fields.annotate(annotation).is_none() {
                self.malformed.push((annotation.marker, annotation.span.clone()));
            }
        }
        self.fields.drop_duplicates();
        self.head = head;
    }

    fn read_rest(&mut self, lines: impl Iterator<Item = Line<'a>>) {
        let mut hint = Vec::new();
        let mut in_hint = false;
        for line in lines {
            in_hint &= line.role == Role::Unmarked;
            match line.role {
                Role::Hint(text) => {
                    self.first_hint.get_or_insert(line.span());
                    hint.push(text);
                    in_hint = true;
                }
                Role::Triplet(text) => match Triplet::parse(text) {
                    Some(triplet) => self.fields.triplets.push(triplet),
                    None => self.short_triplets.push(line.span()),
                },
                Role::Cite(text) => self.fields.cites.extend(Cite::parse(text)),
                _ if in_hint => hint.push(line.indented),
                _ => self.strays.push(line),
            }
        }
        if !hint.is_empty() {
            self.fields.hint = Some(hint.join("\n").trim_matches('\n').to_owned());
        }
    }

    pub(crate) fn has_triplet_line(&self) -> bool {
        !self.fields.triplets.is_empty() || !self.short_triplets.is_empty()
    }
}
