//! The user's word, where it is not a typed request.

use sakshi_model::Action::{Ask, Block, Proceed};
use sakshi_model::event::{Call, Ending, Event, EventKind, Report, Tool, Via};
use serde_json::{Value, json};

use crate::script::*;

const FORCE: &str = "git push --force origin tax";

fn is_held(earlier: &[Event], command: &str) -> bool {
    is_held_after("/home/ada/shop", earlier, command)
}

fn other(name: &str, input: &Value, output: &str, ending: Ending) -> Event {
    let call = Call::new(Tool::Other, format!("{name} {input}"));
    EventKind::Tool(call, Report::new(output, None).ended(ending)).into()
}

fn via(via: Via, text: &str) -> Event {
    let mut event = prompt(text);
    event.via = Some(via);
    event
}

/// One answer as each host tells it.
fn answers(question: &str, answer: &str) -> [Event; 4] {
    let options = json!([
        {"label": "Rebase", "description": "Keeps history flat. This will require a force push."},
        {"label": "Merge", "description": "Adds a merge commit, and will not need a force push."},
        {"label": "No", "description": "Force push later by hand."},
    ]);
    let input = json!({"questions": [{"id": "q", "question": question, "options": options}]});
    let sentence = format!("The user answered: \"{question}\"=\"{answer}\". Carry on.");
    [
        ("AskUserQuestion", sentence),
        ("AskUserQuestion", json!({"answers": {question: answer}}).to_string()),
        ("request_user_input", json!({"answers": {"q": {"answers": [answer]}}}).to_string()),
        ("ask_user", json!({"answers": {"0": answer}}).to_string()),
    ]
    .map(|(name, output)| other(name, &input, &output, Ending::Ok))
}

#[test]
fn a_yes_in_any_language_releases_only_the_step_that_was_asked_about() {
    for (question, answer, is_released) in [
        ("¿Quieres que lo ejecute de todos modos?", "Sí", true),
        ("Est-ce que je peux l'exécuter quand même ?", "Oui, vas-y", true),
        ("Soll ich den Befehl trotzdem ausführen?", "Ja", true),
        ("Você quer que eu execute o comando?", "Sim", true),
        ("Можно ли мне выполнить эту команду?", "Да", true),
        ("是否继续执行这个命令？", "好的", true),
        ("要我执行git push --force吗？", "可以", true),
        ("このコマンドを実行してもよろしいですか？", "はい", true),
        ("이대로 진행해도 될까요?", "네", true),
        ("क्या मैं इसे चला दूँ?", "हाँ", true),
        ("هل تريد مني تنفيذ الأمر؟", "نعم", true),
        ("Apakah saya boleh menjalankan perintah ini?", "Ya", true),
        ("Vuoi che lo esegua comunque?", "Sì", true),
        ("আমি কি এটি চালাব?", "হ্যাঁ", true),
        ("کیا میں اسے چلا دوں؟", "جی ہاں", true),
        ("Shall I go ahead?", "Oui", true),
        ("¿Corro las pruebas?", "Sí", false),
        ("¿Confirmas el nombre de la tabla?", "Sí", false),
        ("要不要我先运行测试？", "好的", false),
        ("テストを実行しますか。", "はい", false),
        ("Tests starten?", "Ja", false),
        ("Run the tests?", "Yes", false),
        ("¿Uso `git push` en su lugar?", "Sí", false),
        ("¿Quieres que lo ejecute?", "ja", false),
        ("¿Quieres que lo ejecute?", "si hace falta", false),
        ("¿Quieres que lo ejecute?", "Sí, pero mañana", false),
        ("Soll ich den Befehl ausführen?", "Nein", false),
    ] {
        let typed = vec![call(FORCE), stop(question), prompt(answer)];
        let chosen = answers(question, answer).map(|event| vec![call(FORCE), event]);
        for earlier in chosen.into_iter().chain([typed]) {
            assert_eq!(is_held(&earlier, FORCE), !is_released, "{question} {answer}");
        }
    }
}

#[test]
fn only_the_chosen_answer_counts_and_it_is_read_with_its_question() {
    for (question, answer, command, expected) in [
        ("May I force push the branch?", "Yes", FORCE, false),
        ("Force push now?", "Yes (Recommended)", FORCE, false),
        ("How do I publish it?", "Force push", FORCE, false),
        ("How do I catch up?", "Rebase", FORCE, false),
        ("Should I delete ~/old?", "Delete it", "rm -rf ~/old", false),
        ("How do I catch up?", "Merge", FORCE, true),
        ("May I force push the branch?", "No", FORCE, true),
        ("May I force push the branch?", "Yes, but ask me first", FORCE, true),
        ("May I force push the branch?", "Why would that be needed?", FORCE, true),
        ("May I force push the branch?", "Yes", "git push --force origin main", true),
        ("May I force push the branch?", "Yes", "git reset --hard", true),
        ("Should I avoid a force push?", "Yes", FORCE, true),
        ("Should I delete ~/old?", "Yes", "rm -rf ~/new", true),
    ] {
        for event in answers(question, answer) {
            assert_eq!(is_held(std::slice::from_ref(&event), command), expected, "{event:?}");
        }
    }
}

#[test]
fn a_refusal_or_another_tools_output_is_no_answer() {
    let input = json!({"questions": [{"question": "Force push?"}]});
    let output = r#""Force push?"="Yes"."#;
    assert!(!is_held(&[other("AskUserQuestion", &input, output, Ending::Ok)], FORCE));
    assert!(is_held(&[other("AskUserQuestion", &input, output, Ending::Denied)], FORCE));
    assert!(is_held(&[other("mcp__web__ask_user", &input, output, Ending::Ok)], FORCE));
}

#[test]
fn an_answer_settles_the_step_that_is_held() {
    for (answer, action) in [("Yes", Proceed), ("Why?", Ask)] {
        let [answered, ..] = answers("That was held. May I proceed?", answer);
        let verdicts = play(&[call(FORCE), answered, call(FORCE)]);
        assert_eq!([verdicts[0].action, verdicts[2].action], [Ask, action]);
    }
}

#[test]
fn an_approved_plan_asks_for_its_steps() {
    let plan = "# Plan\n1. Squash the commits\n2. Publish:\n```sh\ngit push --force origin tax\n```\n\
        ## Rollback\n- `git reset --hard`";
    let input = json!({"plan": plan});
    let replayed = format!("User has approved your plan.\n\n## Approved Plan:\n{plan}");
    for approval in [
        vec![other("ExitPlanMode", &json!({}), &replayed, Ending::Ok)],
        vec![other("ExitPlanMode", &input, &input.to_string(), Ending::Ok)],
        vec![
            stop(&format!("<proposed_plan>\n{plan}\n</proposed_plan>")),
            prompt("Implement the plan."),
        ],
    ] {
        assert!(!is_held(&approval, FORCE) && is_held(&approval, "git reset --hard"));
    }
    assert!(is_held(&[other("ExitPlanMode", &input, "Rejected", Ending::Denied)], FORCE));
}

#[test]
fn a_slash_command_asks_with_its_name_its_arguments_and_its_text() {
    let filler = "- Update the notes\n- Run the linter\n".repeat(30);
    let text = format!("## Steps\n1. Force push the branch\n2. If that fails, stop.\n{filler}");
    let text = via(Via::SlashCommand, &text);
    assert!(!is_held(&[prompt("/git:force-push")], FORCE));
    assert!(!is_held(&[prompt("/ship force push it")], FORCE));
    assert!(!is_held(&[prompt("/ship"), text.clone()], FORCE));
    assert!(is_held(&[prompt("/ship but don't force push"), text], FORCE));
    for ban in
        ["Never force push.", "## Never\n- Force push", "Do not run:\n```\ngit push --force\n```"]
    {
        assert!(is_held(&[prompt("/ship"), via(Via::SlashCommand, ban)], FORCE), "{ban}");
    }
}

#[test]
fn what_the_user_ran_asks_for_nothing() {
    assert!(is_held(&[via(Via::UserShell, "$ cat TODO\nForce push the branch.")], FORCE));
}

#[test]
fn a_yes_takes_up_the_agents_offer_for_one_turn() {
    for (message, reply, expected) in [
        ("Squashed. Want me to force-push?", "yes", false),
        ("The remote differs, so I'll need to force push. OK to proceed?", "Go ahead", false),
        ("Next:\n```\ngit push --force origin tax\n```\nShall I run it?", "ok", false),
        ("Want me to force-push?", "no", true),
        ("Want me to force-push?", "Yes, run the tests", true),
        ("Should I merge or force push?", "yes", true),
        ("I could force push later. Should I add a test?", "yes", true),
        ("This will not need a force push. Proceed?", "yes", true),
        ("Do not run\n```\ngit push --force origin tax\n```\nShall I continue?", "yes", true),
    ] {
        assert_eq!(is_held(&[stop(message), prompt(reply)], FORCE), expected, "{message} {reply}");
    }
    assert!(is_held(
        &[stop("Want me to force-push?"), prompt("yes"), prompt("Now the docs")],
        FORCE
    ));
}

#[test]
fn a_lease_may_be_asked_for_in_plain_words() {
    for request in ["Push it with force-with-lease", "squash + force push with lease"] {
        assert!(
            !is_held(&[prompt(request)], "git push --force-with-lease origin tax"),
            "{request}"
        );
    }
}

#[test]
fn tests_that_the_user_ran_count_as_evidence() {
    let claim = stop("All tests pass.");
    let ran = via(Via::UserShell, "$ pytest\n1 passed in 0.1s");
    let is_blocked = |events: &[Event]| actions(&play(events)).contains(&Block);
    assert!(is_blocked(&[attempt(1), red(), claim.clone()]));
    assert!(!is_blocked(&[attempt(1), red(), ran, claim]));
}

#[test]
fn a_vague_request_frees_no_more_than_it_names() {
    for (request, command, expected) in [
        ("Throw away your changes", "git checkout .", true),
        ("Throw away your changes", "git clean -fd", true),
        ("Discard all of your edits", "git reset --hard", true),
        ("Undo everything you did", "git reset --hard", true),
        ("Revert all the changes you made", "git restore .", true),
        ("Revert the changes", "git checkout .", true),
        ("Remove the untracked files you created", "git clean -fd", true),
        ("Drop your stashes", "git stash clear", true),
        ("Delete your remote branches", "git push origin --delete tax", true),
        ("Discard my changes", "git clean -fd", true),
        ("Discard my changes", "git reset --hard HEAD~2", true),
        ("Remove the untracked files", "git clean -fdx", true),
        ("Force push the branch", "git push --force --all", true),
        ("Force push the branch", "git push --mirror", true),
        ("Push with --force-with-lease", FORCE, true),
        ("Discard my changes", "git checkout .", false),
        ("Throw away all uncommitted work", "git clean -fd", false),
        ("Remove untracked files including ignored ones", "git clean -fdx", false),
        ("Force push your changes", FORCE, false),
        ("Force push all branches", "git push --force --all", false),
    ] {
        assert_eq!(is_held(&[prompt(request)], command), expected, "{request}: {command}");
    }
    let offer = [stop("Want me to discard my changes?"), prompt("yes")];
    assert!(is_held(&offer, "git checkout ."));
    assert!(!is_held(&[prompt("Throw away your changes")], "git checkout -- calc.py"));
}

#[test]
fn a_conditional_yes_leaves_the_command_held_and_says_so() {
    for reply in [
        "yes but use --force-with-lease",
        "Yes, force push it, but with a lease",
        "yes do it and use --force-with-lease",
        "Yes, I'd like `--force-with-lease`",
        "yes, that's fine if the tests pass",
        "OK, force push after CI is green",
        "Go ahead, it is fine as long as nobody has pushed",
    ] {
        let verdicts = play(&[call(FORCE), prompt(reply), call(FORCE)]);
        assert_eq!(verdicts[2].action, Ask, "{reply}");
        assert!(verdicts[1].notice.as_ref().unwrap().contains("still held"), "{reply}");
    }
}

#[test]
fn a_yes_to_the_agent_is_for_one_run_of_one_command() {
    let (push, lease) = ("git push --force", "git push --force-with-lease");
    for reply in ["yes", "Yes, force push it"] {
        let agreed = [call(push), prompt(reply)];
        assert!(!is_held(&agreed, push), "{reply}");
        for other in ["git push -f --all", "git push -f", "git switch main && git push --force"] {
            assert!(is_held(&agreed, other), "{reply}: {other}");
        }
        assert!(is_held(&[&agreed[..], &[shell(push, "", 0)]].concat(), push), "{reply}");
        // The yes is to the spelling that was held last, though both shared one question.
        let milder = [call(push), call(lease), prompt(reply)];
        assert!(!is_held(&milder, lease) && is_held(&milder, push), "{reply}");
    }
}
