//! Set-ups, leases and calls beneath a test's own runtime.

use std::cell::Cell;
use std::panic::AssertUnwindSafe;
use std::sync::mpsc;

use futures::FutureExt;
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{BoxError, Cast, Stage, StageError};
use tokio::sync::oneshot;

use crate::support::{PATIENCE, conductor_id, happ, list, pair, unshared, welcomed};

async fn write(cast: Cast, text: &str) -> Result<ActionHash, BoxError> {
    Ok(cast.zome("notes").call_async("add_note", text).await?)
}

#[tokio::test]
async fn an_async_set_up_runs_once_and_may_wait_for_a_task_of_its_own_thread() {
    let cache = tempfile::tempdir().unwrap();
    let runs = &Cell::new(0);
    let obtain = || {
        let stage = Stage::new(happ()).cache_dir(cache.path()).input("counted");
        stage.set_up_async(|cast| async move {
            runs.set(runs.get() + 1);
            tokio::spawn(write(cast, "Welcome")).await?
        })
    };
    let (one, other) = tokio::try_join!(obtain(), obtain()).unwrap();
    assert_eq!(runs.get(), 1);
    assert_ne!(one.was_built(), other.was_built());
    assert_eq!(one.output(), other.output());
    let lease = other.lease_async().await.unwrap();
    assert_eq!(list(&lease.zome("notes")), ["Welcome"]);
}

#[tokio::test]
async fn an_async_set_up_that_fails_panics_or_is_dropped_leaves_the_build_to_the_next() {
    let cache = tempfile::tempdir().unwrap();
    let stage = || {
        Stage::new(happ())
            .cache_dir(cache.path())
            .fingerprint("one")
    };

    let failed = stage().set_up_async(|cast| write(cast, "")).await;
    let Err(StageError::SetUp(reason)) = failed else {
        panic!("the set-up should fail, but gave {failed:?}");
    };
    assert!(reason.to_string().contains("a note is never empty"));

    let panicking = stage().set_up_async::<(), _, _>(|_| async { panic!("planted") });
    let panic = AssertUnwindSafe(panicking).catch_unwind().await;
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"planted"));

    let (wrote, has_written) = oneshot::channel();
    let endless = stage().set_up_async::<(), _, _>(|cast| async move {
        drop(wrote.send(write(cast, "half").await?));
        std::future::pending().await
    });
    tokio::select! {
        ended = endless => panic!("the set-up should not end, but gave {ended:?}"),
        written = has_written => drop(written.unwrap()),
    }

    let whole = stage().set_up_async(|cast| write(cast, "whole")).await;
    let lease = whole.unwrap().lease_async().await.unwrap();
    assert_eq!(list(&lease.zome("notes")), ["whole"]);
}

#[test]
fn a_lease_that_ends_with_its_runtime_serves_the_next_runtime() {
    let template = unshared("across runtimes");
    let conductors = [(); 2].map(|()| {
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        let runtime = runtime.unwrap();
        let lease = runtime.block_on(template.lease_async()).unwrap();
        runtime.block_on(write(lease.cast(), "mine")).unwrap();
        assert_eq!(list(&lease.zome("notes")), ["Welcome", "mine"]);
        let conductor = conductor_id(&lease);
        runtime.spawn(async move {
            let _held = lease;
            std::future::pending::<()>().await;
        });
        conductor
    });
    assert_eq!(conductors[0], conductors[1]);
}

/// Tokio makes a task yield after 128 steps, which one that blocks its thread never does.
#[test]
fn a_client_may_block_on_any_number_of_calls_within_one_task() {
    const CALLS: usize = 200;
    let lease = welcomed(pair()).lease().unwrap();
    let (notes, welcome) = (lease.zome("notes"), lease.output().clone());
    let (done, is_done) = mpsc::channel();
    std::thread::spawn(move || {
        let read = || futures::executor::block_on(notes.call_async("read_note", &welcome));
        let reading = async { (0..CALLS).map(|_| read().unwrap()).collect() };
        let runtime = tokio::runtime::Builder::new_current_thread().build();
        done.send(runtime.unwrap().block_on(reading))
    });
    let texts: Vec<String> = is_done.recv_timeout(PATIENCE).unwrap();
    assert_eq!(texts, ["Welcome"; CALLS]);
}
