//! CSV or JSON, as results to compare and as labels.
#![no_main]

use sakshi_compare::{Layout, Method, Results, Sheet};
use sakshi_scoring::{Labels, RunName};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(labels) = Labels::read("labels", text, None) {
        let runs = ["runs/t1.jsonl", "runs/t2/run.json"];
        let pairing = labels.pair(&runs.map(|file| RunName {
            file,
            run: None,
            is_subagent: false,
            duplicate_of: None,
        }));
        assert!(pairing.pairs.iter().all(|(run, _)| *run < runs.len()));
    }

    let Ok(sheet) = Sheet::read("results", text, None) else { return };
    let Ok(results) = Results::gather(&[sheet], &Layout::default()) else { return };
    let method = Method { resamples: 100, ..Method::default() };
    let Ok(comparisons) = results.compare(&method) else { return };
    std::hint::black_box(sakshi_compare::page(&results, &comparisons));
    for comparison in &comparisons {
        assert_ne!(comparison.agent, comparison.baseline);
        assert!(comparison.overall.difference.is_finite(), "{comparison:?}");
    }
});
