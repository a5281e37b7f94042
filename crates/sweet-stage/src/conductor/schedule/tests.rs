//! Plays the scheduler's rounds with Holochain's own statements, and writes at the worst moment.

use holochain::prelude::DnaHash;
use holochain_state::data::{Dht, test_open_db};
use holochain_state::dht_store::DhtStore;

use super::*;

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

    async fn put(&self, name: &str) {
        let function = function(name);
        let put = self.database.put_on_schedule(&self.agent, &function, &None);
        put.await.unwrap();
    }

    /// As a zome call's commit and the scheduler itself do.
    async fn put_as_holochain(&self, name: &str) {
        let (function, now) = (function(name), Timestamp::now());
        let put = (self.store).upsert_scheduled_function(&self.agent, &function, &None, now);
        put.await.unwrap();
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
    assert!(it.round_with(it.put_as_holochain("a")).await.is_empty());
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn functions_that_arrive_before_or_during_a_round_run_once() {
    let it = Scheduler::new().await;
    it.put("a").await;
    it.put_as_holochain("b").await;
    assert_eq!(it.round_with(it.put("c")).await, ["b"]);
    assert_eq!(it.round().await, ["a", "c"]);
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn a_function_that_is_scheduled_anew_as_a_round_takes_it_runs_again() {
    let it = Scheduler::new().await;
    it.put_as_holochain("a").await;
    assert_eq!(it.round_with(it.put("a")).await, ["a"]);
    assert_eq!(it.round().await, ["a"]);
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn a_schedule_that_resumes_during_a_round_keeps_its_function() {
    let it = Scheduler::new().await;
    it.put("a").await;
    it.database.pause_schedule().await.unwrap();
    assert!(it.round().await.is_empty());
    assert_eq!(it.round().await, ["a"], "it came before the pause");
    it.put_as_holochain("a").await;
    assert!(it.round().await.is_empty());

    let resume = async { it.database.resume_schedule().await.unwrap() };
    assert!(it.round_with(resume).await.is_empty());
    assert_eq!(it.round().await, ["a"]);
    assert!(it.is_empty().await);
}

#[tokio::test]
async fn a_function_can_be_taken_off_while_it_arrives() {
    let (it, function) = (Scheduler::new().await, function("a"));
    it.put("a").await;
    let taken = it.database.take_off_schedule(&it.agent, &function);
    taken.await.unwrap();
    assert!(it.is_empty().await);
}
