//! The thirteen invariants, on random policies and work.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sakshi_budget::reference::{self, MemoryStore, Recorder};
use sakshi_budget::settings::{Allocation, Route};
use sakshi_budget::{
    Failure, Item, Kernel, Occasion, Policy, PolicyPack, Record, Scope, Settings, Status, Store,
    Stream, Tier, Unit, retry,
};

const SCOPES: [&str; 6] = ["root", "root/a", "root/b", "root/a/a", "root/a/b", "side/a"];
const SOURCES: [&str; 3] = ["ci", "bot", "alice"];
const LEVELS: [&str; 4] = ["low", "medium", "high", "unheard of"];
const KINDS: [&str; 4] = ["substantive", "cosmetic", "transient_failure", "unlisted"];

/// Half of them are twentieths, so that ties and both ends come up.
fn unit() -> impl Strategy<Value = Unit> {
    prop_oneof![(0..=20).prop_map(|n| f64::from(n) / 20.0), 0.0..=1.0].prop_map(Unit::clamped)
}

fn seldom() -> impl Strategy<Value = bool> {
    proptest::bool::weighted(0.15)
}

fn scope() -> impl Strategy<Value = Scope> {
    select(&SCOPES[..]).prop_map(Scope::new)
}

fn counters() -> impl Strategy<Value = BTreeMap<String, u64>> {
    btree_map(select(&SCOPES[..]).prop_map(String::from), 0..9_u64, 0..4)
}

prop_compose! {
    fn item()(
        id in "[ab]", source in select(&SOURCES[..]), stakes in unit(), sure in unit(),
        changes in vec(select(&KINDS[..]), 0..4), flags in [seldom(), seldom(), seldom(), seldom()],
        own_options in 0..6_usize, star in 0..5_usize,
    ) -> Item {
        let [blank, flagged, always_ask, has_options] = flags;
        let mut item = Item::new(id, if blank { " " } else { "p" })
            .with_source(source).with_stakes(stakes).with_model_confidence(sure)
            .with_changes(changes).with_always_ask(always_ask);
        item.meta.insert("out_of_scope".to_owned(), flagged.into());
        if has_options { item.with_options((0..own_options).map(|n| n.to_string()), star) } else { item }
    }
}

prop_compose! {
    fn settings()(
        ceiling in 0..3_usize, routes in vec((0.0..1.0, select(&LEVELS[..])), 1..4),
        labels in 0..6_usize, framing in [-2..7_i64, -2..7_i64, -2..7_i64], daily in 1..8_u32,
        bars in [unit(), unit(), unit(), unit()], mends in [seldom(), seldom(), seldom(), seldom(), seldom()],
        scopes in btree_map(select(&SCOPES[..]), (0.01..3.0, proptest::option::of(1..9_u32)), 0..4),
    ) -> Settings {
        let mut it = Settings::default();
        it.effort.ceiling = LEVELS[ceiling].to_owned();
        let route = |(min_stakes, effort): (f64, &str)| Route::new(min_stakes, effort, "m");
        it.effort.routes = routes.into_iter().map(route).collect();
        it.ask.options = (0..labels).map(|n| n.to_string()).collect();
        [it.ask.recommended, it.ask.min_options, it.ask.max_options] = framing;
        it.budget.daily_interrupts = daily;
        (it.budget.base, it.budget.cap) = (bars[0].min(bars[1]), bars[0].max(bars[1]));
        it.budget.high_stakes = bars[2].max(bars[3]);
        for (key, (weight, ceiling)) in scopes {
            let mut allocation = Allocation::default();
            (allocation.weight, allocation.ceiling) = (weight, ceiling);
            it.budget.scopes.insert(key.to_owned(), allocation);
        }
        it.budget.hard_cap = mends[0].then_some(daily + 1);
        it.judgment.always_ask_stakes = mends[1].then_some(bars[3]);
        it.convergence.cosmetic_run = mends[2].then_some(2);
        it.convergence.enforce_rounds = mends[3];
        it.streams.surface_stakes = mends[4];
        it
    }
}

fn policy() -> impl Strategy<Value = Policy> {
    settings().prop_map(|settings| Policy::new(settings).unwrap())
}

fn occasion() -> impl Strategy<Value = Occasion> {
    (scope(), 0..4_u32).prop_map(|(scope, rounds)| {
        Occasion::default().with_scope(scope).with_rounds_remaining(rounds)
    })
}

/// A head, its items and the streams inside, which unlike a `Stream` can be cloned.
#[derive(Clone, Debug)]
struct Tree(Item, Vec<Item>, Vec<Tree>);

impl Tree {
    fn stream(&self) -> Stream {
        Stream::new(self.0.clone(), self.1.clone(), self.2.iter().map(Self::stream).collect())
    }
}

fn tree() -> impl Strategy<Value = Tree> {
    let head = || prop_oneof![1 => item(), 3 => "[ab]".prop_map(Stream::head)];
    let leaf = (head(), vec(item(), 0..8)).prop_map(|(head, items)| Tree(head, items, Vec::new()));
    leaf.prop_recursive(3, 12, 3, move |inner| {
        (head(), vec(item(), 0..4), vec(inner, 1..4)).prop_map(|(a, b, c)| Tree(a, b, c))
    })
}

fn flat(items: &[Item]) -> Stream {
    Stream::new(Stream::head("all"), items.to_vec(), Vec::new())
}

struct Ran {
    records: Vec<Record>,
    scopes: Vec<Scope>,
    store: MemoryStore,
    inbox: Recorder,
    escalated: usize,
}

fn run(policy: &Policy, work: &Stream, occasion: &Occasion, mut store: MemoryStore) -> Ran {
    let (mut records, mut scopes, mut inbox) = (Vec::new(), Vec::new(), Recorder::default());
    let kernel = reference::kernel(policy);
    let Ok(escalated) = kernel.supervise(work, occasion, &mut store, &mut inbox, |visit| {
        records.push(visit.outcome.record());
        scopes.push(visit.scope.clone());
    });
    Ran { records, scopes, store, inbox, escalated }
}

fn fresh(policy: &Policy, work: &Stream, occasion: &Occasion) -> Ran {
    run(policy, work, occasion, MemoryStore::default())
}

impl Ran {
    /// The escalations that `counts`, by every scope whose subtree they are in.
    fn tally(&self, counts: impl Fn(&Record) -> bool) -> BTreeMap<String, u64> {
        let mut tally = BTreeMap::new();
        for (record, scope) in self.records.iter().zip(&self.scopes) {
            if record.status == Status::Escalated && counts(record) {
                let segments: Vec<_> = scope.as_str().split('/').collect();
                (1..=segments.len())
                    .for_each(|n| *tally.entry(segments[..n].join("/")).or_insert(0) += 1);
            }
        }
        tally
    }
}

struct Triggering(Policy);

impl PolicyPack for Triggering {
    fn policy(&self) -> &Policy {
        &self.0
    }

    fn triggers(&self, item: &Item) -> bool {
        item.source == "bot"
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn i01_a_batch_gives_the_same_again_and_when_split(
        policy in policy(), items in vec(item(), 1..20), cut: Index, now in occasion(), spent in counters(),
    ) {
        let go = |items: &[Item], spent| run(&policy, &flat(items), &now, MemoryStore::with_spent(spent));
        let whole = go(&items, spent.clone());
        prop_assert_eq!(&whole.records, &go(&items, spent.clone()).records);
        let (before, after) = items.split_at(cut.index(items.len()));
        let first = go(before, spent);
        let second = go(after, first.store.counters());
        prop_assert_eq!(whole.records, [first.records, second.records].concat());
        prop_assert_eq!(whole.store.counters(), second.store.counters());
    }

    #[test]
    fn i02_effort_is_within_the_ceiling_and_absent_only_for_a_discard(
        policy in policy(), tree in tree(), now in occasion(),
    ) {
        let rank = |level: &str| LEVELS.iter().position(|it| *it == level).unwrap();
        for record in fresh(&policy, &tree.stream(), &now).records {
            prop_assert_eq!(record.effort.is_none(), record.status == Status::Discarded);
            prop_assert!(record.effort.is_none_or(|it| rank(&it) <= rank(&policy.settings().effort.ceiling)));
        }
    }

    #[test]
    fn i03_transient_changes_change_nothing(
        policy in policy(), items in vec(item(), 1..12), places in vec(any::<Index>(), 1..4), now in occasion(),
    ) {
        let mut troubled = items.clone();
        for Item { changes, .. } in &mut troubled {
            for place in &places {
                changes.insert(place.index(changes.len() + 1), "transient_failure".to_owned());
            }
        }
        prop_assert_eq!(fresh(&policy, &flat(&items), &now).records, fresh(&policy, &flat(&troubled), &now).records);
    }

    #[test]
    fn i04_retries_stay_within_their_bound(retries in 0..6_u32, passing in 0..9_u32, lasting: bool) {
        let script = |attempt| match attempt {
            _ if attempt < passing => Err(Failure::Transient(attempt)),
            _ if lasting => Err(Failure::Lasting(attempt)),
            _ => Ok(attempt),
        };
        let mut made = Vec::new();
        let result = retry(retries, |attempt| { made.push(attempt); script(attempt) });
        let last = passing.min(retries);
        prop_assert_eq!(made, (0..=last).collect::<Vec<_>>());
        prop_assert_eq!(result, script(last));
    }

    #[test]
    fn i05_every_ask_has_two_to_four_options_and_a_star(policy in policy(), tree in tree(), now in occasion()) {
        for record in fresh(&policy, &tree.stream(), &now).records.iter().filter(|it| it.decision > 5) {
            let count = record.options.as_ref().unwrap().len();
            prop_assert!((2..=4).contains(&count) && record.recommended.unwrap() < count);
        }
    }

    #[test]
    fn i06_an_excluded_source_never_escalates_and_permanent_stays(
        policy in policy(), tree in tree(), steps in vec((0..3, select(&SOURCES[..])), 0..8),
    ) {
        let mut store = MemoryStore::default();
        for (step, source) in &steps {
            let Ok(()) = match step {
                0 => store.exclude(source, Tier::Permanent),
                1 => store.exclude(source, Tier::Transient),
                _ => store.retract(source),
            };
        }
        let inbox = run(&policy, &tree.stream(), &Occasion::default(), store.clone()).inbox;
        for source in SOURCES {
            let latest = steps.iter().rfind(|step| step.1 == source);
            let excluded = steps.contains(&(0, source)) || latest == Some(&(1, source));
            prop_assert_eq!(store.is_excluded(source), Ok(excluded));
            prop_assert!(!excluded || inbox.delivered.iter().all(|ask| ask.source != source));
        }
    }

    #[test]
    fn i07_the_bar_is_between_base_and_cap_and_never_falls(
        policy in policy(), scope in scope(), spent in counters(), more in counters(),
    ) {
        let count = |counters: &BTreeMap<String, u64>, key: &str| counters.get(key).map_or(0, |it| *it);
        let before = policy.gauge(&scope, |key| count(&spent, key)).bar;
        let after = policy.gauge(&scope, |key| count(&spent, key) + count(&more, key)).bar;
        let budget = &policy.settings().budget;
        prop_assert!(budget.base <= before && before <= after && after.get() <= budget.cap.get() + 1e-12);
    }

    #[test]
    fn i08_a_parent_bounds_its_child(policy in policy(), parent in scope(), id in "[abc]") {
        let [parent, child] = [&parent, &parent.child(&id)].map(|it| policy.gauge(it, |_| 0).effective);
        prop_assert!(1 <= child && child <= parent && parent <= policy.settings().budget.daily_interrupts);
    }

    #[test]
    fn i09_counters_and_deliveries_follow_the_escalations(
        mut settings in settings(), tree in tree(), now in occasion(), spent in counters(), partition: bool, rank: bool,
    ) {
        settings.streams.rank_by_value = rank;
        let (policy, store) = (Policy::new(settings).unwrap(), MemoryStore::with_spent(spent));
        let mut expected = store.counters();
        let ran = run(&policy, &tree.stream(), &now.with_partition(partition), store);
        ran.tally(|_| true).into_iter().for_each(|(key, count)| *expected.entry(key).or_insert(0) += count);
        prop_assert_eq!(ran.store.counters(), expected);
        let escalated = ran.records.iter().filter(|it| it.status == Status::Escalated).count();
        prop_assert_eq!((ran.inbox.delivered.len(), ran.escalated), (escalated, escalated));
    }

    #[test]
    fn i10_ordinary_escalations_stay_within_every_effective_ceiling(
        mut settings in settings(), tree in tree(), now in occasion(), rank: bool,
    ) {
        settings.streams.rank_by_value = rank;
        let policy = Policy::new(settings).unwrap();
        let budget = &policy.settings().budget;
        let is_ordinary = |it: &Record| {
            it.stakes < budget.high_stakes && it.ask_confidence.unwrap().get() < budget.cap.get() - 2e-9
        };
        for (key, count) in fresh(&policy, &tree.stream(), &now.with_partition(true)).tally(is_ordinary) {
            prop_assert!(count <= policy.gauge(&Scope::new(key), |_| 0).effective.into());
        }
    }

    #[test]
    fn i11_without_allocations_partitioning_changes_no_outcome(
        mut settings in settings(), tree in tree(), now in occasion(),
    ) {
        settings.budget.scopes.clear();
        let (policy, work) = (Policy::new(settings).unwrap(), tree.stream());
        let pooled = fresh(&policy, &work, &now).records;
        prop_assert_eq!(pooled, fresh(&policy, &work, &now.with_partition(true)).records);
    }

    #[test]
    fn i12_higher_stakes_or_more_doubt_never_lose_an_escalation(
        policy in policy(), items in vec(item(), 10), now in occasion(), spent in counters(), stakes in unit(), sure in unit(),
    ) {
        let escalates = |item: Item| run(&policy, &flat(&[item]), &now, MemoryStore::with_spent(spent.clone())).escalated == 1;
        for item in items.into_iter().filter(|item| escalates(item.clone())) {
            prop_assert!(escalates(item.clone().with_stakes(item.stakes.max(stakes))));
            prop_assert!(escalates(item.clone().with_model_confidence(item.model_confidence.min(sure))));
        }
    }

    #[test]
    fn i13_stage_0_keeps_the_items_as_they_are(items in vec(item(), 0..12)) {
        let (pack, work) = (Triggering(reference::pack()), flat(&items));
        let kernel = Kernel::new(&pack, &pack.0, &reference::Unobservable);
        let (mut store, mut inbox, mut seen) = (MemoryStore::default(), Recorder::default(), Vec::new());
        let Ok(_) = kernel.supervise(&work, &Occasion::default(), &mut store, &mut inbox, |visit| {
            seen.push((visit.outcome.item(), visit.outcome.record().trigger_fired));
        });
        prop_assert_eq!(seen, items.iter().map(|item| (item, item.source == "bot")).collect::<Vec<_>>());
    }

    #[test]
    fn i13_escaping_keeps_ids_apart(ids in proptest::collection::btree_set("(%|/|25|2F|é){0,3}", 0..40)) {
        let keys: std::collections::BTreeSet<_> = ids.iter().map(|id| Scope::default().child(id)).collect();
        prop_assert_eq!(keys.len(), ids.len());
        prop_assert!(keys.iter().all(|key| key.chain().eq(["root", key.as_str()])));
    }
}
