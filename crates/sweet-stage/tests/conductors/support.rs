use std::sync::LazyLock;
use std::time::{Duration, Instant};

use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{Cast, Coordinator, Happ, Stage, Template, Zome};

/// Far beyond what any wait needs, so that a busy machine fails no test.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Fails, rather than hangs, if `has_come` never holds.
#[track_caller]
pub fn wait_for(what: &str, mut has_come: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_come() {
        assert!(began.elapsed() < PATIENCE, "waited in vain for {what}");
        std::thread::sleep(Duration::from_millis(1));
    }
}

pub fn happ() -> Happ {
    static HAPP: LazyLock<Happ> = LazyLock::new(|| {
        Happ::from_dna_manifest(notes_happ::DNA_MANIFEST, notes_happ::WASMS).unwrap()
    });
    HAPP.clone()
}

pub fn probes() -> Coordinator {
    Coordinator::new("probes", notes_happ::PROBES_WASM).depends_on("notes_integrity")
}

pub fn pair() -> Stage {
    Stage::new(happ()).agents(["alice", "bob"])
}

/// Alice has written "Welcome".
pub fn welcomed(stage: Stage) -> Template<ActionHash> {
    let set_up = |cast: &Cast| Ok(cast.zome("notes").call("add_note", "Welcome")?);
    stage.set_up(set_up).unwrap()
}

/// A template whose pooled conductors no other test takes.
pub fn unshared(name: &str) -> Template<ActionHash> {
    welcomed(pair().input(name))
}

pub fn add(notes: &Zome, text: &str) -> ActionHash {
    notes.call("add_note", text).unwrap()
}

pub fn list(notes: &Zome) -> Vec<String> {
    notes.call("list_notes", ()).unwrap()
}

/// The data folder of a lease, which tells conductors apart with no use of a raw handle.
pub fn conductor_id(cast: &Cast) -> std::path::PathBuf {
    let text = format!("{cast:?}");
    text.rsplit('"').nth(1).unwrap().into()
}

/// The message with which `assertion` panics.
#[track_caller]
pub fn failure_of(assertion: impl FnOnce()) -> String {
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(assertion));
    *panic.expect_err("it should fail").downcast().unwrap()
}
