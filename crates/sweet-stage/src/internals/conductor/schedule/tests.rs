//! Plays the scheduler's rounds with Holochain's own statements, and writes at the worst moment.

use holochain::prelude::DnaHash;
use holochain_state::data::{Dht, test_open_db};
use holochain_state::dht_store::DhtStore;

use super::*;

const SOON: Option<Schedule> = Some(Schedule::Ephemeral(Duration::ZERO));

struct Scheduler {
    store: DhtStore,
    database: Database,
    agent: AgentPubKey,
}

fn function(name: &str) -> ScheduledFn {
    ScheduledFn::new("zome".into(), name.into())
}

impl Scheduler {
    async fn new() -> Self {
        let dna = DnaHash::from_raw_32(vec![0; 32]);
        let dht = test_open_db(Dht::new(dna.into())).await.unwrap();
        Self {
            database: Database(dht.pool().clone()),
            store: DhtStore::new(dht),
            agent: AgentPubKey::from_raw_32(vec![1; 32]),
        }
    }

    async fn guarded() -> Self {
        let it = Self::new().await;
        it.database.guard_schedule().await.unwrap();
        it
    }

    async fn write(&self, name: &str, schedule: Option<Schedule>) {
        let (function, now) = (function(name), Timestamp::now());
        let put = (self.store).upsert_scheduled_function(&self.agent, &function, &schedule, now);
        put.await.unwrap();
    }

    /// As the commit of a zome's `schedule` does.
    async fn put(&self, name: &str) {
        self.write(name, None).await;
    }

    /// As the scheduler does at the end of a round.
    async fn put_back(&self, name: &str) {
        self.write(name, SOON).await;
    }

    /// The functions that a round runs, if `meanwhile` comes between its read and its delete.
    async fn round_with(&self, meanwhile: impl Future<Output = ()>) -> Vec<String> {
        // A writer takes its time before it waits for the database, so before the round's.
        let now = (Timestamp::now() + Duration::from_secs(3600)).unwrap();
        let live = self.store.live_scheduled_functions(&self.agent, now).await;
        meanwhile.await;
        let deleted = (self.store).delete_live_ephemeral_scheduled_functions(&self.agent, now);
        deleted.await.unwrap();
        let live = live.unwrap().into_iter();
        let mut names: Vec<_> = live.map(|(it, ..)| it.fn_name().to_string()).collect();
        names.sort();
        names
    }

    async fn round(&self) -> Vec<String> {
        self.round_with(async {}).await
    }

    async fn is_empty(&self) -> bool {
        !self.database.has_scheduled_functions().await.unwrap()
    }
}

#[tokio::test]
async fn holochain_loses_a_function_that_arrives_during_a_round() {
    let it = Scheduler::new().await;
    assert!(it.round_with(it.put("a")).await.is_empty());
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn functions_that_arrive_before_or_during_a_round_run_once() {
    let it = Scheduler::guarded().await;
    it.put("a").await;
    it.put_back("b").await;
    assert_eq!(it.round_with(it.put("c")).await, ["b"]);
    assert_eq!(it.round().await, ["a", "c"]);
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn a_function_that_was_due_tomorrow_is_brought_forward_during_a_round() {
    let it = Scheduler::guarded().await;
    let tomorrow = Schedule::Ephemeral(Duration::from_secs(86_400));
    it.write("a", Some(tomorrow)).await;
    assert!(it.round_with(it.put("a")).await.is_empty());
    assert_eq!(it.round().await, ["a"]);
}

#[tokio::test]
async fn a_function_that_is_scheduled_without_a_pause_still_runs() {
    let (it, mut runs) = (Scheduler::guarded().await, 0);
    for _ in 0..6 {
        it.put("a").await;
        runs += it.round_with(it.put("a")).await.len();
    }
    assert_eq!(runs, 3);
}

#[tokio::test]
async fn a_schedule_that_resumes_during_a_round_keeps_its_function() {
    let it = Scheduler::guarded().await;
    it.put("a").await;
    it.database.pause_schedule().await.unwrap();
    assert!(it.round().await.is_empty());
    assert_eq!(it.round().await, ["a"], "it came before the pause");
    it.put_back("a").await;
    it.put("b").await;
    assert!(it.round().await.is_empty());
    assert!(it.round().await.is_empty());

    let resume = async { it.database.resume_schedule().await.unwrap() };
    assert!(it.round_with(resume).await.is_empty());
    assert_eq!(it.round().await, ["a", "b"]);
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn a_function_that_we_put_back_is_not_lost_and_can_be_taken_off_as_it_arrives() {
    let (it, function) = (Scheduler::new().await, function("a"));
    let put = || async {
        let put = it.database.put_on_schedule(&it.agent, &function, &SOON);
        put.await.unwrap();
    };
    assert!(it.round_with(put()).await.is_empty());
    assert_eq!(it.round().await, ["a"]);

    put().await;
    let taken = it.database.take_off_schedule(&it.agent, &function);
    taken.await.unwrap();
    assert!(it.is_empty().await);
}
