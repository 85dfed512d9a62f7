//! Laws that hold for texts made of the notation's most awkward pieces.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sakshi_notation::{
    Draft, DraftError, Kind, Known, Phrase, Record, UpgradeError, check_rewrite, split, upgrade,
};

const PIECES: &str = "a b Word é 锁 3 0.5 1,000 200ms v2.1 src/a.rs https://x.test/a --flag git push . . 。 , : \
    ` ` `` ``` ~~~ --- → → -> => \\rightarrow > < | + ! ? = - & { } ( ) [ ] \" $ # ** @ @x @2026-01-02 G:1 G:0 \
    A:0,0 A:9 F:CORE <=@ <=@id src: src:x →@tag [ε] [e] [TRIPLET] [CITE] [GOTCHA] [DECISION] [db] \u{1b} \u{feff}";

fn text(most: usize, gaps: &'static [&'static str]) -> impl Strategy<Value = String> {
    let piece = (select(PIECES.split(' ').collect::<Vec<_>>()), select(gaps));
    prop::collection::vec(piece, 0..most)
        .prop_map(|pieces| pieces.into_iter().flat_map(<[&str; 2]>::from).collect())
}

fn hostile() -> impl Strategy<Value = String> {
    text(7, &["", "", " ", " ", "\n", "\r\n", "\n  ", "\t", "\r", "\u{a0}"])
}

/// Mostly notation, with anything in its parts.
fn record() -> impl Strategy<Value = Record> {
    let line = || text(6, &["", " "]);
    let start = select(
        &["", "[db] ", "[GOTCHA] [db] ", "[DECISION] [db] a>", "[PREFERENCE] ", "[db] a→"][..],
    );
    let end =
        select(&["", " A:0,0", " G:0", " @a.rs G:2 A:-.5,1 <=@7", " G:0 A:+0.25,0 F:CORE"][..]);
    let marker =
        select(&["\n[ε] ", "\n[ε] So ", "\n[TRIPLET] a b ", "\n[CITE] ", "\n", "\n  "][..]);
    let rest = prop::collection::vec((marker, line(), select(&["", "."][..])), 0..3);
    (start, line(), end, rest).prop_map(|(start, body, end, rest)| {
        let rest: String =
            rest.iter().flat_map(|(marker, line, stop)| [*marker, line, *stop]).collect();
        Record::parse(&format!("{start}{body}{end}{rest}"))
    })
}

fn fields(record: &Record) -> String {
    let mut report = serde_json::to_value(record.report()).unwrap();
    report
        .as_object_mut()
        .unwrap()
        .retain(|key, _| !["text", "why", "faults", "warnings"].contains(&key.as_str()));
    format!("{report} {:?} {:?} {:?}", record.body(), record.triplets(), record.cites())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn nothing_panics_and_every_place_is_in_the_text(a in text(30, &["", " ", "\n", "\r\n\t"]), b in record()) {
        let a = Record::parse(&a);
        for (record, other) in [(&a, &b), (&b, &a)] {
            for problem in record.faults().iter().chain(record.warnings()) {
                prop_assert!(!record.text()[problem.span.clone()].contains('\n'));
                prop_assert!(!problem.message.contains(char::is_control));
            }
            prop_assert!(!record.english().short().contains(char::is_control));
            let _ = (record.english().full(), record.edges(), record.searchable(), record.skip());
            for violation in check_rewrite(record, other, &[]) {
                prop_assert!(!violation.to_string().contains(char::is_control));
            }
        }
    }

    #[test]
    fn printing_keeps_every_field(record in record()) {
        let printed = Record::parse(&record.print());
        prop_assert_eq!(fields(&printed), fields(&record));
        prop_assert_eq!(printed.print(), record.print());
    }

    #[test]
    fn splitting_loses_no_words(stream in text(30, &["", " ", "\n", "\n\n"])) {
        let words = |text: &str| -> Vec<String> {
            let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
            let said = |line: &&str| !(["", "---"].contains(line) || line.starts_with("```") || line.starts_with("~~~"));
            lines.filter(said).map(str::to_owned).collect()
        };
        prop_assert_eq!(words(&format!("\n{}", split(&stream).join("\n"))), words(&stream));
    }

    #[test]
    fn a_chain_is_valid_and_nothing_spills(
        kind in select(&[None, Some(Kind::Gotcha)][..]),
        [domain, a, b, place, id, hint, fact] in [hostile(), hostile(), hostile(), hostile(), hostile(), hostile(), hostile()],
    ) {
        let links = [Phrase::words(&a), Phrase::words("middle"), Phrase::code(&b).negated()];
        let draft = Draft::chain(kind, &domain, links).with_location(&place).with_source(&place);
        let built = draft.with_derived_from([&id]).with_refs([&id]).with_hint(&hint).with_triplet(&fact, "is", &fact).build();
        if built == Err(DraftError::NoDomain) {
            return Ok(());
        }
        let record = built.unwrap();
        prop_assert!(record.is_valid(), "{:?}", record);
        prop_assert_eq!((record.kind(), record.flags().len(), record.cites().len()), (kind, 0, 0));
        prop_assert_eq!(record.body().terms().count(), 1 + filled(&a) + filled(&b));
        prop_assert_eq!(record.triplets().len(), filled(&fact));
        prop_assert_eq!(record.location(), record.source());
        prop_assert_eq!(record.derived_from(), record.refs());
        let lines = |text: &str| text.trim().lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>();
        prop_assert_eq!(lines(record.hint().unwrap_or_default()), lines(&hint));
        let twice = format!("{0}\n{0}", record.text());
        prop_assert_eq!(split(&twice), [record.text(); 2]);
    }

    #[test]
    fn a_choice_is_valid_and_keeps_its_shape([a, b, c] in [hostile(), hostile(), hostile()]) {
        match Draft::choice(Kind::Preference, "x", &a).with_alternative(&b).with_reason(&c).build() {
            Ok(record) => {
                let body = record.body();
                prop_assert!(record.is_valid(), "{:?}", record);
                prop_assert_eq!((body.alternatives.len(), body.reasons.len()), (filled(&b), filled(&c)));
                prop_assert_eq!(body.terms().count(), 1 + filled(&b) + filled(&c));
            }
            Err(error) => prop_assert_eq!((error, filled(&a)), (DraftError::EmptyBody, 0)),
        }
    }

    #[test]
    fn an_upgrade_passes_the_check_and_is_never_refused_by_it(record in record(), sourced in any::<bool>()) {
        let sources = if sourced { vec!["run:1".to_owned()] } else { Vec::new() };
        match upgrade(&record, &Known::default().with_domain("x").with_sources(&sources)) {
            Ok(new) => {
                prop_assert!(new.is_valid());
                prop_assert_eq!(check_rewrite(&record, &new, &sources), []);
            }
            Err(error) => prop_assert!(!matches!(error, UpgradeError::Refused(_)), "{}", error),
        }
    }
}

#[test]
fn printing_makes_no_byte_order_mark_of_a_body() {
    for text in [" \u{feff}a→b\n[ε] c", "\n\u{feff}[GOTCHA] [db] a→b G:0 A:0,0"] {
        let record = Record::parse(text);
        assert_eq!(fields(&Record::parse(&record.print())), fields(&record));
    }
}

/// 1 if anything of `text` is left on one line, and otherwise 0.
fn filled(text: &str) -> usize {
    usize::from(text.contains(|c: char| !c.is_whitespace() && !c.is_control()))
}
