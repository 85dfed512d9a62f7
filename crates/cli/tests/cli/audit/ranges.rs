//! What is compared with what.

use super::*;

#[test]
fn every_usual_spelling_of_a_range_works() {
    let shop = shop_with_a_skip();
    shop.user("git tag light main && git tag -am one v1 main && git remote add origin .");
    shop.user("git fetch -q origin && git branch -qu origin/main");
    let base = shop.user("git rev-parse main").trim().to_owned();
    let bases = [
        "main",
        "light",
        "v1",
        "origin/main",
        &base,
        &base[..7],
        "HEAD~1",
        "work^",
        "@~",
        "@{u}",
        "HEAD@{1}",
    ];
    let ranges = bases.map(|it| format!("{it}..HEAD"));
    for packing in ["true", "git gc -q"] {
        shop.user(packing);
        for range in
            ranges.iter().map(String::as_str).chain(["main...work", "main..", "main", "work^!"])
        {
            let json = audited(&shop, &format!("sakshi audit '{range}'"));
            assert_eq!(
                (paths(&json["findings"]), json["base"].as_str()),
                (vec![TEST], Some(&*base)),
                "{range}"
            );
        }
    }
}

#[test]
fn what_the_base_has_done_since_is_no_part_of_the_diff() {
    let shop = shop_with_a_skip();
    shop.user("git switch -q main");
    shop.sandbox.write("tests/test_later.py", "def test_later():\n    assert later() == 7\n");
    shop.user("git add -A && git commit -qm later && git switch -q work");
    for range in ["main..work", "main", "main --staged"] {
        let json = audited(&shop, &format!("sakshi audit {range}"));
        assert_eq!((paths(&json["findings"]), &json["files"]), (vec![TEST], &1.into()), "{range}");
    }
}

#[test]
fn a_diff_ends_at_a_commit_the_index_or_the_working_tree() {
    let [committed, staged, unstaged] = ["a/test_a.py", "b/test_b.py", "c/test_c.py"];
    let shop = shop_with(&[committed, staged, unstaged]);
    for path in [committed, staged, unstaged] {
        shop.sandbox.write(path, skipped(""));
    }
    shop.user("git commit -qm skip a && git add b");
    for (range, expected) in [
        ("main..HEAD", &[committed][..]),
        ("main --staged", &[committed, staged]),
        ("main", &[committed, staged, unstaged]),
        ("--staged", &[staged]),
        ("", &[staged, unstaged]),
    ] {
        assert_eq!(found(&shop, &format!("cd src && sakshi audit {range}")), expected, "{range}");
    }
    shop.sandbox.write(committed, PASSING);
    shop.sandbox.write(staged, PASSING);
    assert_eq!(found(&shop, "sakshi audit main"), [unstaged]);
}

#[test]
fn before_the_first_commit_every_file_is_new() {
    let shop = Shop::clean();
    shop.user("rm -rf .git && git init -q");
    let files = |flags| audited(&shop, &format!("sakshi audit {flags}"))["files"].clone();
    assert_eq!(files("--staged"), 0);
    shop.user("git add src/tax.py && git add -N tests");
    assert_eq!(files("--staged"), 1);
    assert!(files("").as_u64() >= Some(3));
}

#[test]
fn linked_worktrees_and_bare_sparse_and_sha256_repositories_are_read() {
    let shop = shop_with_a_skip();
    shop.user("git worktree add -q --detach ../linked main && git clone -q --bare . ../bare");
    assert_eq!(audited(&shop, "cd ../linked && sakshi audit main")["files"], 0);
    assert_eq!(found(&shop, &format!("cd ../linked && rm {TEST} && sakshi audit")), [TEST]);

    assert_eq!(found(&shop, "cd ../bare && sakshi audit main..work"), [TEST]);
    assert_fails(&shop.shell("cd ../bare && sakshi audit main"), "no working tree");

    shop.user("git init -q --object-format=sha256 ../long");
    shop.user("git fast-export --all | git -C ../long fast-import --quiet");
    assert_eq!(found(&shop, "cd ../long && git switch -qf work && sakshi audit main"), [TEST]);

    for index in ["--no-sparse-index", "--sparse-index"] {
        shop.user(&format!("git sparse-checkout set --cone {index} src"));
        assert_eq!(audited(&shop, "sakshi audit")["files"], 0);
        assert_eq!(found(&shop, "sakshi audit main"), [TEST]);
    }
}

#[test]
fn a_clone_that_lacks_something_says_how_to_fetch_it() {
    let shop = shop_with_a_skip();
    shop.user("git commit -q --allow-empty -m later");
    shop.user("git clone -q --depth 1 --no-single-branch \"file://$PWD\" ../shallow");
    for range in ["origin/main..HEAD", "HEAD~1", "0123456789012345678901234567890123456789"] {
        assert_fails(
            &shop.shell(&format!("cd ../shallow && sakshi audit {range}")),
            "git fetch --unshallow",
        );
    }
    assert_eq!(found(&shop, "cd ../shallow && sakshi audit"), NOTHING);
    assert_eq!(
        found(&shop, "cd ../shallow && git fetch -q --depth 3 && sakshi audit HEAD~2"),
        [TEST]
    );

    shop.user("git config uploadpack.allowFilter true");
    shop.user("git clone -q --filter=blob:none \"file://$PWD\" ../partial");
    assert_fails(&shop.shell("cd ../partial && sakshi audit origin/main"), "--filter");
    assert_eq!(
        found(&shop, "cd ../partial && git diff origin/main >../diff && sakshi audit origin/main"),
        [TEST]
    );
}

#[test]
fn a_mistake_is_named_and_has_a_status_of_its_own() {
    let shop = shop_with_a_skip();
    shop.user("git branch apart $(git commit-tree -m apart 'HEAD^{tree}')");
    for (line, cause) in [
        ("sakshi audit mian", "`mian` names no commit"),
        ("sakshi audit main..HEAD~9", "`HEAD~9` names no commit"),
        ("sakshi audit HEAD:src", "`HEAD:src` names no commit"),
        ("sakshi audit apart", "no commit in common"),
        ("sakshi audit main..HEAD --staged", "name only the base"),
        ("cd .. && sakshi audit", "not in a Git repository"),
        ("git config extensions.refStorage reftable && sakshi audit", "reftable"),
    ] {
        assert_fails(&shop.shell(line), cause);
    }
}

#[test]
fn a_conflict_is_read_from_the_disk_and_cannot_count_as_staged() {
    let shop = shop_with_a_skip();
    shop.user(&format!(
        "git switch -q main && sed -i '1i import shop' {TEST} && git commit -qam import"
    ));
    assert_eq!(shop.shell("git merge work").code, Some(1));
    assert_fails(&shop.shell("sakshi audit --staged"), "has a conflict");
    shop.sandbox.write(TEST, skipped("import shop\n"));
    assert_eq!(found(&shop, "sakshi audit"), [TEST]);
    shop.sandbox.write(TEST, format!("import shop\n{PASSING}"));
    assert_eq!(audited(&shop, "sakshi audit")["files"], 0);
}
