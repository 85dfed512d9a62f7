//! Whatever text and numbers go in, only text and numbers come out.
#![cfg(test)]

use sakshi_report::{Cell, Chart, Edge, Figure, Node, Page, Range, Section, Series, Site, Table};

const NASTY: &str = "<script>\"&\u{1b}\u{202e}";

fn charts(text: &str, value: f64) -> Vec<Chart> {
    let (label, remark, name) = (text.to_owned(), text.to_owned(), text.to_owned());
    let range = Range { label, value, ends: Some((value, value)), remark, group: 9 };
    let series = Series { name: name.clone(), points: vec![(value, value)] };
    let edges = [0, 7].map(|to| Edge { from: 0, to, directed: true });
    vec![
        Chart::ranges(text, text, value, &[range]),
        Chart::ranges(text, text, 0.0, &[]),
        Chart::lines(text, text, text, &[series.clone(), series]),
        Chart::scan_path(text, &[Site { place: (value, value), group: 1 }], &[0, 0, 5]),
        Chart::grid(text, (text, &[1.0]), (text, &[1.0]), &[vec![value]]),
        Chart::graph(text, &[Node { name, filled: true }], &edges),
    ]
}

#[test]
fn text_never_becomes_markup() {
    let mut table = Table::new(NASTY, &[NASTY]).noted(NASTY);
    table.push([Cell::from(NASTY)]);
    let mut section = Section::new(NASTY);
    section.text(NASTY);
    section.answer(NASTY);
    section.list(&[NASTY]);
    section.table(&table);
    section.figure(&Figure::new(NASTY, NASTY, charts(NASTY, 1.0)));
    let html = Page { opening: section.clone(), sections: vec![section; 5] }.html();
    assert!(html.contains("&lt;script&gt;&quot;&amp;"));
    assert!(!html.contains("<script") && !html.contains(['\u{1b}', '\u{202e}']));
}

#[test]
fn a_chart_of_one_value_has_finite_positions() {
    for value in [0.0, -3.0, 1e-300, 1e100] {
        for svg in charts("x", value).iter().map(Chart::svg) {
            assert!(!svg.contains("NaN") && !svg.contains("inf"), "{svg}");
        }
    }
}

#[test]
fn csv_holds_numbers_in_full_and_no_live_formula() {
    let mut table = Table::new("", &["@name", "value"]);
    table.push([Cell::from("\t=cmd()"), Cell::from(-1.0 / 3.0)]);
    table.push([Cell::from("a;=1+1"), Cell::from(100_usize)]);
    table.push([Cell::from("-2,\"x\"")]);
    let expected = "'@name,value\n' =cmd(),-0.3333333333333333\na;'=1+1,100\n\"'-2,\"\"x\"\"\",\n";
    assert_eq!(table.csv(), expected);

    let mut table = Table::new("", &["-1.5"]);
    ["+2e-3", "-1+1", "-inf", "\u{a0}=1", "＝1"].into_iter().for_each(|it| table.push([it.into()]));
    assert_eq!(table.csv(), "-1.5\n+2e-3\n'-1+1\n'-inf\n'\u{a0}=1\n'＝1\n");
}
