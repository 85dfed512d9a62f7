use sakshi_notation::Record;

fn terms(text: &str) -> Vec<String> {
    Record::parse(text).body().terms().map(|term| term.text.to_owned()).collect()
}

fn edges(text: &str) -> Vec<String> {
    let record = Record::parse(text);
    record.edges().iter().map(|edge| edge.to_triplet().unwrap().to_string()).collect()
}

#[test]
fn a_chain_has_options_groups_and_marks() {
    let record = Record::parse("[x] a => !b \\rightarrow c?|d+`e+f` -> {g, h}");
    let links = record.body().main.links;
    assert_eq!(links.len(), 4);
    assert!(links[1].options[0][0].negated);
    assert!(links[2].options[0][0].uncertain);
    assert_eq!(links[2].options[1][1].code(), Some("e+f"));
    assert!(links[3].is_group);
    assert_eq!(terms(record.text()), ["a", "b", "c", "d", "`e+f`", "g", "h"]);
}

#[test]
fn signs_in_code_are_plain_text() {
    let plain = [
        "Vec<T>",
        "Box<Fn<A>>",
        "2>&1",
        "a>>b",
        "a>=b",
        "p99>200ms",
        "p99 > 200ms",
        "C++",
        "a||b",
        "!=",
        "chmod +x",
        "n+1",
        "x+=y",
        "f(a+b)",
        "`a>b|c→d`",
        "``a`>b``",
        "https://x.test/?q=a+b",
        "{id}",
    ];
    for body in plain {
        assert_eq!(terms(&format!("[DECISION] [x] {body}")), [body]);
    }
    assert_eq!(terms("[DECISION] [x] Vec<T>>List|a>b"), ["Vec<T>>List", "a>b"]);
    assert_eq!(terms("[GOTCHA] [x] a>b"), ["a>b"]);
}

#[test]
fn edges_follow_the_kind() {
    assert_eq!(edges("[x] a→b c→!d"), ["a leads_to b c", "b_c leads_to !d"]);
    assert_eq!(edges("[GOTCHA] [x] a→{b,c}"), ["a causes b", "a causes c"]);
    assert_eq!(edges("[DECISION] [x] a>b>c|d→e"), ["a chosen_over b", "a chosen_over c"]);
    assert_eq!(edges("[FAILURE] [x] a>b|d→e"), ["a chosen_over b", "d leads_to e"]);
    assert_eq!(edges("We went 2.3 → 2.4. Nothing broke."), [""; 0]);
}

#[test]
fn two_large_groups_give_a_bounded_number_of_edges() {
    let group = format!("{{{}}}", ["m"; 1000].join(","));
    assert_eq!(Record::parse(&format!("[x] {group}→{group}")).edges().len(), 256);
}

#[test]
fn searchable_words_have_none_of_the_marks() {
    let record = Record::parse(
        "[GOTCHA] [db] !lock\\rightarrow wait? @a.rs G:2 A:+0.3,0.2 F:CORE <=@41 src:rfc →@tag\n\
         [ε] BEGIN\n[TRIPLET] lock leads_to wait @2026-01-02\n[CITE] b.rs:3 proof",
    );
    assert_eq!(
        record.searchable().replace('\n', " "),
        "db lock wait a.rs rfc tag BEGIN lock wait b.rs proof"
    );
    let two = Record::parse("[a] b→c G:0 A:0,0\n[GOTCHA] [d] e→f G:0 A:0,0");
    assert_eq!(two.searchable().replace('\n', " "), "a b c d e f");
    assert_eq!(Record::parse("Ask @dana.\nSoon").searchable(), "Ask @dana.\nSoon");
}
