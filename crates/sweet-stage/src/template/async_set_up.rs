//! Runs an async set-up in its caller's task, while another thread does all that blocks.

use std::sync::mpsc;

use futures::channel::oneshot;

use crate::cast::Cast;
use crate::error::{BoxError, During, Result};
use crate::internals::process::runtime;

/// What the thread calls in place of the set-up.
type StandIn<T> = Box<dyn FnOnce(&Cast) -> Result<T, BoxError>>;

/// Runs `obtain` on a thread, and `set_up` here if that asks for it.
pub(crate) async fn set_up_here<T, R, W>(
    set_up: impl FnOnce(Cast) -> W,
    obtain: impl FnOnce(StandIn<T>) -> Result<R> + Send + 'static,
) -> Result<R>
where
    T: Send + Sync + 'static,
    R: Send + 'static,
    W: Future<Output = Result<T, BoxError>>,
{
    const ACTION: &str = "obtain the template";
    let (ask, asked) = oneshot::channel();
    let (answer, answered) = mpsc::channel();
    // A panic or a cancellation here drops `answer`, which frees the template for the next builder.
    let stand_in = move |cast: &Cast| {
        drop(ask.send(cast.clone()));
        answered.recv().map_err(|_| "it was abandoned")?
    };
    let obtaining = runtime::run(async move {
        let thread = tokio::task::spawn_blocking(|| obtain(Box::new(stand_in)));
        thread.await.during(ACTION)?
    });
    if let Ok(cast) = asked.await {
        drop(answer.send(set_up(cast).await));
    }
    obtaining.await
}
