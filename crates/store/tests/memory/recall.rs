//! What is found, in what order, and how surely.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sakshi_git::Project;
use sakshi_recall::{Author, CONFIDENT, Change, Embedder, Query, QueryEmbedding, Status};

use crate::{Fixture, NOW, ids, note};

const NOTES: [&str; 9] = [
    "Staging is deployed with `make ship`, never by hand",
    "The lunch order goes out from the staging room at noon",
    "Call parseHttpHeaders before reading src/net/line_items.rs",
    "数据库迁移之前必须备份，猫不管",
    "デプロイの前にテストを実行する",
    "Le café utilise un résumé naïf",
    "[GOTCHA] [postgres] long-transaction→lock-wait G:1 A:-0.4,0.6\n[TRIPLET] vacuum needs idleness",
    "We wrote the JavaScript bindings in C++",
    "배포하기 전에 백업을 하세요",
];

#[test]
fn words_are_found_in_any_form_and_script() {
    let fixture = Fixture::with(NOTES);
    for (id, queries) in [
        ("0", &["how do we deploy to staging?", "SHIPPING"][..]),
        (
            "2",
            &[
                "http header",
                "parse_http_headers",
                "parsehttpheaders",
                "lineItems",
                "net/line_items.rs",
            ],
        ),
        ("3", &["猫", "我的猫", "备份", "数据库", "怎么迁移数据库"]),
        ("4", &["テスト", "実行", "ﾃﾞﾌﾟﾛｲ", "実"]),
        ("5", &["cafe resume", "NAI\u{308}F"]),
        ("6", &["postgres lock", "vacuum", "postgres gotchas"]),
        ("7", &["javascript", "writing c++"]),
        ("8", &["백업", "배포"]),
    ] {
        for query in queries {
            let found = fixture.recall(query);
            let best = found.hits.first().map(|hit| &*hit.memory.id);
            assert_eq!((best, found.status()), (Some(id), Status::Ok), "{query}: {found:?}");
        }
    }
    for query in
        ["sourdough", "what is the", "狗", "天气很好", "ラーメン", "车库", "我的狗", "c#", "0.6"]
    {
        assert_eq!(fixture.found(query), "", "{query}");
    }
}

#[test]
fn a_neighbour_lends_context_and_never_confidence() {
    let found = Fixture::with(NOTES).recall("deploy staging ship");
    assert_eq!(ids(found.hits.iter().map(|hit| hit.memory.clone())), "0 1");
    assert!(found.hits[0].relevance > 0.7 && found.hits[1].relevance < CONFIDENT);

    let fixture = Fixture::with([
        "The proxy times out",
        "Its limit is 30 s",
        "a",
        "b",
        "c",
        "d",
        "Its limit is 5 GB",
    ]);
    assert_eq!(fixture.found("proxy limit"), "0 1 6");
}

#[test]
fn dates_recency_flags_and_granularity_order_equals() {
    let mut fixture = Fixture::new();
    for (id, at) in [("march", "2026-03-02"), ("may", "2026-05-20"), ("old", "2021-01-01")] {
        fixture.import(&format!(r#"{{"id": "{id}", "text": "The build broke", "at": "{at}"}}"#));
    }
    assert_eq!(fixture.found("broken build"), "may march old");
    assert_eq!(fixture.found("which build broke on 2 March?"), "march may old");
    assert_eq!(fixture.found("2021-01-01"), "old");

    let fixture = Fixture::with(
        ["G:0 F:CORE", "G:3", "G:0"].map(|end| format!("[db] wal→durable A:0,0 {end}")),
    );
    assert_eq!(fixture.found("wal"), "0 1 2");
}

#[test]
fn other_projects_have_no_effect_and_recall_writes_nothing() {
    let mut fixture = Fixture::with(NOTES);
    let alone = fixture.recall("deploy staging");
    for n in 0..30 {
        let memory = note("", &format!("deploy staging {n}"), Author::Person);
        fixture.store.write(|it| it.remember(Some(&Project::named("other")), memory)).unwrap();
    }
    let before = fixture.bytes();
    assert_eq!(fixture.recall("deploy staging"), alone);
    assert!(fixture.bytes() == before);
}

#[test]
fn a_quick_query_finds_an_old_memory_by_a_rare_word_and_counts_its_common_ones() {
    let common = (0..7000).map(|n| format!("test failed {n}"));
    let fixture = Fixture::with(["test failed: EADDRINUSE".to_owned()].into_iter().chain(common));
    let found =
        fixture.memories().recall(&Query::quick("test failed with EADDRINUSE", NOW)).unwrap();
    assert_eq!((&*found.hits[0].memory.id, found.hits[0].similarity), ("0", 1.0));
}

/// Tells vehicles from everything else, and counts its texts.
struct Vehicles(Cell<usize>);

impl Embedder for Vehicles {
    fn name(&self) -> &str {
        "vehicles"
    }

    fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Box<dyn std::error::Error>> {
        self.0.set(self.0.get() + texts.len());
        let vector = |text: &String| match &**text {
            "car" | "lorry" | "van" => vec![1.0, 0.0],
            _ => vec![0.0, 1.0],
        };
        Ok(texts.iter().map(vector).collect())
    }
}

#[test]
fn vectors_are_kept_until_the_text_changes() {
    let (mut fixture, model) = (Fixture::with(["lorry", "tea", "van"]), Vehicles(Cell::new(0)));
    let meaning = QueryEmbedding::of("car", &model).unwrap();
    let ask = |fixture: &mut Fixture| {
        model.0.set(0);
        fixture.store.embed(Some(&fixture.project), &model, |_, _| {}).unwrap();
        let mut query = Query::new("car", NOW);
        query.meaning = Some(&meaning);
        let hits = fixture.memories().recall(&query).unwrap().hits;
        format!("{} embedded: {}", model.0.get(), ids(hits.into_iter().map(|hit| hit.memory)))
    };
    assert_eq!(ask(&mut fixture), "3 embedded: 2 0");
    fixture.revise("2", Change::SupersededBy(Some("0".into())));
    assert_eq!(ask(&mut fixture), "0 embedded: 0");
    fixture.revise("0", Change::Text("coffee".into()));
    assert_eq!(ask(&mut fixture), "1 embedded: ");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Enough memories share each word to fill several blocks.
    #[test]
    fn an_index_that_was_changed_equals_one_that_was_built(
        mut texts in prop::collection::vec("(red|blue)( red| blue| green| tan){0,2}", 400..500),
        edits in prop::collection::vec((prop_oneof![0..3_usize, 0..400_usize], "red|green tan|pink"), 0..40),
    ) {
        let mut changed = Fixture::with(&texts);
        for (at, text) in edits {
            changed.revise(&at.to_string(), Change::Text(text.clone()));
            texts[at] = text;
        }
        let built = Fixture::with(&texts);
        for text in ["red", "blue green", "tan pink"] {
            let mut query = Query::new(text, NOW);
            query.limit = 500;
            let [changed, built] = [&changed, &built].map(|fixture| {
                let hits = fixture.memories().recall(&query).unwrap().hits.into_iter();
                hits.map(|hit| (hit.memory.id, hit.relevance)).collect::<Vec<_>>()
            });
            prop_assert_eq!(changed, built);
        }
    }

    #[test]
    fn any_text_can_be_kept_and_asked_for(
        texts in prop::collection::vec("x(\\PC|[-+#'./:_ 0-9A-Za-z猫のİß\u{301}\n]){0,60}", 40),
    ) {
        let fixture = Fixture::with(&texts);
        for text in &texts {
            let found = fixture.recall(&text[1..]);
            prop_assert!(found.hits.iter().all(|hit| (0.0..=1.0).contains(&hit.relevance)));
        }
    }
}
