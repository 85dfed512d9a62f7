//! A lesson in other words must still stop what it stopped.

use sakshi_notation::Triplet;

use crate::parsed_lesson::{DISCOURAGES, FORBIDS, ParsedLesson, RECOMMENDS};
use crate::trap::Target;
use crate::{PROCEDURE, cues};

/// `record`, with the triplets added that it needs to warn of all that `original` warned of, and
/// as firmly. Where no triplet can do that, the error is a command or a file that is at stake.
pub fn keep_warnings(original: &str, record: &str) -> Result<String, String> {
    let [old, new] = [original, record].map(|text| ParsedLesson::of(text).trap);
    let is_reversed = |it: &&Target| {
        let is_it = |words: &String| words == it.text();
        new.preferred.iter().any(is_it) && !old.preferred.iter().any(is_it)
    };
    if let Some(reversed) = old.avoided.iter().find(is_reversed) {
        return Err(reversed.text().to_owned());
    }

    let is_as_firm = old.is_qualified == new.is_qualified;
    let lost = old.avoided.iter().filter(|it| !is_as_firm || !new.avoided.contains(it));
    let predicate = |target: &Target| match target {
        Target::File(_) => "protects",
        _ if is_as_firm => "avoids",
        _ if old.is_qualified => DISCOURAGES,
        _ => FORBIDS,
    };
    // `uv pip` must not come to be taken for the `pip` that it replaces.
    let wraps = |words: &str| {
        let mut wrong = old.avoided.iter().flat_map(|it| it.text().split(' '));
        wrong.any(|wrong| words.split(' ').any(|word| word == wrong))
    };
    let excused = old.preferred.iter().filter(|it| !new.preferred.contains(it) && wraps(it));
    let facts =
        lost.map(|it| (predicate(it), it.text())).chain(excused.map(|it| (RECOMMENDS, &**it)));
    let mut mended = record.to_owned();
    for (predicate, words) in facts {
        mended.extend(Triplet::new("user", predicate, words).map(|it| format!("\n[TRIPLET] {it}")));
    }

    let (kept, kept_cues) = (ParsedLesson::of(&mended).trap, cues(&mended));
    let is_lost =
        |it: &&Target| kept.is_qualified != old.is_qualified || !kept.avoided.contains(it);
    let lost_cue =
        || cues(original).into_iter().find(|it| it != PROCEDURE && !kept_cues.contains(it));
    let lost = old.avoided.iter().find(is_lost).map(|it| it.text().to_owned()).or_else(lost_cue);
    lost.map_or(Ok(mended), Err)
}
