use sakshi_language::tone;

/// What each preference avoids, as `avoided/avoided`.
fn learned(prompt: &str) -> Vec<String> {
    let avoided = |it: &super::Preference| {
        it.directive.avoided.iter().map(|target| target.text()).collect::<Vec<_>>().join("/")
    };
    super::read(prompt, tone::tone(prompt)).iter().map(avoided).collect()
}

#[test]
fn standing_orders_are_learned_with_what_they_ban() {
    let cases = [
        ("use pnpm, never npm", "npm"),
        ("Use pnpm, not npm.", "npm"),
        ("No, use pnpm instead of npm", "npm"),
        ("no, don't use npm", "npm"),
        ("Don't use npm, use pnpm", "npm"),
        ("Don't use npm. Use pnpm.", "npm"),
        ("We use pnpm here. Never npm.", "npm"),
        ("pnpm, not npm!", "npm"),
        ("Stop using pip, we use uv in this repo", "pip"),
        ("I told you to never use `git add -A`", "git add -A"),
        ("From now on, run `cargo nextest run` rather than `cargo test`.", "cargo test"),
        ("Always use pnpm and never npm or yarn", "npm/yarn"),
        ("Never use npm, yarn or bun", "npm/yarn/bun"),
        ("I prefer rg over grep", "grep"),
        ("Never push to main", "git push main"),
        ("please never force push", "git push --force"),
        ("Don't ever commit with --no-verify", "git commit --no-verify"),
        ("Never edit files in generated/", "generated/"),
        ("Remember: never touch package-lock.json by hand", "package-lock.json"),
        ("That's wrong - in this project we always use uv, never pip", "pip"),
        ("Fix the login bug. And never use npm here, use pnpm.", "npm"),
        ("This repo uses pnpm, not npm", "npm"),
        ("Can you always use pnpm instead of npm from now on?", "npm"),
        ("One more thing: never run `make deploy`", "make deploy"),
        ("The build log:\n```\nnpm ERR! x\n```\nNever use npm again.", "npm"),
        ("以后都用 pnpm，不要用 npm", "npm"),
        ("今後はnpmではなくpnpmを使ってください", "npm"),
        ("Always run the tests before you say it's done", ""),
        ("Going forward, write commit messages in English", ""),
        ("Always answer in German", ""),
        ("Every time you add a dependency, update THIRD_PARTY.md", ""),
        ("Never use npm, only pnpm", "npm"),
        ("never use npm, pnpm only", "npm"),
        ("never git add .", "git add ."),
        ("use just, never make", "make"),
        ("I told you already: don't use sudo", "sudo"),
        ("don't touch the migrations folder, ever", "migrations"),
        ("Don't use git stash, other agents share this checkout", "git stash"),
        ("I don't want you to ever run git reset --hard", "git reset --hard"),
        ("kubectl delete is off limits", "kubectl delete"),
        ("in the future, don't amend my commits", "git commit --amend"),
        ("Don't commit unless I ask", "git commit"),
        ("please stop adding Co-Authored-By lines to commits", ""),
        ("no more mocks in integration tests please", ""),
        ("remember: tests go in tests/, not next to the source", ""),
        ("Make sure you always activate the venv first", ""),
        ("Before every commit run the linter", ""),
        ("Never add comments that restate the code", ""),
        ("Remember to run the linter before committing", ""),
        ("From now on:\n- keep functions short", ""),
    ];
    let missed: Vec<_> = cases
        .iter()
        .filter(|(prompt, bans)| learned(prompt) != [*bans])
        .map(|(prompt, _)| (prompt, learned(prompt)))
        .collect();
    assert!(missed.is_empty(), "{missed:#?}");
}

#[track_caller]
fn none_is_learned(prompts: &[&str]) {
    let taken: Vec<_> = prompts.iter().filter(|prompt| !learned(prompt).is_empty()).collect();
    assert!(taken.is_empty(), "{taken:#?}");
}

#[test]
fn an_order_for_one_task_is_not() {
    none_is_learned(&[
        "Use npm for now, not pnpm",
        "Just this once, use npm instead of pnpm",
        "For this task, never touch the tests",
        "For this PR:\n- always use npm\n- never run the linter",
        "Don't push yet",
        "don't commit",
        "Fix the parser. Don't modify the tests.",
        "Fix the parser. Never edit tests/test_parser.py",
        "Write a function that parses dates. Never use regex.",
        "Migrate the scripts: use pnpm instead of npm",
        "Use a HashMap instead of a Vec",
        "Never return null from this function",
        "Always show the banner on top",
        "Always add a header to this file",
        "never do that again",
        "Run the tests",
        "Remember to remove the debug print when you're done",
        "From now on the API returns 404 for deleted users, update the tests",
        "Write a bash script that cleans logs. Never use rm -rf.",
        "use curl instead of wget to download that file",
        "Don't run the tests until I say so",
        "这次先用 npm，不要用 pnpm",
    ]);
}

#[test]
fn talk_is_not() {
    none_is_learned(&[
        "Never mind, go on",
        "It always fails on CI and I never know why",
        "Should we always use pnpm?",
        "Why do you never use pnpm?",
        "The tests never run in parallel",
        "I never said that",
        "Show the full path, not just `name`",
        "npm never finishes",
        "Always getting ECONNREFUSED on startup",
        "In the future we might move to Rust",
        "I prefer the second option",
        "Whenever you're ready, start on the next ticket",
        "We always get a 502 after deploy",
        "Change the README to say use pnpm, never npm",
        "Never use npm. Just kidding, npm is fine.",
        "We use version 2.10 and it crashes",
        "Change the banner to \"always use pnpm, never npm\"",
        "",
    ]);
}

#[test]
fn what_is_pasted_or_quoted_is_not() {
    let long = format!(
        "{}Always use yarn, never npm.\n{}",
        "Some words here.\n".repeat(12),
        "More.\n".repeat(3)
    );
    none_is_learned(&[
        "The README says: always use yarn, never npm",
        "My colleague says to always use yarn. Never use npm.",
        "Here is their contributing guide:\n\nAlways use yarn, never npm.",
        "Look at this\n\n# Contributing\nAlways use yarn, never npm.",
        "What does this mean?\n> Always use yarn, never npm.",
        "```\nFrom now on, always use yarn, never npm.\n```",
        "<doc>\nFrom now on, never use npm.\n</doc>",
        "Always use yarn. Never use npm. Translate this to French.",
        "warning: never use npm as root",
        "Contributing guide\n\nAlways use yarn. Never use npm.",
        "Have a look at their README.\nAlways use yarn, never npm.",
        "$ make\nNever use npm here",
        &long,
    ]);
}

/// One prompt a line, with `\n` for a line break.
fn prompts(list: &str) -> Vec<String> {
    list.lines().map(|line| line.replace("\\n", "\n")).collect()
}

#[test]
fn orders_are_learned_in_many_voices() {
    let mut missed = prompts(include_str!("orders.txt"));
    missed.retain(|prompt| learned(prompt).is_empty());
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn their_look_alikes_are_not() {
    let prompts = prompts(include_str!("look_alikes.txt"));
    none_is_learned(&prompts.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn an_order_is_kept_without_the_task_beside_it_and_with_what_it_points_at() {
    for (prompt, kept) in [
        ("Rename the module, and never push without asking", "never push without asking"),
        ("Add to AGENTS.md that releases are cut from main", "releases are cut from main"),
        ("The docs are built by hand. Remember that.", "The docs are built by hand."),
        ("rebase, don't merge. We keep history flat.", "rebase, don't merge."),
        (
            "You keep adding docstrings. Stop doing that.",
            "You keep adding docstrings. Stop doing that.",
        ),
        (
            "Regenerate the types after a schema edit. Do that every time.",
            "Regenerate the types after a schema edit. Do that every time.",
        ),
        ("ok and don't put emojis in commits", "don't put emojis in commits"),
        ("When writing tests, never mock the clock", "When writing tests, never mock the clock"),
        (
            "Hm. You squashed my commits. Never do that again.",
            "You squashed my commits. Never do that again.",
        ),
        (
            "Don't deploy after every change. Ask me first. Now fix the footer.",
            "Don't deploy after every change. Ask me first.",
        ),
    ] {
        let heard = super::read(prompt, tone::tone(prompt));
        assert_eq!(heard.iter().map(|it| &*it.said).collect::<Vec<_>>(), [kept]);
    }
}

#[test]
fn no_cut_of_a_prompt_panics_or_is_kept_in_other_words() {
    let all = [include_str!("orders.txt"), include_str!("look_alikes.txt")].concat();
    for prompt in all.lines() {
        let cuts = prompt.match_indices(' ').flat_map(|(at, _)| [&prompt[..at], &prompt[at..]]);
        for cut in cuts {
            let heard = super::read(cut, tone::tone(cut));
            assert!(heard.iter().all(|it| cut.contains(&it.said)), "{cut}");
        }
    }
}
