use sakshi_notation::{Problem, Record, Rule};

fn places(text: &str, problems: fn(&Record) -> &[Problem]) -> Vec<(Rule, usize, usize, String)> {
    let record = Record::parse(text);
    let place = |p: &Problem| (p.rule, p.line, p.column, text[p.span.clone()].to_owned());
    problems(&record).iter().map(place).collect()
}

#[test]
fn faults_point_at_their_place_in_characters() {
    let text = "\u{feff}\r\n [DECISION] [库] a→b. C G:3 A:2,0 G:1\r\n[ε] x\r\n[TRIPLET] a b @2026-01-02\r\nmore";
    let expected = [
        (Rule::Prose, 2, 20, "."),
        (Rule::NoProvenance, 2, 24, "G:3"),
        (Rule::MalformedAnnotation, 2, 28, "A:2,0"),
        (Rule::RepeatedAnnotation, 2, 34, "G:1"),
        (Rule::HintOnTierTwo, 3, 1, "[ε] x"),
        (Rule::ShortTriplet, 4, 1, "[TRIPLET] a b @2026-01-02"),
        (Rule::Prose, 5, 1, "more"),
    ];
    assert_eq!(places(text, Record::faults), expected.map(|(r, l, c, s)| (r, l, c, s.to_owned())));
}

#[test]
fn what_a_good_record_has_is_only_warned_of() {
    let text = "[x] words G:1 A:0,0";
    assert!(Record::parse(text).is_valid());
    let rules: Vec<_> = places(text, Record::warnings).into_iter().map(|place| place.0).collect();
    assert_eq!(rules, [Rule::NoArrow, Rule::NoProvenance, Rule::NoTriplet]);
    assert_eq!(places("[DECISION] [x] a>b G:0 A:0,0\n[TRIPLET] a b c", Record::warnings), []);
}

#[test]
fn numbers_follow_the_grammar_and_not_the_float_parser() {
    for word in
        ["A:1.,0", "A:1e-1,0", "A:+inf,0", "A:0,0,0", "A:.,0", "A:--1,0", "G:00", "F:core", "→@a,"]
    {
        let record = Record::parse(&format!("[x] a→b {word}"));
        let rules: Vec<_> = record.faults().iter().map(|fault| fault.rule).collect();
        assert!(rules.contains(&Rule::MalformedAnnotation), "{word}");
    }
}

#[test]
fn dates_and_cites_are_read() {
    let record = Record::parse("[x] a→b\n[TRIPLET] a !is b c @2026-03-02\n[CITE] C:/a.rs:4 why so");
    let (triplet, cite) = (&record.triplets()[0], &record.cites()[0]);
    assert_eq!(
        (triplet.object(), triplet.since(), triplet.is_negated()),
        ("b c", Some("2026-03-02"), true)
    );
    assert_eq!((cite.file(), cite.line(), cite.remark()), ("C:/a.rs", Some(4), Some("why so")));
}
