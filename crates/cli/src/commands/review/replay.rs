//! Replays one session through the loop.

use std::collections::HashMap;

use sakshi_hosts::{Entry, Format, Session};
use sakshi_store::Project;
use sakshi_supervisor::event::{Event, EventKind};
use sakshi_supervisor::{Policy, Supervisor};

use super::account::{Account, Detail};
use super::learning::{self, Taught};

/// These bounds keep memory flat however long a transcript is.
const MOST_NOTES: usize = 2_000;
const MOST_WARNINGS: usize = 20;
/// Of a benchmark's run that has ended, only the account is kept.
const MOST_TRAJECTORIES: usize = 500_000;

/// What becomes of the notes that a run teaches.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Notes {
    Kept,
    Dropped,
}

pub(super) struct Replay {
    pub(super) accounts: Vec<Account>,
    pub(super) warnings: Vec<String>,
    /// Each with the place of the account whose run taught it.
    pub(super) taught: Vec<(usize, Taught)>,
}

impl Replay {
    /// `advance` is told how many more bytes have been read.
    pub(super) fn of(
        mut session: Session,
        policy: &Policy,
        detail: Detail,
        notes: Notes,
        advance: &impl Fn(u64),
    ) -> Self {
        let (files, layout) = (session.files().to_vec(), session.layout());
        let new_account = |file: usize, event: Option<&Event>| {
            let form = (files[file].format, layout);
            Account::new(files[file].path.display().to_string(), form, event, detail)
        };
        let whole_path = files[0].path.canonicalize().unwrap_or_default();
        let name = sakshi_store::memory::Memory::id_from(whole_path.as_os_str().as_encoded_bytes());
        let mut supervisor = Supervisor::new(policy).named(&name);
        let mut replay = Self { accounts: Vec::new(), warnings: Vec::new(), taught: Vec::new() };
        let most_notes = if notes == Notes::Kept { MOST_NOTES } else { 0 };
        let mut homes = HashMap::new();
        let (mut places, mut roots) = (HashMap::new(), HashMap::new());
        let (mut broken_lines, mut reported) = (0, 0);
        while let Some((file, entry)) = session.next() {
            match entry {
                Entry::Event(mut event) => {
                    let format = files[file].format;
                    // The runs of a benchmark know nothing of each other, even in one file.
                    if format.is_trajectory() && event.kind == EventKind::Start {
                        if let Some(account) = replay.accounts.last_mut() {
                            account.set_receipt(supervisor.receipt(account.run.as_deref()));
                            account.close();
                            supervisor = Supervisor::new(policy).named(&name);
                        }
                        places.clear();
                    }
                    // Live, a host's project is the whole working tree around its starting folder.
                    if let Some(start) = event
                        .project
                        .take_if(|_| format != Format::Events && !format.is_trajectory())
                    {
                        let root = |start: &String| Project::named(start).root().map(String::from);
                        event.project.clone_from(roots.entry(start).or_insert_with_key(root));
                    }
                    // A host's file is one run even if a resumed session renames itself.
                    let run = event.run.clone().filter(|_| format == Format::Events);
                    let place = *places.entry((file, run)).or_insert_with(|| {
                        replay.accounts.push(new_account(file, Some(&event)));
                        replay.accounts.len() - 1
                    });
                    let mut verdict = supervisor.observe(&event);
                    if let Some(project) =
                        event.project.as_ref().filter(|_| !homes.contains_key(&event.run))
                    {
                        homes.insert(event.run.clone(), project.clone());
                    }
                    let room = most_notes.saturating_sub(replay.taught.len());
                    for mut note in verdict.learned.drain(..).take(room) {
                        learning::date(&mut note, &files[file].path);
                        replay.taught.push((place, (homes.get(&event.run).cloned(), note)));
                    }
                    replay.accounts[place].record(&event, verdict, detail);
                }
                Entry::Warning(warning) => {
                    broken_lines += 1;
                    if broken_lines <= MOST_WARNINGS {
                        let file = files[file].path.display();
                        replay.warnings.push(format!("{file}:{}: {}", warning.line, warning.cause));
                    }
                }
            }
            if supervisor.is_full() || replay.accounts.len() > MOST_TRAJECTORIES {
                let most =
                    if supervisor.is_full() { Supervisor::MOST_RUNS } else { MOST_TRAJECTORIES };
                let file = files[file].path.display();
                let warning =
                    format!("{file}: skipped the rest, after more than {most} runs; split it");
                replay.warnings.push(warning);
                break;
            }
            if session.bytes_read() - reported > 1 << 20 {
                advance(
                    session.bytes_read() - std::mem::replace(&mut reported, session.bytes_read()),
                );
            }
        }
        advance(session.bytes_read() - reported);
        if broken_lines > MOST_WARNINGS {
            let (file, more) = (files[0].path.display(), broken_lines - MOST_WARNINGS);
            replay.warnings.push(format!("{file}: {more} more lines could not be read"));
        }
        let is_alone = replay.accounts.len() == 1;
        let ended = if files[0].format.is_trajectory() {
            replay.accounts.len().saturating_sub(1)
        } else {
            0
        };
        for account in
            replay.accounts[ended..].iter_mut().filter(|it| it.agent.is_none() || is_alone)
        {
            account.set_receipt(supervisor.receipt(account.run.as_deref()));
        }
        replay.accounts.iter_mut().for_each(Account::close);
        if replay.accounts.is_empty() {
            replay.accounts.push(new_account(0, None));
        }
        replay
    }
}
