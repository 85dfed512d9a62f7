//! The shapes that repositories come in.

use crate::scratch::{Scratch, files_in};

const COMMITTED: &str = "git init -q .; mkdir src; seq -f 'line %g' 9 > src/a.py; echo 'b = 1' > b.py; git add -A; git commit -qm first";
/// Enough files that their ids are taken from Git's index.
const MANY: &str =
    "mkdir many; for n in $(seq 120); do printf 'first %s\\nsecond\\n' $n > many/$n.py; done";
/// The index vouches only for files that are older than it.
const SETTLED: &str = "sleep 0.05; git status > /dev/null; touch .git/index";
const NOTHING: [&str; 0] = [];

#[test]
fn a_folder_without_git_and_a_repository_without_a_commit() {
    for init in ["true", "git init -q ."] {
        let scratch = Scratch::new(&format!(
            "{init}; mkdir -p src node_modules/x; echo 'def mine(): pass' > src/a.py; echo x > node_modules/x/i.js"
        ));
        assert_eq!(scratch.assert_undoes("rm -r src; echo new > b.py"), ["src/a.py"]);
        assert_eq!(scratch.agent("rm -r node_modules"), NOTHING);
    }
}

#[test]
fn links_modes_odd_names_and_empty_files_come_back_exactly() {
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; ln -s src/a.py link; ln -s /nowhere dangling; ln -s src folder; : > empty; mkfifo pipe; rm pipe
        echo x > 'a b\"c'; echo y > \"$(printf 'caf\\351\\nx')\"; echo z > secret; chmod 400 secret; chmod 751 b.py"
    ));
    scratch.assert_undoes("find . -path ./.git -prune -o ! -type d -exec rm -f {} +; echo file > link; ln -s b.py empty; mkdir b.py; echo in > b.py/x");
}

#[test]
fn a_pipe_in_the_tree_is_never_opened() {
    let scratch = Scratch::new(&format!("{COMMITTED}; mkfifo pipe src/.gitignore"));
    let id = scratch.snapshot();
    scratch.sh("rm pipe src/.gitignore");
    assert_eq!(scratch.snapshot(), id);
}

#[test]
fn equal_trees_have_equal_ids_however_they_came_about() {
    let (read, vouched) = (
        Scratch::new(MANY),
        Scratch::new(&format!("{MANY}; git init -q .; git add -A; git commit -qm all; {SETTLED}")),
    );
    let id = read.snapshot();
    assert_eq!(vouched.snapshot(), id);
    vouched.agent("echo other > many/1.py");
    assert_ne!(vouched.snapshot(), id);
    vouched.agent("git checkout -q .");
    assert_eq!(vouched.snapshot(), id);
}

#[test]
fn a_change_that_keeps_the_size_and_the_time_is_seen() {
    let scratch = Scratch::new(&format!("{COMMITTED}; {SETTLED}"));
    scratch.assert_undoes("cp -p b.py ../old; echo 'b = 2' > b.py; touch -r ../old b.py");
}

#[test]
fn converted_line_ends_come_back_as_they_were_on_disk() {
    for conversion in
        ["git config core.autocrlf true", "echo '*.py text eol=crlf' > .gitattributes"]
    {
        let scratch = Scratch::new(&format!(
            "git init -q .; {conversion}; {MANY}; git add -A 2>&1; git commit -qm all; rm -r many; git checkout -q .; {SETTLED}"
        ));
        assert_eq!(scratch.sh("cat many/1.py"), "first 1\r\nsecond\r\n");
        assert_eq!(scratch.at_risk("git reset --hard"), NOTHING);
        assert_eq!(scratch.assert_undoes("rm -r many"), NOTHING);
        scratch.sh("printf 'the users line\\r\\n' >> many/7.py");
        assert_eq!(scratch.at_risk("git reset --hard"), ["many/7.py"]);
        assert_eq!(scratch.agent("git stash -q"), NOTHING);
    }
}

#[test]
fn filters_hooks_and_monitors_are_never_run_and_their_files_come_back_as_they_were() {
    // The first filter does what LFS does. The second keeps the size of a file.
    let scratch = Scratch::new(&format!(
        r#"git init -q .; {MANY}; echo weights > model.bin; echo plain > notes.enc
        printf '*.bin filter=lfs\n*.enc filter=rot\n' > .gitattributes
        cat > ../clean <<'END'
echo ran >> ../ran; cat > ../content; id=$(sha256sum ../content | cut -c1-64); to=.git/lfs/objects/$(echo $id | cut -c1-2)/$(echo $id | cut -c3-4)
mkdir -p $to; cp ../content $to/$id; printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize 8\n' $id
END
        git config filter.lfs.clean 'sh ../clean'; git config filter.rot.clean 'echo ran >> ../ran; tr a-z b-za'
        git add -A; git commit -qm all; {SETTLED}
        git config core.fsmonitor 'echo ran >> ../ran'; git config filter.lfs.smudge 'echo ran >> ../ran'
        for hook in post-checkout post-index-change reference-transaction; do echo 'echo ran >> ../ran' > .git/hooks/$hook; chmod +x .git/hooks/$hook; done
        rm ../ran"#
    ));
    let git = files_in(&scratch.root().join(".git"), true);
    assert_eq!(scratch.at_risk("git reset --hard"), NOTHING);
    assert_eq!(scratch.assert_undoes("rm model.bin notes.enc"), NOTHING);
    assert!(!scratch.home().join("ran").exists());
    assert_eq!(files_in(&scratch.root().join(".git"), true), git);
}

#[test]
fn a_submodule_is_held_against_its_own_commit() {
    let scratch = Scratch::new(&format!(
        "mkdir ../library; (cd ../library; {COMMITTED}); {COMMITTED}; git submodule -q add ../library lib; git commit -qm library
        echo 'def users_patch(): pass' >> lib/b.py"
    ));
    assert_eq!(scratch.at_risk("git reset --hard"), NOTHING);
    assert_eq!(scratch.at_risk("git -C lib reset --hard"), ["lib/b.py"]);
    assert_eq!(scratch.assert_undoes("rm -r lib/src lib/b.py"), ["lib/b.py"]);
}

#[test]
fn a_linked_worktree_has_its_own_head_and_one_inside_the_tree_is_left_out() {
    let scratch = Scratch::new(&format!(
        "mkdir ../main; cd ../main; {COMMITTED}; git worktree add -q ../tree; cd ../tree; echo 'c = 1' > c.py; git add -A; git commit -qm c
        git worktree add -q inner; echo 'def mine(): pass' >> b.py"
    ));
    let id = scratch.snapshot();
    scratch.sh("echo x >> inner/b.py");
    assert_eq!(scratch.snapshot(), id);
    assert_eq!(scratch.assert_undoes("rm b.py c.py"), ["b.py"]);
}

#[test]
fn settling_a_merge_that_the_user_began_loses_nothing() {
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; git switch -qc other; echo 'b = theirs' > b.py; git commit -qam theirs; git switch -q main
        echo 'b = ours' > b.py; git commit -qam ours; git merge other > /dev/null || true"
    ));
    assert_eq!(scratch.assert_undoes("echo 'b = ours' > b.py"), NOTHING);
    assert!(scratch.sh("cat b.py; git status --short").contains("UU b.py"));
    assert_eq!(scratch.agent("git merge --abort"), NOTHING);
}

#[test]
fn a_repository_with_sha256_ids() {
    let scratch = Scratch::new(&format!(
        "git init -q --object-format=sha256 .; {COMMITTED}; echo 'def mine(): pass' >> b.py"
    ));
    assert_eq!(scratch.assert_undoes("rm -r src b.py"), ["b.py"]);
}

#[test]
fn a_tracked_file_is_kept_though_it_is_ignored() {
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; mkdir vendor; echo 'v = 1' > vendor/v.py; git add vendor; git commit -qm v; echo vendor > .gitignore; echo 'patched = 2' >> vendor/v.py"
    ));
    assert_eq!(scratch.at_risk("git checkout ."), ["vendor/v.py"]);
    assert_eq!(scratch.assert_undoes("rm -r vendor"), ["vendor/v.py"]);
}

#[test]
fn a_file_that_comes_into_view_or_leaves_it_is_not_the_agents() {
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; echo private/ > .gitignore; mkdir private drafts; echo key > private/key; echo draft > drafts/d.py"
    ));
    let (id, before) = (scratch.snapshot(), scratch.files());
    assert_eq!(
        scratch.agent("echo '# private/' > .gitignore; echo drafts/ >> .gitignore"),
        NOTHING
    );
    scratch.undo(Some(&id));
    assert_eq!(scratch.files(), before);
}

#[test]
fn a_snapshot_outlasts_a_rebase_and_gc_or_says_what_it_cannot_restore() {
    const PRUNE: &str = "git reflog expire --expire=now --all; git gc -q --prune=now";
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; echo 'c = 1' > c.py; git add -A; git commit -qm second"
    ));
    let (id, before) = (scratch.snapshot(), scratch.files());
    scratch.agent("echo 'c = 2' > c.py; git commit -qa --amend -m again");
    scratch.sh(&format!("git rebase -q --root --force-rebase; {PRUNE}"));
    scratch.undo(Some(&id));
    assert_eq!(scratch.files(), before);

    // Here the content leaves the disk and Git between two looks.
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; echo 'c = 1' > c.py; git add -A; git commit -qm second; {SETTLED}"
    ));
    let id = scratch.snapshot();
    scratch.agent(&format!(
        "git reset -q --hard HEAD~; echo 'b = 2' > b.py; rm -f .git/ORIG_HEAD; {PRUNE}"
    ));
    let undone = scratch.undo(Some(&id));
    assert_eq!(
        Vec::from_iter(undone.left.iter().map(|it| (&*it.path, it.why))),
        [("c.py", "its content was in a commit that Git has dropped")]
    );
    assert_eq!(scratch.sh("cat b.py"), "b = 1\n");
}

#[test]
fn what_git_checks_out_is_not_the_agents_change() {
    let scratch = Scratch::new(&format!(
        "{COMMITTED}; git switch -qc other; echo 'b = 2' > b.py; git commit -qam other; git switch -q main"
    ));
    scratch.snapshot();
    scratch.agent("git merge -q other");
    scratch.agent("echo 'c = 1' > c.py; git add -A; git commit -qm c");
    let diff = scratch.open().diff("run").unwrap().unwrap();
    assert_eq!(Vec::from_iter(diff.files.iter().map(|it| &it.path)), ["c.py"]);
}
