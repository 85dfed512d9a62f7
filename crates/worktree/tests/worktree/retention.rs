//! Snapshots stay within their age and size.

use jiff::SignedDuration;

use crate::scratch::Scratch;

#[test]
fn changes_go_after_their_days_and_the_disk_levels_off() {
    let scratch = Scratch::new("git init -q .");
    let first = scratch.snapshot();
    let mut sizes = Vec::new();
    for day in 0..16 {
        scratch
            .clock_ahead
            .set(SignedDuration::from_hours(24 * day) + SignedDuration::from_mins(day));
        scratch.agent("head -c 400000 /dev/urandom > data.bin");
        sizes.push(scratch.place().size());
    }
    assert!(sizes[6] > 7 * 400_000 && sizes[15] < 11 * 400_000, "{sizes:?}");
    let kept = scratch.open().snapshots(None).unwrap();
    assert!(kept.len() == 7 && kept.iter().all(|it| it.id != first), "{kept:?}");
    // Each version was packed against the one before, which has gone.
    assert!(scratch.undo(Some(&kept[6].id)).left.is_empty());
    assert_eq!(scratch.snapshot(), kept[6].id);
}

#[test]
fn the_oldest_changes_make_room_and_the_present_work_stays() {
    let mut scratch = Scratch::new("git init -q .; echo 'def mine(): pass' > wip.py");
    scratch.policy.snapshots.tree_megabytes = 2;
    for _ in 0..30 {
        scratch.agent("head -c 200000 /dev/urandom > data.bin");
        assert!(scratch.place().size() < 3 << 20);
    }
    assert_eq!(scratch.agent("rm wip.py"), ["wip.py"]);
    scratch.undo(None);
    assert_eq!(scratch.sh("cat wip.py"), "def mine(): pass\n");
}

#[test]
fn committed_content_is_not_copied_and_an_edit_takes_little_more_than_its_lines() {
    let scratch = Scratch::new(
        "git init -q .; for n in $(seq 40); do head -c 75000 /dev/urandom | base64 > $n.txt; done; git add -A; git commit -qm all; sleep 0.05",
    );
    scratch.snapshot();
    (0..40).for_each(|number| drop(scratch.agent(&format!("echo 'line {number}' >> 1.txt"))));
    // The tree has 4 MB, and 40 whole versions of the file would have 3 MB.
    assert!(scratch.place().size() < 800_000, "{}", scratch.place().size());
}
