//! Other implementations at the seams: ones that watch, fail or break their contract.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard};

use sakshi_budget::reference::{self, InProcess, MemoryStore, Recorder};
use sakshi_budget::{
    Adapter, Admission, Ask, Conditioned, Effort, Fault, Item, Kernel, Occasion, OutOfBand, Policy,
    PolicyPack, Record, Router, Scope, Screened, Status, Store, Stream, Tier, Transport, Unit,
    check_store,
};

fn urgent(id: &str) -> Item {
    Item::new(id, "p").with_stakes(Unit::ONE).with_always_ask(true)
}

#[derive(Clone, Copy, PartialEq)]
enum Flaw {
    None,
    ChecksThenCharges,
    ChargesDenials,
    OneTier,
    FailsFor(&'static str),
}

struct Shared<'a>(&'a Mutex<MemoryStore>, Flaw);

impl Shared<'_> {
    fn lock(&self) -> MutexGuard<'_, MemoryStore> {
        self.0.lock().unwrap()
    }
}

impl Store for Shared<'_> {
    type Error = &'static str;

    fn spent(&mut self, scope: &str) -> Result<u64, Self::Error> {
        Ok(self.lock().spent(scope).unwrap())
    }

    fn is_excluded(&mut self, source: &str) -> Result<bool, Self::Error> {
        Ok(self.lock().is_excluded(source).unwrap())
    }

    fn exclude(&mut self, source: &str, tier: Tier) -> Result<(), Self::Error> {
        let tier = if self.1 == Flaw::OneTier { Tier::Transient } else { tier };
        self.lock().exclude(source, tier).map_err(|never| match never {})
    }

    fn retract(&mut self, source: &str) -> Result<(), Self::Error> {
        self.lock().retract(source).map_err(|never| match never {})
    }

    fn check_and_charge(
        &mut self,
        source: &str,
        scope: &Scope,
        decide: impl Fn(bool, &[u64]) -> Admission,
    ) -> Result<Admission, Self::Error> {
        let Ok(admission) = match self.1 {
            Flaw::FailsFor(failing) if failing == source => return Err("disk full"),
            Flaw::ChecksThenCharges => {
                let mut copy = self.lock().clone();
                let Ok(stale) = copy.check_and_charge(source, scope, decide);
                self.lock().check_and_charge(source, scope, |_, _| stale)
            }
            Flaw::ChargesDenials => {
                self.lock().check_and_charge(source, scope, |excluded, spent| {
                    let mut admission = decide(excluded, spent);
                    admission.reason = sakshi_budget::Reason::ClearedBar;
                    admission
                })
            }
            _ => self.lock().check_and_charge(source, scope, decide),
        };
        Ok(admission)
    }
}

#[test]
fn the_contract_passes_a_sound_store_and_names_each_flaw() {
    let check = |flaw| {
        let store = Mutex::default();
        check_store(|| Shared(&store, flaw)).map_err(|breach| breach.to_string())
    };
    assert_eq!(check(Flaw::None), Ok(()));
    let flaws = [
        (Flaw::ChecksThenCharges, "one transaction"),
        (Flaw::ChargesDenials, "a denial charges nothing"),
        (Flaw::OneTier, "the transient tier alone"),
        (Flaw::FailsFor("x"), "disk full"),
    ];
    for (flaw, words) in flaws {
        assert!(check(flaw).unwrap_err().contains(words), "{words}");
    }
}

#[test]
fn a_failing_store_stops_the_batch_and_what_was_charged_is_reported() {
    for rank in [false, true] {
        let mut settings = sakshi_budget::Settings::default();
        settings.streams.rank_by_value = rank;
        let policy = Policy::new(settings).unwrap();
        let items = vec![urgent("a"), urgent("b").with_source("bad"), urgent("c")];
        let work = Stream::new(Stream::head("all"), items, Vec::new());
        let (memory, mut inbox, mut heard) = (Mutex::default(), Recorder::default(), Vec::new());
        let mut store = Shared(&memory, Flaw::FailsFor("bad"));
        let (kernel, now) = (reference::kernel(&policy), Occasion::default());
        let result = kernel.supervise(&work, &now, &mut store, &mut inbox, |visit| {
            heard.push(&visit.outcome.item().id);
        });
        assert!(matches!(result, Err(Fault::Store("disk full"))));
        assert_eq!(heard, ["a"]);
        assert_eq!((inbox.delivered.len(), store.spent("root")), (1, Ok(1)));
    }
}

#[test]
fn a_failed_delivery_hands_the_ask_back() {
    struct Down;
    impl Transport for Down {
        type Error = ();

        fn deliver(&mut self, _: &Ask<'_>) -> Result<(), ()> {
            Err(())
        }
    }
    let (policy, item, mut store) = (reference::pack(), urgent("a"), MemoryStore::default());
    let kernel = reference::kernel(&policy);
    let result =
        kernel.evaluate(kernel.condition(&item), &Occasion::default(), &mut store, &mut Down);
    assert!(matches!(result, Err(Fault::Delivery(ask, ())) if ask.id == "a"));
}

#[test]
fn the_halves_compose_to_the_whole_and_survive_storage() {
    let (policy, item) = (reference::pack(), urgent("a").with_question("Now?"));
    let (kernel, now) = (reference::kernel(&policy), Occasion::default());
    let (mut store, mut inbox) = (MemoryStore::default(), Recorder::default());
    let Ok(whole) = kernel.evaluate(kernel.condition(&item), &now, &mut store, &mut inbox);

    let Screened::Framed(framed) = kernel.screen(kernel.condition(&item), None) else { panic!() };
    let kept: Ask = serde_json::from_str(&serde_json::to_string(&framed.ask()).unwrap()).unwrap();
    let Ok(admission) = policy.admit(&kept, &now, &mut MemoryStore::default());
    assert_eq!(framed.conclude(admission), whole);
    assert_eq!(inbox.delivered, [kept]);
    let logged: Record = serde_json::from_str(&serde_json::to_string(&whole).unwrap()).unwrap();
    assert_eq!(logged, whole.record());
}

/// A pack with rules of its own, and a router and resolver that note their calls.
struct Watchful {
    policy: Policy,
    observes: bool,
    calls: RefCell<Vec<&'static str>>,
}

impl PolicyPack for Watchful {
    fn policy(&self) -> &Policy {
        &self.policy
    }

    fn discards(&self, subject: Conditioned<'_>) -> bool {
        subject.item.id == "spam"
    }

    fn is_askable(&self, subject: Conditioned<'_>) -> bool {
        subject.item.id != "vague"
    }
}

impl Router for Watchful {
    fn route(&self, _: Conditioned<'_>) -> Effort<'_> {
        self.calls.borrow_mut().push("route");
        Effort::new("low", "mine", "thrift")
    }
}

impl OutOfBand for Watchful {
    fn can_observe(&self) -> bool {
        self.observes
    }

    fn is_resolved(&self, _: &Item) -> bool {
        self.calls.borrow_mut().push("resolve");
        true
    }
}

#[test]
fn a_seam_is_consulted_only_when_its_decision_is_reached() {
    let screen = |id, observes| {
        let seams = Watchful { policy: reference::pack(), observes, calls: RefCell::default() };
        let (kernel, item) =
            (Kernel::<dyn PolicyPack, dyn Router, _>::new(&seams, &seams, &seams), urgent(id));
        let decision = match kernel.screen(kernel.condition(&item), None) {
            Screened::Settled(outcome) => outcome.status().decision(),
            Screened::Framed(_) => 7,
        };
        (decision, seams.calls.take())
    };
    assert_eq!(screen("spam", true), (1, vec![]));
    assert_eq!(screen("vague", true), (5, vec!["route"]));
    assert_eq!(screen("fine", true), (6, vec!["route", "resolve"]));
    assert_eq!(screen("fine", false), (7, vec!["route"]));
}

#[test]
fn the_reference_adapter_has_its_four_verbs() {
    let mut adapter = InProcess::new(reference::pack(), vec![urgent("a")]);
    let Ok(items) = adapter.ingest();
    assert_eq!((items.len(), adapter.ingest()), (1, Ok(Vec::new())));

    let Ok(record) = adapter.run_embedded(&items[0], Some(1));
    assert_eq!((record.status, record.effort.as_deref()), (Status::Escalated, Some("medium")));
    let ask = adapter.transport.delivered[0].clone();
    let Ok(()) = adapter.escalate_async(&ask);
    assert_eq!((adapter.transport.delivered.len(), adapter.store.spent("root")), (2, Ok(1)));

    adapter.resolutions.resolved.insert("a".to_owned());
    assert_eq!(adapter.detect_resolved(&items[0]), Ok(false));
    adapter.resolutions.observable = true;
    assert_eq!(adapter.detect_resolved(&items[0]), Ok(true));
}
