//! `sakshi debate`: one debate in, its decision out.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::bail;
use sakshi_parliament::{Debate, archetype_key};
use serde_json::Value;

use crate::html::HtmlFlag;
use crate::input;
use crate::json::Document;
use crate::terminal;

const LARGEST_DEBATE: u64 = 1 << 20;
/// Each voice argues about each action, and each argument repeats the voice's words.
const MOST_ARGUMENTS: usize = 10_000;
const LONGEST_WORDS: usize = 4 << 10;
const MOST_WARNINGS: usize = 20;

const FORMAT: &str = r#"The debate is one JSON object:

  {"goal": "Get home",
   "voices": [{"name": "Fear", "archetype": "dark", "valence": -0.8, "strength": 1}],
   "actions": [{"name": "Shortcut", "affinity": {"dark": 1}}, {"name": "Road"}]}

A voice argues strength x relevance x valence x affinity, and the highest sum wins.
Optional: a voice's "criterion", "kind": "belief" and "veto": THRESHOLD; the debate's
"relevance": {ARCHETYPE: 0..1} and "commitment": {"action": NAME, "bonus": NUMBER}."#;

#[derive(clap::Args)]
#[command(after_help = FORMAT)]
pub(crate) struct Args {
    /// The debate as JSON; standard input if absent or `-`
    file: Option<PathBuf>,
    /// Print the decision as one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlFlag,
}

pub(crate) fn run(args: &Args) -> anyhow::Result<()> {
    if let (Some(_), Some(other)) = (&args.file, args.html.input()) {
        bail!("the name of a page ends in .html, and {} does not", other.display());
    }
    let (name, text) = input::read(
        args.file.as_ref().or(args.html.input()).map(PathBuf::as_path),
        LARGEST_DEBATE,
    )?;
    if text.trim().is_empty() {
        bail!("{name} is empty; `sakshi debate --help` shows what a debate looks like");
    }
    let document = Document { name: &name, first_line: 1, text: &text };
    let debate: Debate = document.parse(&text)?;
    check_size(&debate, &document)?;
    let ignored = ignored_keys(&document.parse(&text)?, &serde_json::to_value(&debate)?, "");
    for key in ignored.iter().take(MOST_WARNINGS) {
        let place = document.place_of(key);
        terminal::warning(&format!("{place}: `{key}` is not a known key and is ignored"));
    }
    if let more @ 1.. = ignored.len().saturating_sub(MOST_WARNINGS) {
        terminal::warning(&format!("{name}: {more} more keys are ignored"));
    }
    let decision = match debate.decide() {
        Ok(decision) => decision,
        Err(invalid) => bail!("{}: {invalid}", document.place_of(&invalid.key)),
    };

    for (key, effect) in unmatched_archetypes(&debate) {
        terminal::warning(&format!("{}: `{key}` {effect}", document.place_of(&key)));
    }

    if args.html.is_set() {
        args.html.write(&sakshi_web::debate_page(&decision)?)
    } else if args.json {
        terminal::print_json([decision])
    } else {
        terminal::print([terminal::debate::draw(&decision, terminal::width()).join("\n")])
    }
}

fn check_size(debate: &Debate, document: &Document) -> anyhow::Result<()> {
    let Debate { voices, actions, .. } = debate;
    if voices.len().max(1).saturating_mul(actions.len()) > MOST_ARGUMENTS {
        let (name, voices, actions) = (document.name, voices.len(), actions.len());
        bail!(
            "{name}: {voices} voices times {actions} actions are more than {MOST_ARGUMENTS} arguments"
        );
    }
    let of_voices = voices.iter().enumerate().flat_map(|(index, voice)| {
        let criterion = voice.criterion.as_deref().unwrap_or_default();
        [("voices", index, "name", &*voice.name), ("voices", index, "criterion", criterion)]
    });
    let of_actions =
        actions.iter().enumerate().map(|(index, it)| ("actions", index, "name", &*it.name));
    let Some((list, index, field, _)) =
        of_voices.chain(of_actions).find(|(.., words)| words.len() > LONGEST_WORDS)
    else {
        return Ok(());
    };
    let key = format!("{list}[{index}].{field}");
    let place = document.place_of(&key);
    bail!("{place}: `{key}` is longer than {} KiB", LONGEST_WORDS >> 10)
}

/// The places where an archetype is named on one side only, as a mistyped one is.
fn unmatched_archetypes(debate: &Debate) -> Vec<(String, &'static str)> {
    let Debate { voices, actions, relevance, .. } = debate;
    let voiced: HashSet<_> = voices.iter().map(|it| archetype_key(&it.archetype)).collect();
    let offered = actions.iter().flat_map(|it| it.affinity.keys());
    let offered: HashSet<_> = offered.map(|name| archetype_key(name)).collect();
    let silent =
        (0..).zip(voices).filter(|(_, it)| !offered.contains(&archetype_key(&it.archetype)));
    let effect = "is in no action's affinity, so the voice is silent";
    let silent = silent.map(|(index, _)| (format!("voices[{index}].archetype"), effect));
    let tables =
        (0..).zip(actions).map(|(at, it)| (format!("actions[{at}].affinity"), &it.affinity));
    let idle = tables.chain([("relevance".to_owned(), relevance)]).flat_map(|(path, table)| {
        let names = table.keys().filter(|name| !voiced.contains(&archetype_key(name)));
        names.map(move |name| {
            (format!("{path}.{name}"), "is no voice's archetype, and has no effect")
        })
    });
    silent.chain(idle).take(MOST_WARNINGS).collect()
}

/// The paths in `given` that reading it left behind. A misspelt `veto` must not pass in silence.
fn ignored_keys(given: &Value, understood: &Value, path: &str) -> Vec<String> {
    let mut ignored = Vec::new();
    match (given, understood) {
        (Value::Object(given), Value::Object(understood)) => {
            for (key, value) in given.iter().filter(|(_, value)| !value.is_null()) {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                match understood.get(key) {
                    Some(kept) => ignored.extend(ignored_keys(value, kept, &path)),
                    None => ignored.push(path),
                }
            }
        }
        (Value::Array(given), Value::Array(understood)) => {
            for (index, (value, kept)) in given.iter().zip(understood).enumerate() {
                ignored.extend(ignored_keys(value, kept, &format!("{path}[{index}]")));
            }
        }
        _ => {}
    }
    ignored
}
