//! How the cost of every operation grows with the length of texts built to be awkward.
//!
//! The baseline is the same text at an eighth of the length. Linear growth costs the same for each
//! byte, and quadratic growth eight times as much.

use std::hint::black_box;
use std::process::ExitCode;

use cpu_time::ProcessTime;
use sakshi_notation::{Draft, Known, Record, check_rewrite, split, upgrade};

const SHORT_BYTES: usize = 50_000;
const TARGET_RATIO: f64 = 3.0;

/// A start, and a piece that is repeated after it.
const SHAPES: &[(&str, &str)] = &[
    ("[x] ", "a→"),
    ("[x] ", "{a,b,c}→"),
    ("[DECISION] [x] ", "a>b<"),
    ("[DECISION] [x] a", "|b+1"),
    ("[x] a→b", " G:9"),
    ("[x] a→b", " <=@n"),
    ("[x] a→b\n[ε] ", "c\n"),
    ("[FAILURE] [x] a>b\n[ε] ", "c\n"),
    ("[x] a→b", "\n[TRIPLET] a b c"),
    ("", "` `` ``` "),
    ("", "[x] a→b\n"),
    ("", ". "),
    ("", "- "),
    ("", "a + "),
    ("a = ", "( "),
    ("", "1-"),
    ("", "1 "),
    ("", "a://"),
    ("", "a/"),
    ("a", ")"),
    ("", "git "),
];

fn main() -> ExitCode {
    let mut worst = 0.0_f64;
    println!("{:<44} {:>8} {:>7}", "text", "ns/byte", "growth");
    for (start, piece) in SHAPES {
        let [short, long] = [1, 8].map(|times| {
            cost(&format!("{start}{}", piece.repeat(times * SHORT_BYTES / piece.len())))
        });
        println!("{:<44} {long:>8.0} {:>6.1}×", format!("{start:?} {piece:?}…"), long / short);
        worst = worst.max(long / short);
    }
    println!("The worst growth is {worst:.1}×, and the target at most {TARGET_RATIO}×.");
    if worst <= TARGET_RATIO { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The least CPU time of five passes, in nanoseconds for each byte.
fn cost(text: &str) -> f64 {
    let pass = |_| {
        let start = ProcessTime::now();
        let record = Record::parse(text);
        black_box((
            record.print(),
            record.edges(),
            record.searchable(),
            record.skip(),
            split(text),
        ));
        black_box((record.english().full(), upgrade(&record, &Known::default()).is_ok()));
        if let Ok(rewrite) = Draft::chain(None, "x", [text]).with_hint(text).build() {
            black_box(check_rewrite(&record, &rewrite, &[]));
        }
        start.elapsed().as_secs_f64() * 1e9 / text.len() as f64
    };
    (0..5).map(pass).fold(f64::INFINITY, f64::min)
}
