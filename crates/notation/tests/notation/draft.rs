use sakshi_notation::{Affect, Draft, DraftError, Flag, Granularity, Kind, Phrase, Triplet};

#[test]
fn every_field_is_written() {
    let record = Draft::chain(
        Kind::Solution,
        "my app",
        [Phrase::words("No module `x`."), Phrase::code("pip install x")],
    )
    .with_location("my dir/a.py:3")
    .with_granularity(Granularity::Claim)
    .with_affect(Affect::clamped(0.456, 7.0))
    .with_flag(Flag::Core)
    .with_derived_from(["41", "run:7", "41", " "])
    .with_source("RFC3339")
    .with_refs(["python"])
    .with_hint("if x:\r\n    y()\r\n")
    .with_triplets(
        Triplet::new("my app", "requires", "x").and_then(|fact| fact.dated("2026-01-02")),
    )
    .build();
    assert_eq!(
        record.unwrap().text(),
        "[SOLUTION] [my-app] No module `x`→`pip install x` @my%20dir/a.py:3 G:2 A:+0.46,1 F:CORE \
         <=@41,run-7 src:RFC3339 →@python\n[ε] if x:\n    y()\n[TRIPLET] my_app requires x @2026-01-02"
    );
}

#[test]
fn a_hint_keeps_what_looks_like_notation() {
    let hint = "  indented\n\n[TRIPLET] a b c\n```sh\n---\n[GOTCHA] x G:1\n[ε] y\n\t~~~^^^";
    let record = Draft::chain(None, "x", ["a", "b"]).with_hint(hint).build().unwrap();
    assert!(record.is_valid());
    assert_eq!((record.hint(), record.triplets()), (Some(hint), &[][..]));
}

#[test]
fn a_hint_that_holds_a_head_stays_one_record_in_a_stream() {
    let hint = "log:\n[db] a→b\n  [db] c G:0";
    let record = Draft::chain(None, "x", ["a"]).with_hint(hint).build().unwrap();
    assert_eq!(sakshi_notation::split(record.text()), [record.text()]);
    assert_eq!(record.hint(), Some(hint));
}

#[test]
fn what_cannot_be_valid_is_an_error() {
    let fix = || Draft::chain(Kind::Solution, "x", ["a"]);
    let refused = [
        (Draft::chain(None, " [] ", ["a"]), DraftError::NoDomain),
        (Draft::chain(None, "x", ["\n"]), DraftError::EmptyBody),
        (fix().with_granularity(Granularity::Claim), DraftError::NoProvenance(Granularity::Claim)),
        (fix().with_reason("b"), DraftError::ChoiceOnTierOne),
        (
            Draft::choice(Kind::Failure, "x", "a").with_hint("b"),
            DraftError::HintOnTierTwo(Kind::Failure),
        ),
    ];
    for (draft, error) in refused {
        assert_eq!(draft.build(), Err(error));
    }
}
