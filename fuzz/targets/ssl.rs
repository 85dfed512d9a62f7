//! A record and, after a NUL, a rewrite of it: parse, print, split, upgrade, check and draft.
#![no_main]

use sakshi_fuzz::parts;
use sakshi_notation::{Draft, Kind, Known, Record, UpgradeError, check_rewrite, split, upgrade};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [first, second] = parts(text);
    let record = Record::parse(first);
    for problem in record.faults().iter().chain(record.warnings()) {
        assert!(!record.text()[problem.span.clone()].contains('\n'));
        assert!(!problem.message.contains(char::is_control));
    }
    assert!(!record.english().short().contains(char::is_control));
    std::hint::black_box((record.english().full(), record.edges(), record.searchable()));

    let printed = Record::parse(&record.print());
    assert_eq!(fields(&printed), fields(&record));
    assert_eq!(printed.print(), record.print());

    let mut rest = first;
    for piece in split(first) {
        rest = rest.split_once(piece).expect("the pieces are in order").1;
    }

    match upgrade(&record, &Known::default().with_domain("x")) {
        Ok(new) => assert!(new.is_valid() && check_rewrite(&record, &new, &[]).is_empty()),
        Err(error) => assert!(!matches!(error, UpgradeError::Refused(_)), "{error}"),
    }
    for violation in check_rewrite(&record, &Record::parse(second), &[]) {
        assert!(!violation.to_string().contains(char::is_control));
    }

    let draft = Draft::choice(Kind::Preference, "x", first).with_reason(second).with_hint(second);
    if let Ok(drafted) = draft.build() {
        assert!(drafted.is_valid(), "{drafted:?}");
    }
});

fn fields(record: &Record) -> String {
    let mut report = serde_json::to_value(record.report()).unwrap();
    for key in ["text", "why", "faults", "warnings"] {
        report[key].take();
    }
    format!("{report} {:?} {:?} {:?}", record.body(), record.triplets(), record.cites())
}
