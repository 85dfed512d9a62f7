use sakshi_notation::split;

#[test]
fn records_are_cut_verbatim_with_or_without_a_tag() {
    let records = [
        "[SOLUTION] [a] b→c G:0 A:0,0\r\n[ε] cat x\r\n[package]\r\n\r\n[INFO] a -> b",
        "[d] e→f G:0 A:0,0\r\n  [TRIPLET] e is f",
        "bare→chain",
        "[GOTCHA] words",
    ];
    for between in ["\n", "\r\n\r\n", "\n---\n"] {
        assert_eq!(split(&format!("\u{feff}{}\n", records.join(between))), records);
    }
}

#[test]
fn fences_around_records_go_and_fences_inside_stay() {
    let inner = "[a] b→c G:0 A:0,0\n[ε] run\n```sh\nmake\n```";
    let stream =
        format!("```ssl\n[d] e→f\n[ε] x\n```\nA remark.\n\n{inner}\n```\n[g] h→i G:0 A:0,0\n```\n");
    assert_eq!(split(&stream), ["[d] e→f\n[ε] x", "A remark.", inner, "[g] h→i G:0 A:0,0"]);
}

#[test]
fn prose_is_cut_into_paragraphs_with_their_code() {
    let first = "We moved\n2.3 → 2.4\nlike so:\n\n```\nup\n\ndown\n```";
    assert_eq!(split(&format!("{first}\n\nIt held.")), [first, "It held."]);
    assert_eq!(split(" \n---\n"), [""; 0]);
}

#[test]
fn a_stream_that_starts_with_code_keeps_its_fences() {
    assert_eq!(split("```sh\nup\n\ndown\n```\n\nIt held."), ["```sh\nup\n\ndown\n```", "It held."]);
}
