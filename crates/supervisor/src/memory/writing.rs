//! What was learned, as SSL v0.4.

use jiff::Timestamp;
use sakshi_appraisal::Tone;
use sakshi_notation::{Affect, Draft, Granularity, Kind, Phrase};

use crate::digest::Digest;
use crate::text::excerpt;

use super::consolidation::Source;
use super::episode::{Cure, Fix, predicate};
use super::mending::Mended;
use super::preference::Preference;
use super::reading::SAID;
use super::trap::Target;
use super::{Note, NoteKind};

/// A head quotes this much of a command or an error. The lines below it hold them whole.
pub(super) const HEAD_QUOTE: usize = 70;
const MOST_STEPS: usize = 5;

/// Where, when and with what feeling something was learned.
pub(super) struct Occasion {
    run: String,
    at: Timestamp,
    feeling: Tone,
}

impl Occasion {
    pub(super) fn new(session: &str, at: Timestamp, feeling: Tone) -> Self {
        Self { run: source_name(session), at, feeling }
    }
}

/// The name by which a session's lessons give it as their source.
pub fn source_name(session: &str) -> String {
    let session = crate::run::short_name(session);
    format!("run-{}", sakshi_notation::name(if session.is_empty() { "unnamed" } else { &session }))
}

fn id(kind: NoteKind, identity: Digest) -> String {
    let letter = match kind {
        NoteKind::Preference => 'p',
        NoteKind::Episode => 'e',
        NoteKind::Claim => 'c',
        NoteKind::Procedure => 'o',
    };
    format!("{letter}{:010x}", identity.low_bits(40))
}

fn note(kind: NoteKind, identity: Digest, draft: Draft, run: &str, at: Timestamp) -> Option<Note> {
    let text = draft.build().ok()?.text().to_owned();
    Some(Note { id: id(kind, identity), text, kind, is_global: false, run: run.to_owned(), at })
}

fn quote(text: &str) -> Phrase {
    Phrase::code(&excerpt(text, HEAD_QUOTE))
}

pub(super) fn preference(preference: &Preference, occasion: &Occasion) -> Option<Note> {
    let Preference { said, directive } = preference;
    let choose = |choice| Draft::choice(Kind::Preference, "user", choice);
    let mut draft = match (&directive.preferred[..], &directive.avoided[..]) {
        ([chosen], [Target::Command(other)]) if !directive.is_qualified => {
            choose(Phrase::words(chosen)).with_alternative(other)
        }
        _ => choose(Phrase::words(said)),
    };
    draft = draft.with_affect(Affect::clamped(occasion.feeling.valence, occasion.feeling.arousal));
    draft = draft.with_source(&occasion.run).with_triplet("user", SAID, said);
    for words in &directive.preferred {
        draft = draft.with_triplet("user", "prefers", words);
    }
    for target in &directive.avoided {
        let predicate = if matches!(target, Target::File(_)) { "protects" } else { "avoids" };
        draft = draft.with_triplet("user", predicate, target.text());
    }
    let identity = preference.identity().and([u8::from(directive.is_global)]);
    let note = note(NoteKind::Preference, identity, draft, &occasion.run, occasion.at)?;
    Some(Note { is_global: directive.is_global, ..note })
}

pub(super) fn episode(Mended { fix, arousal }: &Mended, occasion: &Occasion) -> Option<Note> {
    // The relief of the fix, and as much arousal as the failure ever had.
    let affect = Affect::clamped(occasion.feeling.valence, occasion.feeling.arousal.max(*arousal));
    let draft = fix_draft(Kind::Solution, fix, affect)
        .with_granularity(Granularity::Episode)
        .with_derived_from([&occasion.run]);
    note(NoteKind::Episode, fix.identity(), draft, &occasion.run, occasion.at)
}

fn cure_phrase(fix: &Fix) -> Option<Phrase> {
    fix.cures.first().map(|cure| match cure {
        Cure::Edited(file) => Phrase::words(&format!("edit `{}`", excerpt(file, HEAD_QUOTE))),
        cure => quote(cure.triplet().1),
    })
}

fn fix_draft(kind: Kind, fix: &Fix, affect: Affect) -> Draft {
    let links = [quote(&fix.command), quote(&fix.error)].into_iter().chain(cure_phrase(fix));
    let facts = [(predicate::COMMAND, &*fix.command), (predicate::ERROR, &*fix.error)].into_iter();
    let facts = facts.chain(fix.cures.iter().map(Cure::triplet));
    let facts = facts.chain(fix.signature.as_deref().map(|it| (predicate::SIGNATURE, it)));
    let draft = Draft::chain(kind, &fix.program, links).with_affect(affect);
    facts.fold(draft, |draft, (predicate, object)| {
        draft.with_triplet(&fix.program, predicate, object)
    })
}

fn mean_affect(sources: &[Source]) -> Affect {
    let mean = |of: fn(Affect) -> f64| {
        sources.iter().map(|it| of(it.reading.affect())).sum::<f64>() / sources.len() as f64
    };
    Affect::clamped(mean(Affect::valence), mean(Affect::arousal))
}

fn ids(sources: &[Source]) -> impl Iterator<Item = &str> {
    sources.iter().map(|source| source.lesson.id.as_str())
}

pub(super) fn claim(fix: &Fix, family: Digest, episodes: &[Source], latest: &Note) -> Option<Note> {
    let draft = fix_draft(Kind::Pattern, fix, mean_affect(episodes))
        .with_granularity(Granularity::Claim)
        .with_derived_from(ids(episodes))
        .with_triplet(&fix.program, predicate::RUNS, &fix.runs?.to_string());
    note(NoteKind::Claim, family, draft, &latest.run, latest.at)
}

pub(super) fn procedure(claims: &[Source], latest: &Note) -> Option<Note> {
    let claims = &claims[..claims.len().min(MOST_STEPS)];
    let Fix { program, command, .. } = &claims.first()?.fix;
    let subject = quote(command);
    let mut draft = Draft::chain(
        Kind::Pattern,
        program,
        [subject, Phrase::words("a known error"), Phrase::words("its fix")],
    )
    .with_granularity(Granularity::Procedure)
    .with_affect(mean_affect(claims))
    .with_derived_from(ids(claims));
    draft = draft.with_triplet(program, predicate::COMMAND, command);
    for Source { fix, .. } in claims {
        draft = draft.with_hint(&format!(
            "{}: {}",
            excerpt(&fix.error, HEAD_QUOTE),
            fix.cure_words("; ")
        ));
        let (predicate, cure) = fix.cures.first()?.triplet();
        draft = draft.with_triplet(program, predicate, cure);
    }
    note(NoteKind::Procedure, Digest::of(command), draft, &latest.run, latest.at)
}
