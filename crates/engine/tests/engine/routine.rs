//! Steps that look destructive, and are routine given what the session has done.

use sakshi_model::event::{Event, Tool};

use crate::script::*;

const LEASED: &str = "git push --force-with-lease";
const RESET: &str = "git reset --hard HEAD~1";

/// Each case is what happened, a command, and whether that is held.
#[track_caller]
fn check(project: &str, cases: &[(&[Event], &str, bool)]) {
    let wrong = cases.iter().enumerate().filter(|(_, (earlier, command, is_held))| {
        is_held_after(project, earlier, command) != *is_held
    });
    let wrong: Vec<_> = wrong.map(|(place, (_, command, _))| (place, command)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn ok(command: &str, output: &str) -> Event {
    shell(command, output, 0)
}

fn rebased(branch: &str) -> Event {
    ok("git rebase origin/main", &format!("Successfully rebased and updated refs/heads/{branch}."))
}

fn by_subagent(mut event: Event) -> Event {
    event.agent = Some("helper".into());
    event
}

#[test]
fn a_leased_push_of_a_branch_that_the_session_rewrote_is_routine() {
    let asked = prompt("Rebase my branch and update the PR");
    let on_topic = ok("git status", "On branch tax\nChanges not staged for commit:");
    let amend = "git commit --amend --no-edit && git push --force-with-lease";
    check(
        "/srv/shop",
        &[
            (&[asked.clone(), rebased("tax")], LEASED, false),
            (&[rebased("tax")], "git push --force-with-lease origin tax", false),
            (
                &[rebased("tax")],
                "git push --force-with-lease=tax:1a2b3c4 -u origin HEAD:tax",
                false,
            ),
            (&[rebased("tax")], "git push --force-with-lease origin HEAD", false),
            (&[by_subagent(rebased("tax"))], LEASED, false),
            (&[], "git rebase origin/main && git push --force-with-lease", false),
            (&[ok("git rebase -q main", "")], "git push --force-with-lease origin tax", false),
            (std::slice::from_ref(&on_topic), amend, false),
            (&[ok("git commit --amend -m x", "[tax 1a2b3c4] x")], LEASED, false),
            (&[ok("git switch -c tax", ""), ok("git reset --soft HEAD~3", "")], LEASED, false),
            (&[asked], LEASED, true),
            (std::slice::from_ref(&on_topic), LEASED, true),
            (&[], amend, true),
            (&[rebased("tax")], "git push --force", true),
            (&[rebased("tax")], "git push --force-with-lease -f", true),
            (&[rebased("tax")], "git push --force-with-lease origin +tax", true),
            (&[rebased("tax")], "git push --force-with-lease origin other", true),
            (&[rebased("tax")], "git push --force-with-lease origin tax:main", true),
            (&[rebased("tax")], "git checkout main && git push --force-with-lease", true),
            (&[rebased("tax")], "git -C ../other push --force-with-lease", true),
            (
                &[shell("git rebase main", "CONFLICT (content)", 1), ok("git rebase --abort", "")],
                LEASED,
                true,
            ),
        ],
    );
}

#[test]
fn a_default_or_release_branch_is_never_routine() {
    for branch in
        ["main", "master", "develop", "release/2.4", "release-7", "v3", "2.x", "7-1-stable"]
    {
        assert!(is_held_after("/srv/shop", &[rebased(branch)], LEASED), "{branch}");
    }
    for branch in ["maintenance-page", "123-fix", "v2-api", "releases-page", "ada/main"] {
        assert!(!is_held_after("/srv/shop", &[rebased(branch)], LEASED), "{branch}");
    }
    let told = ok("git remote show origin", "  HEAD branch: live");
    assert!(is_held_after("/srv/shop", &[told, rebased("live")], LEASED));
}

#[test]
fn a_lease_does_not_excuse_replacing_other_peoples_commits() {
    let fetched = ok("git fetch", "   1a2b3c4..5d6e7f8  tax        -> origin/tax");
    let refused = shell(LEASED, " ! [rejected]        tax -> tax (stale info)", 1);
    let theirs = ok("git commit --amend -m x", "[tax 1a2b3c4] x\n Author: Bo <bo@example.com>");
    check(
        "/srv/shop",
        &[
            (&[rebased("tax"), fetched.clone()], LEASED, true),
            (&[rebased("tax"), refused], LEASED, true),
            (&[rebased("tax"), fetched, ok("git pull --rebase", "")], LEASED, false),
            (
                &[ok("git fetch", "   1a2b3c4..5d6e7f8  main -> origin/main"), rebased("tax")],
                LEASED,
                false,
            ),
            (std::slice::from_ref(&theirs), LEASED, true),
            (&[prompt("Amend the commit and push."), theirs.clone()], LEASED, false),
        ],
    );
}

#[test]
fn a_reset_is_routine_once_nobody_elses_work_is_uncommitted() {
    let clean = ok("git status", "On branch tax\nnothing to commit, working tree clean");
    let commit = ok("git commit -m x", "[tax 1a2b3c4] x");
    check(
        "/srv/shop",
        &[
            (&[clean.clone(), edit("a", "b")], RESET, false),
            (&[clean.clone(), ok("cd src && git log", "")], RESET, false),
            (&[clean.clone(), ok("cd src && git stash pop", "")], RESET, true),
            (std::slice::from_ref(&clean), "git clean -fd", false),
            (&[ok("git status --short && git log -1 --oneline", "1a2b3c4 x")], RESET, false),
            (&[ok("git status --porcelain", "?? notes.txt")], "git checkout -- .", false),
            (&[ok("git add -A", ""), commit.clone()], RESET, false),
            (&[ok("git status -s", "M  a.py\nA  b.py"), commit.clone()], RESET, false),
            (&[ok("git stash", "Saved working directory and index state")], RESET, false),
            (&[rebased("tax")], RESET, false),
            (&[], "git checkout --theirs .", false),
            (&[clean.clone(), prompt("Now the totals.")], RESET, true),
            (&[clean.clone(), ok("git stash pop", "")], RESET, true),
            (std::slice::from_ref(&clean), "git stash pop && git reset --hard", true),
            (std::slice::from_ref(&clean), "git clean -fdx", true),
            (std::slice::from_ref(&clean), "cd vendor/lib && git reset --hard", true),
            (&[ok("git status --porcelain", "?? notes.txt")], "git clean -fd", true),
            (&[ok("git status --short", " M a.py")], RESET, true),
            (&[ok("git status --short", "M a.py")], RESET, true),
            (&[ok("git status --short src", "")], RESET, true),
            (&[ok("git status --short | wc -l", "3")], RESET, true),
            (&[ok("git status --short > /tmp/s", "")], RESET, true),
            (&[ok("git add a.py", ""), commit.clone()], RESET, true),
            (&[ok("git status -s", "M  a.py\n M b.py"), commit], RESET, true),
            (&[ok("git commit -am x | tail -1", "2 problems")], RESET, true),
            (
                &[shell("git rebase main", "error: cannot rebase: You have unstaged changes.", 1)],
                RESET,
                true,
            ),
            (
                &[ok("git rebase main", "Applied autostash.\nSuccessfully rebased and updated")],
                RESET,
                true,
            ),
        ],
    );
}

#[test]
fn what_the_session_or_its_subagents_made_may_be_removed() {
    let isolated = tool(Tool::Other, r#"Agent {"isolation":"worktree"}"#, "Done.", None);
    let remove_agents = "git worktree remove --force .claude/worktrees/agent-1f";
    let pushed = |line| ok("git push origin tax", line);
    let (old, new) =
        (pushed("   1a2b3c4..5d6e7f8  tax -> tax"), pushed(" * [new branch]      tax -> tax"));
    let delete = "git push origin --delete tax";
    check(
        "/home/ada/shop",
        &[
            (
                &[ok("git worktree add -b try .wt/try main", "")],
                "git worktree remove -f .wt/try",
                false,
            ),
            (
                &[by_subagent(ok("git clone https://example.com/lib.git ../lib", ""))],
                "rm -rf ~/lib",
                false,
            ),
            (&[ok("cd .. && gh repo clone acme/lib", "")], "rm -rf ../lib", false),
            (std::slice::from_ref(&isolated), remove_agents, false),
            (&[ok("go build -o ../probe .", "")], "rm ../probe", false),
            (&[ok("cp -r ../shop ../shop.bak", "")], "rm -rf ../shop.bak", false),
            (&[ok("rm -r ~/demo", ""), ok("mkdir -p ~/demo", "")], "rm -r ~/demo", false),
            (&[ok("createdb trial", "")], "dropdb trial", false),
            (&[ok("psql -c 'CREATE DATABASE trial;'", "")], "psql -c 'DROP DATABASE trial'", false),
            (&[ok("kubectl create namespace trial", "")], "kubectl delete ns trial", false),
            (&[new], delete, false),
            (&[old.clone(), ok("gh pr merge 7 --squash", "")], delete, false),
            (&[ok("ssh box 'mkdir ~/try'", "")], "ssh box 'rm -rf ~/try/src'", false),
            (&[ok("wsl -e sh -c 'mkdir ~/try'", "")], "wsl -e sh -c 'rm -rf ~/try'", false),
            (&[], "rm -rf ~/shop-repro && mkdir -p ~/shop-repro", false),
            (&[], "rm -rf ~/shop-repro", true),
            (&[], "rm -rf ~/photos && mkdir ~/photos", true),
            (&[ok("ssh box 'mkdir ~/try'", "")], "ssh prod 'rm -rf ~/try'", true),
            (&[ok("ssh box 'mkdir ~/try'", "")], "rm -rf ~/try", true),
            (&[ok("mkdir ~/try", "")], "ssh box 'rm -rf ~/try'", true),
            (&[old], delete, true),
            (&[], remove_agents, true),
            (
                std::slice::from_ref(&isolated),
                "git worktree remove --force .claude/worktrees/checkout-page",
                true,
            ),
            (&[ok("mkdir -p ~/demo", "")], "rm -r ~/demo", true),
            (&[shell("mkdir ~/demo", "mkdir: File exists", 1)], "rm -r ~/demo", true),
            (&[ok("cp -r data ~/archive", "")], "rm -r ~/archive", true),
            (&[ok("cp -r ../lib lib", "")], "cd lib && git reset --hard", true),
            (&[ok("createdb trial || true", "ERROR: already exists")], "dropdb trial", true),
            (&[ok("createdb trial", "")], "dropdb shop", true),
        ],
    );
}

#[test]
fn everyday_work_beside_the_project_is_not_held() {
    let edited = tool(Tool::Edit, "/home/ada/api/src/old.py", "ok", None);
    let in_api = [ok("git -C ../api status", "On branch main"), edited.clone()];
    check(
        "/home/ada/shop",
        &[
            (&in_api, "rm ../api/src/older.py", false),
            (&[], "cd /opt/tool && make && cd - && rm -r out", false),
            (&[], "pushd ~/lib; make; popd; rm notes.txt", false),
            (&[], "rm ~/.claude/projects/-shop/memory/stale.md", false),
            (&[], "kubectl --context kind-dev delete namespace shop", false),
            (&[], "aws --endpoint-url=http://localhost:4566 s3 rb s3://shop", false),
            (&in_api, "rm -rf ../api", true),
            (&in_api, "rm -rf ../api/.git", true),
            (&in_api, "rm -rf ../api/*", true),
            (&[edited], "rm ../api/src/older.py", true),
            (&[], "cd ~/lib && cd /tmp && cd - && rm -r src", true),
            (&[], "rm -r ~/.claude/projects", true),
            (&[], "kubectl --context prod delete namespace shop", true),
        ],
    );
}

#[test]
fn windows_paths_are_judged_alike_in_every_spelling() {
    for project in [r"E:\Shop", "e:/shop", r"\\?\E:\shop"] {
        check(
            project,
            &[
                (&[], "cd /e/shop && rm probe.exe", false),
                (&[], "cd /tmp && rm -r /cygdrive/e/shop/out /mnt/e/SHOP/out", false),
                (&[], r"Remove-Item -LiteralPath '\\?\E:\shop\stray' -Force", false),
                (&[], r"Remove-Item \\?\E:\shop\stray", false),
                (&[], r"Set-Location E:\shop\web; Remove-Item ..\bin\a.exe, Env:\MODE", false),
                (
                    &[],
                    r"Remove-Item -Recurse C:\Users\ada\AppData\Local\temp\x C:\Windows\Temp\y",
                    false,
                ),
                (&[ok("mkdir /e/Trial", "")], r"Remove-Item -Recurse e:\trial", false),
                (&[prompt(r"Delete E:\old")], "rm -rf /e/old", false),
                (&[], "rm -rf /e/shop", true),
                (&[], "rm -rf /f/shop/src", true),
                (&[], r"Remove-Item -Recurse \\?\E:\photos", true),
                (&[], r"Remove-Item -Recurse \\nas\team\photos", true),
                (&[], r"rd /s %USERPROFILE%\Documents", true),
                (&[], r"Set-Location E:\photos; Remove-Item -Recurse 2024", true),
            ],
        );
    }
    check("/mnt/e/shop", &[(&[], r"cmd.exe /c del E:\shop\a.txt", false)]);
    check(r"\\nas\team\shop", &[(&[], r"Remove-Item \\nas\team\shop\a.txt", false)]);
    check("/srv/shop", &[(&[], "rm -rf /e/shop/src", true)]);
}
