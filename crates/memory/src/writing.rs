//! What was learned, as SSL v0.4.

use jiff::Timestamp;
use sakshi_appraisal::Tone;
use sakshi_model::{LessonKind, NewLesson};
use sakshi_notation::{Affect, Draft, Granularity, Kind, Phrase};
use sakshi_text::{Digest, excerpt};

use crate::consolidation::FixLesson;
use crate::episode::{Cure, Fix, HEAD_QUOTE, predicate};
use crate::fixes::FoundFix;
use crate::parsed_lesson::SAID;
use crate::preference::Preference;
use crate::trap::Target;

const MOST_STEPS: usize = 5;

/// Where, when and with what feeling something was learned.
pub(crate) struct Origin {
    run: String,
    at: Timestamp,
    feeling: Tone,
}

impl Origin {
    pub(crate) fn new(session: &str, at: Timestamp, feeling: Tone) -> Self {
        Self { run: source_name(session), at, feeling }
    }
}

/// The name by which a session's lessons give it as their source.
pub fn source_name(session: &str) -> String {
    let session = short_name(session);
    format!("run-{}", sakshi_notation::name(if session.is_empty() { "unnamed" } else { &session }))
}

fn id(kind: LessonKind, identity: Digest) -> String {
    let letter = match kind {
        LessonKind::Preference => 'p',
        LessonKind::Episode => 'e',
        LessonKind::Claim => 'c',
        LessonKind::Procedure => 'o',
    };
    format!("{letter}{:010x}", identity.low_bits(40))
}

fn note(
    kind: LessonKind,
    identity: Digest,
    draft: Draft,
    run: &str,
    at: Timestamp,
) -> Option<NewLesson> {
    let (id, text) = (id(kind, identity), draft.build().ok()?.text().to_owned());
    Some(NewLesson { id, text, kind, is_global: false, run: run.to_owned(), at })
}

fn quote(text: &str) -> Phrase {
    Phrase::code(&excerpt(text, HEAD_QUOTE))
}

pub(crate) fn preference(preference: &Preference, origin: &Origin) -> Option<NewLesson> {
    let Preference { said, directive } = preference;
    let choose = |choice| Draft::choice(Kind::Preference, "user", choice);
    let mut draft = match (&directive.preferred[..], &directive.avoided[..]) {
        ([chosen], [Target::Command(other)]) if !directive.is_qualified => {
            choose(Phrase::words(chosen)).with_alternative(other)
        }
        _ => choose(Phrase::words(said)),
    };
    draft = draft.with_affect(Affect::clamped(origin.feeling.valence, origin.feeling.arousal));
    draft = draft.with_source(&origin.run).with_triplet("user", SAID, said);
    for words in &directive.preferred {
        draft = draft.with_triplet("user", "prefers", words);
    }
    for target in &directive.avoided {
        let predicate = if matches!(target, Target::File(_)) { "protects" } else { "avoids" };
        draft = draft.with_triplet("user", predicate, target.text());
    }
    let identity = preference.identity().and([u8::from(directive.is_global)]);
    let note = note(LessonKind::Preference, identity, draft, &origin.run, origin.at)?;
    Some(NewLesson { is_global: directive.is_global, ..note })
}

pub(crate) fn episode(FoundFix { fix, arousal }: &FoundFix, origin: &Origin) -> Option<NewLesson> {
    // The relief of the fix, and as much arousal as the failure ever had.
    let affect = Affect::clamped(origin.feeling.valence, origin.feeling.arousal.max(*arousal));
    let draft = fix_draft(Kind::Solution, fix, affect)
        .with_granularity(Granularity::Episode)
        .with_derived_from([&origin.run]);
    note(LessonKind::Episode, fix.identity(), draft, &origin.run, origin.at)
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

fn mean_affect(sources: &[FixLesson]) -> Affect {
    let mean = |of: fn(Affect) -> f64| {
        sources.iter().map(|it| of(it.parsed.affect())).sum::<f64>() / sources.len() as f64
    };
    Affect::clamped(mean(Affect::valence), mean(Affect::arousal))
}

fn ids(sources: &[FixLesson]) -> impl Iterator<Item = &str> {
    sources.iter().map(|source| source.lesson.id.as_str())
}

pub(crate) fn claim(
    fix: &Fix,
    family: Digest,
    episodes: &[FixLesson],
    latest: &NewLesson,
) -> Option<NewLesson> {
    let draft = fix_draft(Kind::Pattern, fix, mean_affect(episodes))
        .with_granularity(Granularity::Claim)
        .with_derived_from(ids(episodes))
        .with_triplet(&fix.program, predicate::RUNS, &fix.runs?.to_string());
    note(LessonKind::Claim, family, draft, &latest.run, latest.at)
}

pub(crate) fn procedure(claims: &[FixLesson], latest: &NewLesson) -> Option<NewLesson> {
    let claims = &claims[..claims.len().min(MOST_STEPS)];
    let Fix { program, command, .. } = &claims.first()?.fix;
    let links = [quote(command), Phrase::words("a known error"), Phrase::words("its fix")];
    let mut draft = Draft::chain(Kind::Pattern, program, links)
        .with_granularity(Granularity::Procedure)
        .with_affect(mean_affect(claims))
        .with_derived_from(ids(claims));
    draft = draft.with_triplet(program, predicate::COMMAND, command);
    for FixLesson { fix, .. } in claims {
        let error = excerpt(&fix.error, HEAD_QUOTE);
        draft = draft.with_hint(&format!("{error}: {}", fix.cure_words("; ")));
        let (predicate, cure) = fix.cures.first()?.triplet();
        draft = draft.with_triplet(program, predicate, cure);
    }
    note(LessonKind::Procedure, Digest::of(command), draft, &latest.run, latest.at)
}

/// A session's name, fit to be kept with what it teaches.
pub fn short_name(session: &str) -> String {
    excerpt(&sakshi_secrets::redact(session), 60)
}
