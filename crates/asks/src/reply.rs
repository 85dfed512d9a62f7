//! A person's answer: what it picks, what it means, and whether it is kept.

use jiff::Timestamp;
use sakshi_language::assent::{Assent, assent_in, plain_answer};
use sakshi_model::question::{Permission, QuestionKind};
use sakshi_secrets::redact;
use serde::Serialize;

use crate::{AskError, AskRecord, AskState, Effect, Grant, Proposal, StoredAnswer, StoredAsk};

pub(crate) const LONGEST_ANSWER: usize = 8 << 10;

/// What a person typed or chose.
#[derive(Debug, Clone, Copy)]
pub struct UserReply<'a> {
    /// A label or its unique start in any case, a number from 1, or their own words.
    pub text: &'a str,
    /// Keep it as a grant. The answers "always" and "never" are kept anyway.
    pub keep: bool,
    /// It was typed as a refusal, so it chooses no option that allows a command.
    pub is_refusal: bool,
}

impl<'a> UserReply<'a> {
    /// A reply that is not asked to be kept.
    pub fn new(text: &'a str) -> Self {
        Self { text, keep: false, is_refusal: false }
    }

    /// What it means for an ask. It is an error if that needs no answer, or if it is unclear.
    pub fn parse(self, record: &AskRecord) -> Result<ParsedReply, AskError> {
        if !record.state.is_waiting() {
            return Err(AskError(too_late(record)));
        }
        let said = redact(self.text.trim());
        if record.rule.is_some() {
            return decision(&record.ask.options, &said).map_err(AskError);
        }
        let mut option = meant(record, &said, self.is_refusal).map_err(AskError)?;
        let mut text = option.map_or(&*said, |place| &record.ask.options[place]);
        let permission = Permission::of(text);
        let allows = (record.matter == QuestionKind::Permission).then(|| permission.allows());
        let is_kept =
            self.keep || permission.is_kept() || (allows.is_none() && lasting(&said).is_some());
        let is_unkeepable =
            is_kept && (record.is_remote() || (allows == Some(true) && record.command.is_none()));
        if let Some(allows) =
            allows.filter(|allows| is_unkeepable && (*allows || permission.is_kept()))
        {
            let place = usize::from(!allows);
            (text, option) = (Permission::ALL[place].label(), Some(place));
        }
        Ok(ParsedReply { text: text.to_owned(), option, allows, is_kept, is_unkeepable })
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Answered {
    #[serde(flatten)]
    pub ask: StoredAsk,
    pub grant: Option<Grant>,
    /// It was to be kept and counts once, since its command holds a secret or is too long to keep,
    /// or since it is another machine's ask.
    #[serde(rename = "unkeepable")]
    pub is_unkeepable: bool,
}

/// What a reply comes to.
#[derive(Debug)]
pub struct ParsedReply {
    /// The option's label, or the user's own words.
    pub text: String,
    /// The option, from 0.
    pub option: Option<usize>,
    /// For a permission: whether it lets the command run.
    pub allows: Option<bool>,
    /// It is meant to be kept as a grant.
    pub is_kept: bool,
    pub is_unkeepable: bool,
}

impl AskRecord {
    /// Closes it with this machine's answer. Returns the grant to keep, with its question's key.
    pub fn take_reply(&mut self, reply: ParsedReply, at: Timestamp) -> Option<(String, Grant)> {
        let ParsedReply { text, option, allows, is_kept, is_unkeepable } = reply;
        let effect = match allows {
            Some(true) => Effect::Always,
            Some(false) => Effect::Never,
            None => Effect::Answer,
        };
        let kept = (is_kept && !is_unkeepable).then(|| Grant::kept(self, effect, &text, at));
        let grant = kept.as_ref().map(|(_, grant)| grant.id.clone());
        self.answer =
            Some(StoredAnswer { text, option, allows, grant, by: None, is_teammates: false, at });
        // What comes of a proposal is a memory, and there is no answer to revoke.
        self.is_spent |= self.rule.is_some();
        self.close(AskState::Answered, at);
        kept
    }
}

/// The answer to a proposal is a yes or a no. Other words decide nothing, and nothing is kept as a grant.
fn decision(options: &[String], said: &str) -> Result<ParsedReply, String> {
    let is_named = |place: &usize| {
        !said.starts_with(char::is_alphabetic) || options[*place].eq_ignore_ascii_case(said)
    };
    let plain = || assent_in(said, "").filter(|_| plain_answer(said).is_some());
    let place = match (pick(options, said)?.filter(is_named), plain()) {
        (Some(place), _) => place,
        (_, Some(Assent::Yes)) => Proposal::YES,
        (_, Some(Assent::No)) => Proposal::YES + 1,
        _ if said.eq_ignore_ascii_case("n") => Proposal::YES + 1,
        _ => {
            return Err(format!(
                "`{said}` is no plain yes or no, and nothing is recorded; choose 1 or 2"
            ));
        }
    };
    let text = options.get(place).cloned().unwrap_or_default();
    Ok(ParsedReply {
        text,
        option: Some(place),
        allows: None,
        is_kept: false,
        is_unkeepable: false,
    })
}

fn too_late(record: &AskRecord) -> String {
    let id = record.id();
    match &record.answer {
        Some(StoredAnswer { text, by, grant, .. }) => {
            let by = by.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
            let way_back = match grant.as_deref().unwrap_or(id) {
                _ if record.is_spent || record.is_remote() => String::new(),
                name => format!("; `sakshi grants revoke {name}` takes that back"),
            };
            format!("ask {id} has been answered already{by}, with `{text}`{way_back}")
        }
        None => format!("ask {id} needs no answer; `sakshi inbox {id}` says why"),
    }
}

/// True for "always", false for "never", and `None` for anything else.
fn lasting(said: &str) -> Option<bool> {
    let said = said.trim_end_matches(['.', '!']);
    [("always", true), ("never", false)]
        .into_iter()
        .find_map(|(word, is_yes)| said.eq_ignore_ascii_case(word).then_some(is_yes))
}

/// The same as [`pick`], with what "always" and "never" mean for this ask.
fn meant(record: &AskRecord, said: &str, is_refusal: bool) -> Result<Option<usize>, String> {
    let options = &record.ask.options;
    let picked = pick(options, said)?;
    let labelled = |label: &str| options.iter().position(|it| it.eq_ignore_ascii_case(label));
    Ok(match (picked, lasting(said)) {
        _ if record.matter == QuestionKind::Permission => {
            return permission_meant(options, picked, said, is_refusal);
        }
        // "Sí" chooses "Yes", and not the label that happens to begin so.
        _ if let Some(place) = alike(options, said) => Some(place),
        (None, Some(true)) => labelled("yes").or(Some(record.ask.recommended)),
        (None, Some(false)) => labelled("no"),
        _ => picked,
    })
}

/// The one option that says the same plain yes or no, in whichever language.
fn alike(options: &[String], said: &str) -> Option<usize> {
    let is_label = options.iter().any(|label| label.to_lowercase() == said.to_lowercase());
    // More than a word may say more than the label does.
    let is_bare = !said.trim_end_matches(['.', '!']).contains([' ', ',', '，', '、']);
    let is_yes = plain_answer(said).filter(|_| is_bare && !is_label)?;
    let says_so = |label: &str| plain_answer(label.split([',', '，', '、']).next()?);
    let mut places = (0..options.len()).filter(|place| says_so(&options[*place]) == Some(is_yes));
    places.next().filter(|_| places.next().is_none())
}

/// Only an option's number, or whole words of its label, allow a command. Words that could be meant
/// as a yes record nothing, since they are no refusal either.
fn permission_meant(
    options: &[String],
    picked: Option<usize>,
    said: &str,
    is_refusal: bool,
) -> Result<Option<usize>, String> {
    let label = picked.map(|place| options[place].as_str());
    let stops_in_word = label.and_then(|label| label.get(said.len()..)).is_some_and(|rest| {
        said.starts_with(char::is_alphabetic) && rest.starts_with(char::is_alphabetic)
    });
    let is_unclear = match label.map(Permission::of) {
        // "n" is no, and no grant for ever.
        _ if said.eq_ignore_ascii_case("n") => {
            return Ok(options.iter().position(|it| it == Permission::Refuse.label()));
        }
        Some(option) => option.allows() && (is_refusal || stops_in_word),
        None => plain_answer(said).unwrap_or_else(|| is_stray_word(said)),
    };
    if is_unclear {
        return Err(format!(
            "`{said}` chooses no option, and nothing is recorded; choose 1 to allow the command once, or 2 to refuse it"
        ));
    }
    Ok(picked)
}

fn is_stray_word(said: &str) -> bool {
    let word = said.trim_end_matches(['.', '!']).to_ascii_lowercase();
    word.bytes().all(|byte| byte.is_ascii_alphabetic())
        && !["no", "nope", "deny", "reject", "decline", "stop", "dont"].contains(&word.as_str())
}

/// The option that was meant, or `None` for the person's own words. A label comes before a number,
/// so that options which are themselves numbers can all be chosen.
fn pick(options: &[String], said: &str) -> Result<Option<usize>, String> {
    if said.is_empty() {
        return Err("`answer`: it is blank".to_owned());
    }
    if said.len() > LONGEST_ANSWER {
        return Err(format!("`answer`: it is longer than {} KiB", LONGEST_ANSWER >> 10));
    }
    let lower = said.to_lowercase();
    let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<usize> {
        (0..options.len()).filter(|place| fits(&options[*place])).collect()
    };
    let named = [matching(&|it| it == said), matching(&|it| it.to_lowercase() == lower)];
    if let Some(&[place]) = named.iter().map(Vec::as_slice).find(|found| found.len() == 1) {
        return Ok(Some(place));
    }
    let digits = said.strip_prefix(['-', '+']).unwrap_or(said).trim_end_matches(['.', ')']);
    if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
        let number = digits.parse().ok().filter(|_| !said.starts_with('-'));
        let number: Option<usize> = number.filter(|it| (1..=options.len()).contains(it));
        let wrong =
            || format!("there is no option {said}; they are numbered 1 to {}", options.len());
        return number.map(|number| Some(number - 1)).ok_or_else(wrong);
    }
    match matching(&|it| it.to_lowercase().starts_with(&lower))[..] {
        [] => Ok(None),
        [place] => Ok(Some(place)),
        [first, second, ..] => Err(format!(
            "`{said}` could be `{}` or `{}`; give more of it, or its number",
            options[first], options[second]
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::pick;

    #[test]
    fn a_reply_is_an_option_or_words_or_an_error() {
        let options = ["Keep it", "Keep it for now", "Étendre", "1"].map(String::from);
        let picked = [("keep IT", 0), ("2", 1), ("2.", 1), ("keep it f", 1), ("éT", 2), ("1", 3)];
        for (said, place) in picked {
            assert_eq!(pick(&options, said), Ok(Some(place)), "{said}");
        }
        for said in ["2 weeks", "keep it until May", "-"] {
            assert_eq!(pick(&options, said), Ok(None), "{said}");
        }
        for said in ["", "0", "5", "-2", "99999999999999999999999", "keep"] {
            assert!(pick(&options, said).is_err(), "{said}");
        }
    }
}
