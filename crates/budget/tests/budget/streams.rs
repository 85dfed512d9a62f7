//! The closure below its first level, ranking and surfacing.

use sakshi_budget::reference::{self, MemoryStore, Recorder};
use sakshi_budget::{Item, Occasion, Stream, Unit};
use serde_json::json;

use crate::support::{batch, column, doubtful};

#[test]
fn each_level_has_its_scope_and_a_closed_stream_is_not_entered() {
    let items = [doubtful("x", 0.9)];
    let inner = [
        json!({"id": "b/c", "items": items}),
        json!({"id": "shut", "changes": ["polish"], "items": items}),
        json!({"id": "", "items": items}),
    ];
    let streams =
        json!([{"id": "a", "items": items, "streams": inner}, {"id": "d", "items": items}]);
    let input = json!({"streams": streams, "partition": true, "scope": "r"});
    assert_eq!(column(&input, "id"), json!(["a", "x", "b/c", "x", "shut", "", "x", "d", "x"]));
    let scopes = ["r", "r/a", "r/a", "r/a/b%2Fc", "r/a", "r/a", "r/a/", "r", "r/d"];
    assert_eq!(column(&input, "scope"), json!(scopes));
}

#[test]
fn depth_does_not_overflow_the_stack() {
    const DEPTH: usize = 100_000;
    let core = Item::new("core", "p").with_stakes(Unit::ONE).with_always_ask(true);
    let innermost = Stream::new(Stream::head("s"), vec![core], Vec::new());
    let wrap = |inner, _| Stream::new(Stream::head("s"), Vec::new(), vec![inner]);
    let work = (0..DEPTH).fold(innermost, wrap);
    assert_eq!(work.highest_stakes(), Unit::ONE);
    assert!(format!("{work:?}").len() < 1000);

    let (policy, mut deepest) = (reference::pack(), 0);
    let (mut store, mut inbox) = (MemoryStore::default(), Recorder::default());
    let kernel = reference::kernel(&policy);
    let Ok(escalated) =
        kernel.supervise(&work, &Occasion::default(), &mut store, &mut inbox, |it| {
            deepest = it.depth
        });
    assert_eq!((escalated, deepest), (1, DEPTH));
}

#[test]
fn ranking_spends_on_the_best_of_all_streams_and_reports_in_order() {
    let delivered = |rank: bool| {
        let busy = json!({"id": "busy", "items": [doubtful("weak", 0.55), doubtful("fair", 0.7)]});
        let later = [doubtful("good", 0.75), doubtful("as good", 0.75), doubtful("grave", 0.9)];
        let policy = json!({"streams": {"rank_by_value": rank}});
        let input = json!({"streams": [busy, {"id": "calm", "items": later}], "policy": policy});
        let ids = ["busy", "weak", "fair", "calm", "good", "as good", "grave"];
        assert_eq!(column(&input, "id"), json!(ids));
        let (_, inbox) = batch(&input).unwrap().run(|_| {});
        inbox.delivered.into_iter().map(|ask| ask.id).collect::<Vec<_>>()
    };
    assert_eq!(delivered(false), ["weak", "fair", "grave"]);
    assert_eq!(delivered(true), ["grave", "good"]);
}

#[test]
fn surfacing_lifts_a_stream_that_would_hide_high_stakes_and_no_other() {
    let reasons = |surface: bool, sure: f64| {
        let inner = json!({"id": "inner", "items": [doubtful("grave", 0.95)]});
        let policy =
            json!({"streams": {"surface_stakes": surface}, "judgment": {"always_ask_stakes": 0.9}});
        let streams = json!([{"id": "outer", "model_confidence": sure, "streams": [inner]}]);
        column(&json!({"streams": streams, "policy": policy}), "reason")
    };
    assert_eq!(reasons(false, 0.5), json!(["below_bar"]));
    assert_eq!(reasons(true, 0.5), json!(["high_stakes"]));
    assert_eq!(reasons(true, 1.0), json!([null, null, "high_stakes"]));
}
