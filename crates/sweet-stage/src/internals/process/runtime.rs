//! The tokio runtime from which every conductor is driven, so that it can outlast a test's own.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use tokio::task::JoinHandle;
use tokio::task::coop::unconstrained;

use crate::error::{During, Result};

pub(crate) const THREAD_NAME: &str = "sweet-stage";
/// Holochain's unoptimised futures overflow tokio's default stack.
const STACK_BYTES: usize = 16 << 20;
/// The most that macOS grants.
const OPEN_FILES: libc::rlim_t = 10_240;
const POLL_INTERVAL: Duration = Duration::from_millis(5);

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    allow_more_open_files();
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    builder(cores.max(2))
        .build()
        .expect("the system refused threads for the conductors' runtime")
});

pub(crate) fn builder(workers: usize) -> Builder {
    let mut builder = Builder::new_multi_thread();
    builder.worker_threads(workers).enable_all();
    builder
        .thread_name(THREAD_NAME)
        .thread_stack_size(STACK_BYTES);
    builder
}

/// A stopped conductor's connections close only when they have idled for half a minute, which
/// overruns the usual soft limits of 256 and 1,024.
fn allow_more_open_files() {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: both calls are given a valid `rlimit`. If either fails, the limit stays as it was.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 && limit.rlim_cur < OPEN_FILES {
            limit.rlim_cur = OPEN_FILES.min(limit.rlim_max);
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

pub(crate) fn spawn<T: Send + 'static>(
    work: impl Future<Output = T> + Send + 'static,
) -> JoinHandle<T> {
    RUNTIME.spawn(Box::pin(work))
}

/// Runs `work` on the conductors' runtime, with a panic inside Holochain as an error.
pub(crate) fn run<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> impl Future<Output = Result<T>> + Send + 'static {
    // A caller that blocks on this within a tokio task never yields, so its budget is never renewed.
    let task = unconstrained(spawn(work));
    async move { task.await.during("finish the conductor's work")? }
}

/// Runs a future on the conductors' runtime and waits for its result.
///
/// Use it for the methods of [`Agent::conductor`](crate::Agent::conductor). It may be called from
/// a plain thread or from inside a test's own runtime. A panic in `work` resumes here.
pub fn block_on<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    let (sender, receiver) = mpsc::sync_channel(1);
    let task = spawn(work);
    spawn(async move { drop(sender.send(task.await)) });
    match receiver.recv().expect("the runtime is never shut down") {
        Ok(value) => value,
        Err(failure) => std::panic::resume_unwind(failure.into_panic()),
    }
}

/// Checks `condition` until it holds, and says whether it did within `limit`.
pub(crate) async fn eventually<F: Future<Output = bool>>(
    limit: Duration,
    mut condition: impl FnMut() -> F,
) -> bool {
    let waiting = async {
        while !condition().await {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    };
    tokio::time::timeout(limit, waiting).await.is_ok()
}
