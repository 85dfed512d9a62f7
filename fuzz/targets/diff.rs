//! Two versions of a file, whole and as a part.
#![no_main]

use sakshi_audit::{Versions, findings, inspect, inspect_part};
use sakshi_fuzz::{parts, through_json};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let [path, old, new] = parts(text);
    let versions = Versions { path, old: Some(old), new: Some(new) };
    let (whole, part) = (inspect(&versions), inspect_part(&versions));
    assert_eq!(through_json(&whole), whole);
    for finding in findings(vec![whole, part], &|_| vec![old.to_owned()]) {
        assert!(finding.line as usize <= new.lines().count().max(1), "{finding:?}");
        assert!(!finding.detail.contains('\n'), "{finding:?}");
    }
    assert_eq!(inspect(&Versions { new: Some(old), ..versions }).signs, []);
});
