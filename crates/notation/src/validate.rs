//! Which version a text is in, and what keeps it from being valid v0.4.

use crate::annotation::{Granularity, Marker};
use crate::code;
use crate::fields::Reading;
use crate::kind::{Tier, Version};
use crate::line::Role;
use crate::operator::ARROWS;
use crate::problem::{Problem, Rule, excerpt};

impl Reading<'_> {
    pub(crate) fn version(&self) -> Version {
        if self.head.find(Marker::Granularity).is_some() {
            Version::V4
        } else if self.head.find(Marker::Affect).is_some() {
            Version::V3
        } else if self.has_marks() && self.prose().is_empty() {
            Version::V2
        } else {
            Version::V1
        }
    }

    fn has_marks(&self) -> bool {
        let fields = &self.fields;
        fields.kind.is_some()
            || fields.hint.is_some()
            || self.has_triplet_line()
            || self.body_has(&["→"])
            || fields.domain.is_some() && (fields.location.is_some() || self.body_has(&ARROWS))
    }

    fn body_has(&self, signs: &[&str]) -> bool {
        let masked = code::masked(self.head.body);
        signs.iter().any(|sign| masked.contains(sign))
    }

    pub(crate) fn faults(&self, text: &str, version: Version) -> Vec<Problem> {
        if version == Version::V1 {
            // A list of all that prose lacks would help nobody.
            let span =
                self.prose().first().map_or(self.head.span.clone(), |first| first.span.clone());
            let what =
                if self.head.text.is_empty() { "there is no record" } else { "this is prose" };
            let message = format!("{what}; write `[domain] subject→action→result G:0 A:0,0.1`");
            return vec![Problem::new(Rule::Prose, span, message)];
        }
        let mut faults = self.unreadable(text);
        faults.extend(self.missing());
        faults.extend(self.prose());
        if let (Tier::Two, Some(span)) = (self.fields.tier(), &self.first_hint) {
            let message = "a DECISION, PREFERENCE or FAILURE takes no hint; \
                           move it into the head as a reason after `|`, with code between backticks";
            faults.push(Problem::new(Rule::HintOnTierTwo, span.clone(), message));
        }
        faults
    }

    pub(crate) fn warnings(&self, version: Version) -> Vec<Problem> {
        let mut warnings = Vec::new();
        if version == Version::V1 {
            return warnings;
        }
        let (body, start, end) = (self.head.body, self.head.body_start, self.head.span.end);
        if !body.is_empty() && !self.body_has(&ARROWS) {
            let advice = match self.fields.tier() {
                Tier::One => {
                    Some("the body has no arrow; say what leads to what, as in `cause→effect`")
                }
                Tier::Two if self.body_has(&[">", "|", "+"]) => None,
                Tier::Two => Some("the body has no operator; write `choice>alternative|reason`"),
            };
            warnings.extend(
                advice.map(|advice| Problem::new(Rule::NoArrow, start..start + body.len(), advice)),
            );
        }
        if self.fields.granularity == Some(Granularity::Episode) {
            warnings.extend(self.no_provenance());
        }
        if !self.has_triplet_line() {
            let message = "there is no triplet; add a line `[TRIPLET] subject predicate object`";
            warnings.push(Problem::new(Rule::NoTriplet, end..end, message));
        }
        warnings
    }

    fn unreadable(&self, text: &str) -> Vec<Problem> {
        let malformed = self.malformed.iter().map(|(marker, span)| {
            let message =
                format!("{} is malformed; {}", excerpt(&text[span.clone()]), form(*marker));
            Problem::new(Rule::MalformedAnnotation, span.clone(), message)
        });
        let repeated = self.repeated.iter().map(|span| {
            let word = excerpt(&text[span.clone()]);
            let message =
                format!("{word} repeats an annotation that is allowed once; keep one of them");
            Problem::new(Rule::RepeatedAnnotation, span.clone(), message)
        });
        let short = self.short_triplets.iter().map(|span| {
            let message = "a triplet has three parts; write `[TRIPLET] subject predicate object`";
            Problem::new(Rule::ShortTriplet, span.clone(), message)
        });
        malformed.chain(repeated).chain(short).collect()
    }

    fn missing(&self) -> Vec<Problem> {
        let head = &self.head;
        let mut faults = Vec::new();
        let mut lacks = |rule, at: usize, message| faults.push(Problem::new(rule, at..at, message));
        if head.domain.is_none() {
            let message =
                "there is no domain; put one word in brackets before the body, such as `[build]`";
            lacks(Rule::NoDomain, head.body_start, message);
        }
        if head.body.is_empty() {
            let message = "the body is empty; say what was learned before the annotations";
            lacks(Rule::EmptyBody, head.body_start, message);
        }
        if head.find(Marker::Granularity).is_none() {
            let message =
                "there is no granularity; end the line with one of `G:0` (a single fact) to `G:4`";
            lacks(Rule::NoGranularity, head.span.end, message);
        }
        if head.find(Marker::Affect).is_none() {
            let message =
                "there is no affect; end the line with valence and arousal, such as `A:+0.3,0.2`";
            lacks(Rule::NoAffect, head.span.end, message);
        }
        if self.fields.granularity >= Some(Granularity::Claim) {
            faults.extend(self.no_provenance());
        }
        faults
    }

    fn no_provenance(&self) -> Option<Problem> {
        let level = self.head.find(Marker::Granularity)?;
        self.head.find(Marker::DerivedFrom).is_none().then(|| {
            let message = format!(
                "`G:{}` names no sources; add `<=@id` for the memories it was inferred from",
                level.value
            );
            Problem::new(Rule::NoProvenance, level.span.clone(), message)
        })
    }

    fn prose(&self) -> Vec<Problem> {
        let markdown = self
            .head
            .markdown()
            .map(|span| (span, "a head is not Markdown; start it with `[domain]`"));
        let stop = self.head.full_stop().map(|span| {
            (span, "a full stop makes prose of the body; drop it, or put code between backticks")
        });
        let stray = self.strays.first().map(|line| match line.role {
            Role::Typed => {
                (line.span(), "a second record starts here; keep one record to a memory")
            }
            _ => (line.span(), "this line is stray; start it with `[ε]`, `[TRIPLET]` or `[CITE]`"),
        });
        let places = [markdown, stop, stray].into_iter().flatten();
        places.map(|(span, message)| Problem::new(Rule::Prose, span, message)).collect()
    }
}

fn form(marker: Marker) -> &'static str {
    match marker {
        Marker::Granularity => "write one of `G:0` to `G:4`",
        Marker::Affect => {
            "write valence from -1 to 1, a comma, and arousal from 0 to 1, such as `A:-0.2,0.5`"
        }
        Marker::Flags => {
            "the flags are ORIGIN, CORE, PIVOT, GENESIS and TURNING, with commas between"
        }
        Marker::DerivedFrom | Marker::Refs => {
            "write names of letters, digits, `_` and `-`, with commas between"
        }
        Marker::Source | Marker::Location => "write one word",
    }
}
