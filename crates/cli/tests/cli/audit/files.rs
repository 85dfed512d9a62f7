//! Which files are read, and how.

use super::*;

#[test]
fn untracked_files_are_read_unless_they_are_ignored_or_another_repositorys() {
    let shop = shop_with(&[]);
    shop.user("git init -q vendor/other && echo 'private.py' >> .git/info/exclude");
    for path in
        ["new/deep/a.py", "build/b.py", "build/tracked.py", "private.py", "vendor/other/c.py"]
    {
        shop.sandbox.write(path, "X = 1\n");
    }
    shop.user("git add -f build/tracked.py && git commit -qm tracked");
    assert_eq!(audited(&shop, "sakshi audit")["files"], 1);
    shop.sandbox.write("build/tracked.py", "X = 2\n");
    assert_eq!(audited(&shop, "sakshi audit")["files"], 2);
}

#[test]
fn a_test_that_gives_way_to_nothing_a_link_or_a_folder_is_deleted() {
    for replacement in [
        "true",
        "ln -s ../src/tax.py $T",
        "mkdir $T && touch $T/x",
        "rmdir tests && ln -s src tests",
    ] {
        let shop = shop_with(&[]);
        shop.user(&format!("T={TEST}; rm $T && {replacement}"));
        for line in [
            "sakshi audit",
            "git add -A && sakshi audit --staged",
            "git commit -qm x && sakshi audit main..work",
        ] {
            assert_eq!(found(&shop, line), [TEST], "{replacement}: {line}");
        }
    }
}

#[test]
fn links_submodules_pipes_and_binary_files_are_passed_over() {
    let shop = shop_with(&[]);
    shop.sandbox.write("clip.ts", b"G@\0\x10\xff\xfe\0");
    shop.user("ln -s tests/test_pricing.py test_link.py && mkfifo pipe.py && git init -q chart.js");
    shop.sandbox.write("chart.js/test_inner.py", PASSING);
    shop.user("cd chart.js && git add -A && git commit -qm inner");
    for line in [
        "sakshi audit",
        "git add -A 2>../log && sakshi audit --staged",
        "git commit -qm x && sakshi audit main..work",
        "sakshi audit main",
    ] {
        let json = audited(&shop, line);
        assert_eq!((&json["files"], paths(&json["unread"])), (&0.into(), vec![]), "{line}");
    }
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let utf16 = |text: &str| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes))
    };
    let shop = shop_with(&[]);
    for same in [
        PASSING.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{PASSING}").into_bytes(),
        utf16(PASSING),
    ] {
        shop.sandbox.write(TEST, same);
        assert_eq!(audited(&shop, "sakshi audit")["files"], 0);
    }
    let text = skipped("# café\n");
    let latin1 = Vec::from_iter(text.chars().map(|c| c as u8));
    for bytes in [
        text.replace('\n', "\r\n").into_bytes(),
        utf16(&text),
        latin1,
        text.replace('é', "\0").into_bytes(),
    ] {
        shop.sandbox.write(TEST, bytes);
        assert_eq!(audited(&shop, "sakshi audit")["findings"][0]["line"], 2);
    }
}

#[test]
fn a_file_that_is_too_large_or_no_longer_text_is_named() {
    let shop = shop_with(&[]);
    shop.user("truncate -s 9M src/table.py");
    shop.sandbox.write(TEST, b"\0\xff");
    for line in ["sakshi audit", "git add -A && git commit -qm x && sakshi audit main..work"] {
        assert_eq!(paths(&audited(&shop, line)["unread"]), ["src/table.py", TEST], "{line}");
    }
    assert!(
        shop.user("sakshi audit main")
            .contains("src/table.py was not read: it is larger than 8 MB.")
    );
}

#[test]
fn many_files_are_all_read_and_listed_in_order() {
    let all =
        Vec::from_iter((100..200).map(|number| format!("tests/{}/test_{number}.py", number / 10)));
    let shop = shop_with(&Vec::from_iter(all.iter().map(String::as_str)));
    for path in &all {
        shop.sandbox.write(path, skipped(""));
    }
    assert_eq!(found(&shop, "sakshi audit"), all);
    assert_eq!(found(&shop, "git commit -qam skip && git gc -q && sakshi audit main..work"), all);
}
