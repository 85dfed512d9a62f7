//! A lesson in other words must still stop what it stopped.

use sakshi_notation::{Record, Triplet};
use sakshi_rules::Rule;

use crate::parsed_lesson::{DISCOURAGES, ENFORCES, FORBIDS, ParsedLesson, RECOMMENDS};
use crate::trap::{Ban, Target};
use crate::{PROCEDURE, cues, is_tables};

/// `record`, with the triplets added that it needs to warn of all that `original` warned of, and
/// as firmly. Where no triplet can do that, the error is a command or a file that is at stake.
pub fn keep_warnings(original: &str, record: &str) -> Result<String, String> {
    let [old, new] = [original, record].map(|text| ParsedLesson::of(text).trap);
    // A whole rule is added only here, so that no rewrite can slip one in.
    let [had, has] = [original, record].map(Record::parse);
    let is_added = |it: &Triplet| it.predicate() == ENFORCES && !had.triplets().contains(it);
    if is_tables(record) || has.triplets().iter().any(is_added) {
        return Err("only its own rules".to_owned());
    }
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

    for ban in unmatched(&old.stated, &mended) {
        let json = serde_json::to_string(&ban.rule).unwrap_or_default();
        mended.extend(Triplet::new("user", ENFORCES, &json).map(|it| format!("\n[TRIPLET] {it}")));
    }
    if let Some(lost) = unmatched(&old.stated, &mended).pop() {
        return Err(lost.name);
    }

    let (kept, kept_cues) = (ParsedLesson::of(&mended).trap, cues(&mended));
    let is_lost =
        |it: &&Target| kept.is_qualified != old.is_qualified || !kept.avoided.contains(it);
    let lost_cue =
        || cues(original).into_iter().find(|it| it != PROCEDURE && !kept_cues.contains(it));
    let lost = old.avoided.iter().find(is_lost).map(|it| it.text().to_owned()).or_else(lost_cue);
    lost.map_or(Ok(mended), Err)
}

/// What these rules ban, and the text does not in the same way.
fn unmatched(rules: &[Rule], text: &str) -> Vec<Ban> {
    let essence =
        |ban: &Ban| Rule { instead: Vec::new(), reason: String::new(), ..ban.rule.clone() };
    let kept = Vec::from_iter(ParsedLesson::of(text).trap.bans().iter().map(essence));
    rules.iter().flat_map(Ban::all_of).filter(|ban| !kept.contains(&essence(ban))).collect()
}

#[cfg(test)]
mod tests {
    use super::keep_warnings;
    use crate::bans;

    const RECORD: &str =
        "[PREFERENCE] [env] secrets→private G:0 A:0,0\n[TRIPLET] env holds secrets";

    #[test]
    fn a_rewrite_keeps_a_rule_of_any_kind_and_can_add_none() {
        for original in ["Never read `.env`.", "Run `make lint` before finishing."] {
            let kept = keep_warnings(original, RECORD).unwrap();
            assert!(bans(original).firm);
            assert_eq!(bans(&kept).targets, bans(original).targets, "{kept}");
        }
        for added in ["[TRIPLET] user\tenforces {\"command\":\"ls\"}", "[[rules]]\ncommand = 'ls'"]
        {
            assert!(keep_warnings("Secrets are private.", &format!("{RECORD}\n{added}")).is_err());
        }
    }
}
