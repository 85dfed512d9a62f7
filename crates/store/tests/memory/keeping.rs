//! Keeping, changing and forgetting.

use sakshi_recall::{Author, Change, Edge, Memory, Remembered};

use crate::{Fixture, NOW, ids, note};

#[test]
fn duplicates_merge_and_a_known_id_changes_nothing() {
    let mut fixture = Fixture::new();
    let Remembered::Stored(first) = fixture.offer(note("", "Use pnpm", Author::Learned)) else {
        panic!()
    };
    assert_eq!(sakshi_notation::name(&first.id), first.id);
    let Remembered::Merged(again) = fixture.offer(note("", " Use\npnpm", Author::Person)) else {
        panic!()
    };
    assert_eq!(
        (&again.id, &*again.text, again.seen, again.confirmed),
        (&first.id, "Use pnpm", 2, true)
    );
    assert_eq!(
        fixture.offer(note(&first.id, "Use npm", Author::Learned)),
        Remembered::Known(again)
    );
}

#[test]
fn secrets_are_stored_nowhere() {
    let secret = format!("ghp_{}", "a1b2c3".repeat(6));
    let mut fixture = Fixture::new();
    let earlier = serde_json::json!([{"text": secret, "until": NOW}]);
    let line = serde_json::json!({"id": "a", "text": "x", "history": earlier, "heading": secret, "source": secret});
    fixture.import(&line.to_string());
    fixture.revise(
        "a",
        Change::Text(format!("[ci] token→push G:0 A:0,0\n[TRIPLET] token is {secret}")),
    );
    fixture.revise("a", Change::Tag(secret.clone()));
    for subject in ["a", "loose"] {
        let edge = Edge::new(subject, "uses", &secret);
        fixture.store.write(|writer| writer.connect(Some(&fixture.project), edge, NOW)).unwrap();
    }
    assert!(
        fixture.store.write(|it| it.remember(None, note(&secret, "x", Author::Agent))).is_err()
    );
    assert!(fixture.holds("REDACTED") && !fixture.holds("a1b2c3"));
}

#[test]
fn what_is_forgotten_leaves_the_disk_and_is_not_learned_again() {
    let mut fixture = Fixture::with((0..600).map(|n| format!("filler number {n}")));
    let long = format!("qqfirst {}", "qqlong ".repeat(3000));
    fixture.offer(note("qqid", &long, Author::Learned));
    fixture
        .revise("qqid", Change::Text("[qqdomain] qqa→qqb G:0 A:0,0\n[TRIPLET] qqs qqp qqo".into()));
    fixture.revise("qqid", Change::Tag("qqtag".into()));
    for [s, p, o] in [
        ["qqs", "qqp", "qqo"],
        ["5", "references", "qqid"],
        ["qqid", "supersedes", "7"],
        ["qqx", "is", "qqid"],
    ] {
        fixture
            .store
            .write(|it| it.connect(Some(&fixture.project), Edge::new(s, p, o), NOW))
            .unwrap();
    }
    fixture.store.tidy().unwrap();
    assert!(fixture.holds("qqfirst") && fixture.found("7").is_empty());

    fixture.forget("qqid");
    assert!(!fixture.holds("qq"));
    assert_eq!(fixture.found("7"), "");
    fixture.revise("7", Change::SupersededBy(None));
    assert_eq!(fixture.found("7"), "7");
    assert_eq!(fixture.offer(note("qqid", "reworded", Author::Learned)), Remembered::Forgotten);
    assert_eq!(fixture.offer(note("", &long, Author::Learned)), Remembered::Forgotten);
    assert!(matches!(fixture.offer(note("", &long, Author::Person)), Remembered::Stored(_)));
}

#[test]
fn a_conversion_is_found_by_its_old_wording_and_a_correction_is_not() {
    let mut fixture = Fixture::with(["The port is 8080.", "Builds crawl without the cache."]);
    fixture.revise("0", Change::Text("The port is 9090.".into()));
    fixture.revise("1", Change::Text("[ci] !cache→slow G:0 A:0,0".into()));
    assert_eq!(
        [fixture.found("8080"), fixture.found("9090"), fixture.found("crawl")],
        ["", "0", "1"]
    );
}

#[test]
fn standing_memories_come_best_first_from_the_project_and_from_all() {
    let mut fixture = Fixture::with(["an episode", "[db] wal→durable G:0 A:0,0 F:CORE"]);
    for (id, author) in [
        ("once", Author::Learned),
        ("twice", Author::Learned),
        ("mine", Author::Person),
        ("old", Author::Person),
    ] {
        let mut memory = note(id, id, author);
        (memory.kind, memory.global) = ("preference".into(), id == "twice");
        fixture.offer(memory);
    }
    fixture.revise("twice", Change::SeenAgain);
    fixture.revise("old", Change::SupersededBy(Some("mine".into())));
    assert_eq!(ids(fixture.memories().standing(9).unwrap()), "mine 1 twice once");
    assert_eq!(ids(fixture.memories().standing(2).unwrap()), "mine 1");
    fixture.project = sakshi_git::Project::named("other");
    assert_eq!(ids(fixture.memories().standing(9).unwrap()), "twice");
}

#[test]
fn a_transaction_reads_what_it_has_written() {
    let mut fixture = Fixture::new();
    let query = sakshi_recall::Query::quick("pnpm", NOW);
    let found = fixture.store.write(|writer| {
        writer.remember(Some(&fixture.project), Memory::new("Use pnpm", Author::Learned, NOW))?;
        writer.memories(Some(&fixture.project))?.recall(&query)
    });
    assert!(!found.unwrap().abstain());
}

#[test]
fn the_walk_follows_tags_and_ends_in_a_circle() {
    let mut fixture =
        Fixture::with(["[a] x→y G:2 A:0,0 <=@runs", "[a] y→z G:1 A:0,0 <=@0", "more"]);
    fixture.revise("1", Change::Tag("runs".into()));
    fixture.revise("2", Change::Tag("runs".into()));
    let walk = fixture.memories().sources("0").unwrap();
    assert_eq!(walk.iter().map(|step| step.depth).collect::<Vec<_>>(), [0, 1, 1]);
    assert_eq!(ids(walk.into_iter().filter_map(|step| step.memory)), "0 1 2");
}
