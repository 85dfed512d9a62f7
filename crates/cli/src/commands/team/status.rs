//! `sakshi team status`: how this machine stands with its team.

use sakshi_live::membership::{MemberStatus, TeamClient};
use sakshi_store::team::Unsent;
use sakshi_team::{Protection, TeamError};
use serde_json::json;

use crate::places;
use crate::terminal::{self, ago, counted, wrap};

const MARGIN: usize = 10;

/// Such as "2 lessons and 1 ask".
pub(super) fn waiting(Unsent { memories, asks, .. }: Unsent) -> Option<String> {
    let counts = [(memories, "lesson"), (asks, "ask")].into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts.map(|(count, noun)| counted(count.into(), noun)).collect();
    (!counts.is_empty()).then(|| counts.join(" and "))
}

pub(super) fn run(team: &TeamClient<'_>, is_json: bool) -> anyhow::Result<()> {
    let (status, error) = team.status()?;
    let cause = error.as_ref().map(ToString::to_string);
    let Some(MemberStatus { membership, shares, unsent, members, protection, synced }) = status
    else {
        let sentence = "This machine is in no team. `sakshi team --help` says how to join one.";
        terminal::print_either(is_json, &json!({"joined": false, "error": cause}), sentence)?;
        return outcome(error);
    };
    let fallback = team.policy.team().fallback_interrupts;
    if is_json {
        terminal::print_json([json!({
            "joined": true,
            "address": membership.address,
            "tls": protection.map(|it| it != Protection::Plain),
            "name": membership.name,
            "members": members,
            "shared": shares,
            "unsent": unsent,
            "synced": synced,
            "fallback_interrupts": fallback,
            "error": cause,
        })])?;
        return outcome(error);
    }
    let way = protection.map_or("", |it| match it {
        Protection::Plain => ", in plain text",
        Protection::Encrypted => ", over TLS with an unchecked certificate",
        Protection::KnownAuthority => ", over TLS with an unchecked host name",
        Protection::Verified => ", over verified TLS",
    });
    let others = members.map(|it| format!("; {} in the last week", counted(it.into(), "machine")));
    let share = |it: &sakshi_store::team::Share| {
        format!("{} as {}", places::abbreviate(it.project.as_ref()), it.key)
    };
    let mut shared: Vec<_> = shares.iter().map(share).collect();
    shared
        .extend(shares.is_empty().then(|| "nothing; `sakshi team share` shares a project".into()));
    let fallback = counted(fallback.into(), "interruption");
    let rows = [
        ("Database", vec![format!("{}{way}", membership.address)]),
        ("Member", vec![format!("{}{}", membership.name, others.unwrap_or_default())]),
        ("Shared", shared),
        ("Synced", vec![synced.map_or_else(|| "never".to_owned(), ago)]),
        ("Unsent", vec![waiting(unsent).unwrap_or_else(|| "nothing".to_owned())]),
        ("Fallback", vec![format!("{fallback} a day while the database is away")]),
    ];
    let draw = |(name, texts): &(&str, Vec<String>)| {
        let lines = texts.iter().flat_map(|text| wrap(text, terminal::width() - MARGIN));
        terminal::labelled(name, MARGIN, lines)
    };
    terminal::print(rows.iter().flat_map(draw))?;
    outcome(error)
}

fn outcome(error: Option<TeamError>) -> anyhow::Result<()> {
    error.map_or(Ok(()), |error| Err(error.into()))
}
