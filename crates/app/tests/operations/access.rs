//! Who may call what.

use std::collections::BTreeSet;

use sakshi_app::asks::{AnswerAsk, Ask, PollAsk};
use sakshi_app::memory::{Forget, Realm, Remember};
use sakshi_app::runs::DeleteRun;
use sakshi_app::{
    Access, Arguments, Caller, Context, Effect, Error, Listing, OPERATIONS, Operation,
    PERSON_ONLY_COMMANDS,
};
use sakshi_asks::{AskState, Request};
use sakshi_recall::Author;
use serde_json::json;

use crate::scratch::{Scratch, agent};

#[test]
fn no_operation_of_a_persons_is_open_to_mcp() {
    let persons = Vec::from_iter(OPERATIONS.iter().filter(|it| it.access != Access::Anyone));
    for name in ["answer", "revoke", "set_mute", "exclude_source", "delete_run", "import_memories"]
    {
        assert!(persons.iter().any(|it| it.name == name), "{name}");
    }
    for operation in persons {
        assert!(
            !operation.is_tool && agent("s1").check(operation.access).is_err(),
            "{}",
            operation.name
        );
        assert!(operation.commands.iter().all(|it| PERSON_ONLY_COMMANDS.contains(it)));
    }
}

#[test]
fn an_agent_can_ask_and_cannot_answer() {
    let Scratch { app, .. } = &Scratch::new();
    let asked = app.call(&agent("s1"), Ask(Request::choice("Drop it?", ["Yes", "No"]))).unwrap();
    let id = &asked.ask.id;
    let answer = || AnswerAsk { id: id.clone(), text: "Yes".into(), keep: false, refuses: false };
    let state = || app.call(&agent("s1"), PollAsk { id }).unwrap().state;

    assert_eq!(asked.ask.askers[0].run, "s1");
    assert!(matches!(app.call(&agent("s1"), answer()), Err(Error::Forbidden(_))));
    assert_eq!(state(), AskState::Open);
    app.call(&Caller::Person, answer()).unwrap();
    assert_eq!(state(), AskState::Answered);
}

#[test]
fn an_agents_shell_cannot_delete_a_run() {
    let refusal = Scratch::new().app.call(&Caller::AgentShell, DeleteRun { run: "s1".into() });
    assert!(refusal.err().unwrap().to_string().contains("only the user can delete a run"));
}

#[test]
fn an_agents_memories_are_its_own_whichever_way_it_comes() {
    for caller in [Caller::AgentShell, agent("s1")] {
        let Scratch { app, .. } = &Scratch::new();
        let note = |text: &str| Remember { text: text.into(), ..Remember::default() };
        let rule = app.call(&Caller::Person, note("Use tabs")).unwrap().memory;
        let own = app.call(&caller, note("The build needs Java")).unwrap().memory;
        assert_eq!((rule.confirmed, own.confirmed, own.author), (true, false, Author::Agent));

        for overreach in [
            Remember { global: true, ..note("Everywhere") },
            Remember { author: Some(Author::Person), ..note("Signed") },
            Remember { supersedes: Some(rule.id.clone()), ..note("Use spaces") },
            Remember { realm: Realm::Given(None), ..note("Elsewhere") },
        ] {
            assert!(matches!(app.call(&caller, overreach), Err(Error::Forbidden(_))));
        }
        let forget = |id| app.call(&caller, Forget { realm: Realm::Here, id }).is_ok();
        assert_eq!([forget(rule.id), forget(own.id)], [false, true]);
    }
}

#[test]
fn names_and_routes_are_unique() {
    let names = OPERATIONS.iter().map(|it| it.name);
    let paths = OPERATIONS.iter().filter_map(|it| Some(it.route?.0));
    for all in [Vec::from_iter(names), Vec::from_iter(paths)] {
        assert_eq!(BTreeSet::from_iter(&all).len(), all.len(), "{all:?}");
    }
}

#[test]
fn a_route_that_reads_makes_no_store() {
    let scratch = Scratch::new();
    let reading = OPERATIONS.iter().filter(|it| it.effect == Effect::Reads);
    for (path, call) in reading.filter_map(|it| it.route) {
        call(&scratch.app, &Caller::Person, Arguments::Query("id=1&run=s1&project=shop")).ok();
        assert!(!scratch.has_store(), "{path}");
    }
}

#[test]
fn a_persons_operation_that_is_listed_everywhere_is_no_tool_and_is_guarded() {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    struct Bless {}

    impl Operation for Bless {
        const NAME: &'static str = "bless";
        const ACCESS: Access = Access::Person("bless");
        const EFFECT: Effect = Effect::Adds;
        type Output = serde_json::Value;

        fn run(self, _: &Context<'_>) -> sakshi_app::Result<Self::Output> {
            Ok(json!({"blessed": true}))
        }
    }

    let (listing, scratch) = (Listing::everywhere::<Bless>(), Scratch::new());
    assert_eq!(
        (listing.is_tool, listing.is_guarded, listing.commands),
        (false, true, &["bless"][..])
    );
    let call =
        |caller| listing.generated.unwrap().1(&scratch.app, &caller, Arguments::Json(json!({})));
    assert_eq!(call(Caller::Person).unwrap().lines, ["blessed: true"]);
    for caller in [Caller::AgentShell, agent("s1")] {
        assert!(matches!(call(caller), Err(Error::Forbidden(_))));
    }
}
