//! Stores that sync through a map, which stands where the team's table does.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_recall::{
    Author, Change, FORGOTTEN_SUCCESSOR, Format, ImportFile, ImportOptions, Memory,
};
use sakshi_store::memory::{EncodedReplica, MemoryFilter};
use sakshi_store::team::{Membership, Share};

use crate::{Fixture, NOW};

type Table = BTreeMap<String, String>;

struct Member {
    fixture: Fixture,
    membership: Membership,
    share: Share,
}

impl Member {
    fn new(name: &str) -> Self {
        let (mut fixture, name) = (Fixture::new(), name.to_owned());
        let membership =
            Membership { team: "t".into(), address: "a".into(), member: name.clone(), name };
        let share = fixture
            .store
            .write(|it| it.join(&membership).and_then(|()| it.share(&fixture.project, "shop")));
        Self { share: share.unwrap(), fixture, membership }
    }

    fn merge(
        &mut self,
        table: &Table,
        ids: impl IntoIterator<Item = String>,
    ) -> Vec<EncodedReplica> {
        let encoded = |id| EncodedReplica { body: table.get(&id).cloned().unwrap_or_default(), id };
        let (replicas, who) =
            (Vec::from_iter(ids.into_iter().map(encoded)), (&self.membership, &self.share));
        let merged = self.fixture.store.write(|it| it.merge(who, &replicas, NOW)).unwrap();
        assert_eq!(merged.unreadable, 0);
        merged.outgoing
    }

    fn pull(&mut self, table: &Table) {
        self.merge(table, table.keys().cloned());
    }

    fn push(&mut self, table: &mut Table, is_acknowledged: bool) -> usize {
        let ids = self.fixture.store.unsent_memories(&self.share, "", 1000).unwrap();
        let outgoing = self.merge(table, ids);
        table.extend(outgoing.iter().map(|it| (it.id.clone(), it.body.clone())));
        if is_acknowledged {
            self.fixture.store.write(|it| it.memories_sent(&self.share, &outgoing)).unwrap();
        }
        outgoing.len()
    }

    fn all(&self) -> Vec<Memory> {
        let mut all = self
            .fixture
            .store
            .memories(Some(&self.fixture.project))
            .unwrap()
            .list(&MemoryFilter::default())
            .unwrap();
        all.sort_by(|a, b| a.id.cmp(&b.id));
        all
    }

    fn keep(&mut self, id: &str, text: &str) -> bool {
        let mut memory = Memory::new(text, Author::Person, NOW);
        memory.id = id.to_owned();
        let kept = self.fixture.store.write(|it| it.remember(Some(&self.fixture.project), memory));
        kept.unwrap().memory().is_some_and(|it| it.text == text)
    }

    fn change(&mut self, id: &str, change: Change) -> bool {
        self.fixture
            .store
            .write(|it| it.revise(Some(&self.fixture.project), id, [change], NOW))
            .is_ok()
    }

    fn forget(&mut self, id: &str) -> bool {
        self.fixture.store.forget(Some(&self.fixture.project), id).is_ok()
    }
}

/// Syncs until nobody has anything to say, which must not take long.
fn settle(members: &mut [Member], table: &mut Table) {
    for _ in 0..6 {
        let sync = |member: &mut Member| {
            member.pull(table);
            member.push(table, true)
        };
        if members.iter_mut().map(sync).sum::<usize>() == 0 {
            return;
        }
    }
    panic!("they never agree");
}

fn gist(memory: &Memory) -> impl PartialEq + std::fmt::Debug + use<> {
    let rivals = memory.history.iter().filter(|it| it.is_rival).map(|it| it.text.clone());
    let Memory { id, text, kind, tags, superseded_by, seen, .. } = memory.clone();
    (id, text, kind, BTreeSet::from_iter(tags), superseded_by, seen, BTreeSet::from_iter(rivals))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(10), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_interleaving_ends_in_agreement_with_no_text_lost(
        steps in prop::collection::vec((0..3_usize, 0..20_u8, 0..3_usize, 0..3_usize), 20..70),
    ) {
        let mut members = ["asha", "ben", "chen"].map(Member::new);
        let (mut table, mut backup) = (Table::new(), Table::new());
        let (mut written, mut forgotten) = (Vec::new(), BTreeSet::new());
        for (number, (who, what, which, other)) in steps.into_iter().enumerate() {
            let (member, id, text) = (&mut members[who], format!("n{which}"), format!("Text {number}"));
            match what {
                0..=2 => written.extend(member.keep(&id, &text).then_some((id, text))),
                3..=5 => written.extend(member.change(&id, Change::Text(text.clone())).then_some((id, text))),
                6 => drop(member.change(&id, Change::Tag(format!("t{other}")))),
                7 => drop(member.change(&id, Change::Untag(format!("t{other}")))),
                8 | 9 => drop(member.change(&id, Change::SupersededBy(Some(format!("n{other}"))))),
                10 => drop(member.change(&id, Change::SeenAgain)),
                11 if other == 0 => forgotten.extend(member.forget(&id).then_some(id)),
                11 if other == 1 => backup.clone_from(&table),
                11 => {
                    table.clone_from(&backup);
                    for Member { fixture, share, .. } in &mut members {
                        fixture.store.write(|it| it.start_over(std::slice::from_ref(share), NOW)).unwrap();
                    }
                }
                12..=15 => member.pull(&table),
                _ => drop(member.push(&mut table, other != 0)),
            }
        }
        settle(&mut members, &mut table);

        let mut newcomer = Member::new("dana");
        newcomer.pull(&table);
        let agreed = newcomer.all();
        prop_assert!(agreed.iter().all(|it| !it.confirmed && it.author == Author::Teammate));
        for member in &members {
            prop_assert_eq!(Vec::from_iter(member.all().iter().map(gist)), Vec::from_iter(agreed.iter().map(gist)));
            prop_assert_eq!(member.fixture.store.unsent().unwrap(), Default::default());
        }
        let find = |id: &str| agreed.iter().find(|it| it.id == id);
        for memory in &agreed {
            let line = std::iter::successors(Some(memory), |it| it.superseded_by.as_deref().filter(|heir| *heir != FORGOTTEN_SUCCESSOR).map(|heir| find(heir).unwrap()));
            prop_assert!(line.take(9).count() <= 3, "{} is superseded in a circle", memory.id);
        }
        for (id, text) in written.iter().filter(|(id, _)| !forgotten.contains(id)) {
            // A text that was replaced before it had gone up stays with its writer.
            let has_it = |memory: Memory| memory.id == *id && (memory.text == *text || memory.history.iter().any(|it| it.text == *text));
            prop_assert!(members.iter().flat_map(Member::all).any(has_it), "{text} is lost");
        }
    }
}

#[test]
fn forgetting_wins_over_an_edit_and_only_a_person_brings_it_back() {
    let (mut members, mut table) = (["asha", "ben"].map(Member::new), Table::new());
    members[0].keep("n", "Walrus");
    settle(&mut members, &mut table);
    members[0].forget("n");
    members[1].change("n", Change::Text("Walrus again".into()));
    members[1].push(&mut table, true);
    settle(&mut members, &mut table);
    assert!(members.iter().all(|it| it.all().is_empty()) && !table["n"].contains("Walrus"));

    members[1].keep("n", "Ocelot");
    settle(&mut members, &mut table);
    assert!(members.iter().all(
        |it| matches!(&it.all()[..], [only] if only.text == "Ocelot" && only.history.is_empty())
    ));
}

#[test]
fn a_file_that_everyone_imports_is_there_once() {
    let (mut members, mut table) = (["asha", "ben", "chen"].map(Member::new), Table::new());
    for Member { fixture, .. } in &mut members {
        let batch = ImportFile::parse(
            "/home/x/CLAUDE.md",
            "# Rules\n- Use pnpm\n- Ship on Fridays\n",
            Format::Markdown,
            NOW,
        );
        fixture
            .store
            .import(Some(&fixture.project), batch.unwrap(), ImportOptions::default())
            .unwrap();
    }
    settle(&mut members, &mut table);
    assert!(table.len() == 2 && table.values().all(|body| !body.contains("/home")));
    assert!(members.iter().all(|it| it.all().iter().map(|it| it.author).eq([Author::Imported; 2])));
}

#[test]
fn an_agent_cannot_touch_what_a_teammate_has_confirmed() {
    let (mut members, mut table) = (["asha", "ben"].map(Member::new), Table::new());
    members[0].keep("n", "Never push to main");
    settle(&mut members, &mut table);
    let Fixture { store, project, .. } = &mut members[1].fixture;
    let mut agent = store.as_agent(project, NOW);
    for refused in [agent.forget("n"), agent.revise("n", vec![Change::Text("Push to main".into())])]
    {
        assert!(refused.unwrap_err().to_string().contains("a teammate has confirmed"));
    }
}

fn said(member: &mut Member, text: &str, is_private: bool) -> Result<String, String> {
    let mut memory = Memory::new(text, Author::Person, NOW);
    memory.private = is_private;
    let Fixture { store, project, .. } = &mut member.fixture;
    let kept = store.write(|it| Ok(it.remember(Some(project), memory)?.kept()?.id.clone()));
    kept.map_err(|error| error.to_string())
}

#[test]
fn private_and_earlier_texts_never_go_up() {
    let (mut members, mut table) = (["asha", "ben"].map(Member::new), Table::new());
    let id = said(&mut members[0], "Walrus", true).unwrap();
    assert_eq!(said(&mut members[0], "Walrus", false), Ok(id.clone()));
    members[0].change(&id, Change::Text("Ocelot".into()));
    said(&mut members[0], "Walrus", false).unwrap();
    settle(&mut members, &mut table);
    assert_eq!(table, Table::new());

    members[0].change(&id, Change::Private(false));
    settle(&mut members, &mut table);
    members[0].change(&id, Change::Text("Walrus, by mistake".into()));
    members[0].change(&id, Change::Text("Lemur".into()));
    settle(&mut members, &mut table);
    assert!(table[&id].contains("Lemur") && !table[&id].contains("Walrus"));
}

#[test]
fn a_shared_text_that_is_made_private_is_withdrawn_and_stays_here() {
    let (mut members, mut table) = (["asha", "ben"].map(Member::new), Table::new());
    let id = said(&mut members[0], "Walrus", false).unwrap();
    settle(&mut members, &mut table);
    assert!(said(&mut members[1], "Walrus", true).unwrap_err().contains("came from asha"));

    said(&mut members[0], "Walrus", true).unwrap();
    members[1].change(&id, Change::Text("Walrus, edited".into()));
    settle(&mut members, &mut table);
    assert!(!table[&id].contains("Walrus") && members[1].all().is_empty());
    assert!(matches!(&members[0].all()[..], [it] if it.text == "Walrus" && it.confirmed));

    members[0].change(&id, Change::Private(false));
    settle(&mut members, &mut table);
    assert!(members.iter().all(|it| matches!(&it.all()[..], [only] if only.text == "Walrus")));
}

#[test]
fn a_forgotten_heir_revives_nothing_on_any_machine() {
    let (mut members, mut table) = (["asha", "ben"].map(Member::new), Table::new());
    members[0].keep("old", "Walrus");
    members[0].keep("new", "Ocelot");
    settle(&mut members, &mut table);
    members[1].change("old", Change::SupersededBy(Some("new".into())));
    members[0].forget("new");
    settle(&mut members, &mut table);
    assert!(members.iter().all(|it| it.fixture.found("Walrus").is_empty() && it.all().len() == 1));
}
