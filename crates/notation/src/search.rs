//! A record's words without the notation's marks.

use crate::annotation::Marker;
use crate::body::Body;
use crate::edge::Relation;
use crate::fields::Reading;
use crate::head::Head;
use crate::kind::{Kind, Tier, Version};
use crate::record::Record;

impl Record {
    /// The text to index for search: domain, terms, location, source, references, hint, triplets and
    /// cites, one to a line. It leaves out tags, operators, `G:`, `A:`, `F:`, the ids after `<=@`,
    /// and the predicates `leads_to` and `chosen_over`. Plain prose is returned whole.
    pub fn searchable(&self) -> String {
        let marked = self.kind().is_some() || self.hint().is_some() || !self.triplets().is_empty();
        if self.version() == Version::V1 && !marked {
            return self.text().to_owned();
        }
        let reading = Reading::of(self.text());
        let mut words = head_words(&reading.head);
        words.extend(reading.strays.iter().flat_map(|line| head_words(&Head::of(line))));
        words.extend(self.hint());
        let operators = [Relation::LeadsTo, Relation::ChosenOver].map(Relation::predicate);
        for triplet in self.triplets() {
            words.push(triplet.subject());
            words.extend(Some(triplet.predicate()).filter(|word| !operators.contains(word)));
            words.push(triplet.object());
        }
        let short = reading.short_triplets.into_iter();
        words.extend(short.map(|span| self.text()[span].trim_start_matches("[TRIPLET]")));
        for cite in self.cites() {
            words.push(cite.file());
            words.extend(cite.remark());
        }
        words.join("\n")
    }
}

fn head_words<'a>(head: &Head<'a>) -> Vec<&'a str> {
    let body = Body::parse(head.body, head.kind.map_or(Tier::One, Kind::tier));
    let named = head.annotations.iter().filter_map(|annotation| {
        matches!(annotation.marker, Marker::Location | Marker::Source | Marker::Refs)
            .then_some(annotation.value)
    });
    head.domain.into_iter().chain(body.terms().map(|term| term.text)).chain(named).collect()
}
