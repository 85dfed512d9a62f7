//! The examples of the document that defines the notation. It may not be copied here, and is read
//! from the folder `SAKSHI_SHARED`.

use std::path::Path;

use sakshi_notation::{Known, Record, Version, split, upgrade};

use crate::objections;

fn section(from: &str, to: &str) -> String {
    let shared = std::env::var_os("SAKSHI_SHARED").expect("SAKSHI_SHARED names the shared folder");
    let text =
        std::fs::read_to_string(Path::new(&shared).join("seeds/002_d7c7d2e785d92ce9.txt")).unwrap();
    text.split_once(from).unwrap().1.split_once(to).unwrap().0.to_owned()
}

#[test]
#[ignore = "reads the folder that SAKSHI_SHARED names"]
fn every_example_of_the_source_is_read_as_it_is_captioned() {
    let examples = section("\nexamples:\n", "\nskip if:");
    let is_caption = |line: &&str| line.ends_with(':');
    let stream = examples.lines().filter(|line| !is_caption(line)).collect::<Vec<_>>().join("\n");
    let records: Vec<_> = split(&stream).into_iter().map(Record::parse).collect();

    let versions: Vec<_> = records.iter().map(Record::version).collect();
    assert_eq!(versions[..3], [Version::V1, Version::V4, Version::V3]);
    assert_eq!(versions[3..], [Version::V4; 8]);
    let triplets: Vec<_> = records.iter().map(|record| record.triplets().len()).collect();
    assert_eq!(triplets, [0, 2, 0, 0, 0, 1, 1, 2, 0, 0, 0]);
    for record in &records {
        assert_eq!(record.is_valid(), record.version() == Version::V4, "{}", record.text());
        assert_eq!(record.print(), record.text());
    }

    assert_eq!(objections(records[0].text(), records[1].text(), &[]), [""; 0]);
    let known = Known::default().with_sources(records[3].derived_from());
    let upgraded = upgrade(&records[2], &known).unwrap();
    assert_eq!(
        (upgraded.body(), upgraded.derived_from()),
        (records[3].body(), records[3].derived_from())
    );
}

#[test]
#[ignore = "reads the folder that SAKSHI_SHARED names"]
fn the_values_that_the_source_says_to_preserve_are_demanded() {
    let list = section("but NOT:\n", "\ncompress");
    let values: Vec<_> = list.lines().map(|line| line.split_once(": ").unwrap().1).collect();
    let rewrite = |hint: &str| format!("[x] a→b G:0 A:0,0\n[ε] {hint}\n[TRIPLET] a is b");
    assert_eq!(objections(&list, &rewrite(&values.join("\n")), &[]), [""; 0]);
    let lost = objections(&list, &rewrite("nothing"), &[]);
    assert_eq!(lost.len(), 4);
    for (said, value) in lost.iter().zip(values) {
        assert!(said.contains(&format!("`{value}`")), "{said}");
    }
}
