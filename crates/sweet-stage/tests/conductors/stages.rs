//! What a stage installs, and when its set-up runs again.

use std::time::Duration;

use notes_happ::{DNA_MANIFEST, WASMS};
use serde_json::json;
use sweet_stage::holochain::prelude::{AppManifest, ScheduledFn, Timestamp};
use sweet_stage::{Coordinator, Happ, Stage, StageError, block_on};

use crate::support::{add, happ, list, pair, probes, wait_for, welcomed};

const TWO_ROLES: &str = "
manifest_version: '0'
name: two
bootstrap_url: http://127.0.0.1:1
relay_url: http://127.0.0.1:1
allow_deferred_memproofs: true
roles:
  - name: open
    dna: { path: ../dnas/notes.dna }
  - name: closed
    dna: { path: ../dnas/notes.dna, modifiers: { network_seed: closed } }
";

fn guarded() -> Stage {
    let happ = Happ::from_manifests(TWO_ROLES, &[("notes.dna", DNA_MANIFEST)], WASMS);
    Stage::new(happ.unwrap()).properties("closed", json!({ "password": "sesame" }))
}

#[test]
fn roles_get_their_own_properties_and_proofs_and_no_server() {
    let stage = guarded().membrane_proof("alice", "closed", "sesame");
    let lease = stage.template().unwrap().lease().unwrap();
    let alice = lease.agent("alice").unwrap();
    add(&alice.zome_in("closed", "notes"), "secret");
    assert_eq!(list(&alice.zome_in("closed", "notes")), ["secret"]);
    assert_eq!(list(&alice.zome_in("open", "notes")), [""; 0]);
    let ambiguous = alice.zome("notes").attempt("list_notes", ());
    assert!(ambiguous.assert_err().to_string().contains("zome_in"));

    let conductor = alice.conductor().unwrap();
    let info = block_on(async move { conductor.get_app_info(&"alice".into()).await });
    let AppManifest::V0(manifest) = info.unwrap().unwrap().manifest;
    assert_eq!((manifest.bootstrap_url, manifest.relay_url), (None, None));
}

#[test]
fn a_missing_proof_is_reported_with_the_zomes_reason() {
    let message = guarded().template().unwrap_err().to_string();
    assert!(message.contains("for alice"), "{message}");
    assert!(message.contains("wrong password"), "{message}");
}

#[test]
fn any_number_of_agents_have_keys_that_depend_on_the_name_alone() {
    let names = ["a", "b", "c", "d", "e", "Zoë / 6", "bob"];
    let many = Stage::new(happ()).agents(names).template().unwrap();
    let many = many.dedicated().unwrap();
    for agent in many.agents() {
        add(&agent.zome("notes"), agent.name());
        let chain = agent.chain("notes").unwrap();
        assert_eq!(chain.last().unwrap().action().author(), agent.key());
    }
    assert_eq!(list(&many.zome("notes")), names);
    assert_eq!(
        many.agent("bob").unwrap().key().to_string(),
        "uhCAkmhNNfDaeLNbsjvzJaHsIuUUqljakn4lXeN0mKqA4HH9RVw-1"
    );
}

#[test]
fn what_cannot_work_is_refused_before_anything_starts() {
    let crowd = (0..33).map(|n| n.to_string());
    for (stage, expected) in [
        (pair().agents([""; 0]), "at least one agent"),
        (pair().agents([""]), "name is empty"),
        (pair().agents(["a", "a"]), "named twice"),
        (pair().agents(crowd).networked(), "1 to 32 agents, not 33"),
        (
            pair().properties("note", json!(1)),
            r#"no role is named "note""#,
        ),
        (
            pair().membrane_proof("eve", "notes", ""),
            r#"no agent is named "eve""#,
        ),
        (
            pair().without_self_validation("eve"),
            r#"no agent is named "eve""#,
        ),
        (
            pair().without_self_validation("bob"),
            "use Stage::networked",
        ),
        (
            pair().coordinator(probes().in_role("x")),
            "no role is named",
        ),
        (
            pair().coordinator(probes().depends_on("notes")),
            "no integrity zome",
        ),
        (
            pair().coordinator(Coordinator::new("x", "text")),
            "not a WASM module",
        ),
    ] {
        let refused = stage.set_up::<(), _>(|_| panic!("it started"));
        let message = refused.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_set_up_runs_once_and_a_different_one_is_never_mistaken_for_it() {
    assert_eq!(welcomed(pair()).output(), welcomed(pair()).output());
    assert!(!welcomed(pair()).was_built());

    // Both closures reach `set_up` from one line.
    fn run(set_up: impl FnOnce(&sweet_stage::Cast) -> Result<u8, sweet_stage::BoxError>) -> u8 {
        *pair().set_up(set_up).unwrap().output()
    }
    assert_eq!([run(|_| Ok(1)), run(|_| Ok(2))], [1, 2]);
    assert_eq!([3, 4].map(|captured| run(move |_| Ok(captured))), [3, 4]);
}

#[test]
fn a_function_that_is_always_running_stays_on_the_templates_schedule() {
    let template = pair().coordinator(probes()).set_up(|cast| {
        add(&cast.zome("notes"), "Welcome");
        cast.zome("probes")
            .call::<_, ()>("write_on_a_schedule", ())?;
        // After its first note it spends most of its time running, and so off the schedule.
        wait_for("its first note", || list(&cast.zome("notes")).len() >= 2);
        std::thread::sleep(Duration::from_millis(100));
        Ok(())
    });
    let lease = template.unwrap().lease().unwrap();
    let first = list(&lease.zome("notes"));
    assert_eq!(first[0], "Welcome");
    let has_written_twice = || list(&lease.zome("notes")).len() >= first.len() + 2;
    wait_for("its notes in the lease", has_written_twice);
}

#[test]
fn the_scheduler_deletes_no_new_function_that_it_has_not_read() {
    let lease = welcomed(pair()).lease().unwrap();
    let alice = lease.agent("alice").unwrap();
    let (conductor, cell) = (alice.conductor().unwrap(), alice.cell_id("notes").unwrap());
    let live = block_on(async move {
        let store = conductor.get_dht_store(cell.dna_hash()).unwrap();
        let (agent, function) = (
            cell.agent_pubkey(),
            ScheduledFn::new("a".into(), "b".into()),
        );
        // A time at which the conductor's own scheduler will not interfere.
        let then = (Timestamp::now() + Duration::from_secs(86_400)).unwrap();
        let put = store.upsert_scheduled_function(agent, &function, &None, then);
        put.await.unwrap();
        let deleted = store.delete_live_ephemeral_scheduled_functions(agent, then);
        deleted.await.unwrap();
        store.live_scheduled_functions(agent, then).await.unwrap()
    });
    assert_eq!(live.len(), 1);
}

#[test]
fn a_failed_set_up_leaves_no_template() {
    let cache = tempfile::tempdir().unwrap();
    let stage = || pair().cache_dir(cache.path()).fingerprint("same");
    let failed = stage().set_up::<(), _>(|cast| {
        add(&cast.zome("notes"), "half done");
        Err("no luck".into())
    });
    assert!(matches!(failed, Err(StageError::SetUp(why)) if why.to_string() == "no luck"));

    let second = stage()
        .set_up(|cast| Ok(list(&cast.zome("notes"))))
        .unwrap();
    assert!(second.was_built() && second.output().is_empty());
}

/// The notes hApp, as if it had been built with this hdk.
fn built_with(hdk: &str) -> Happ {
    let mut wasm = WASMS[1].1.to_vec();
    let places: Vec<_> = memchr::memmem::find_iter(&wasm, "/hdk-").collect();
    for place in places {
        wasm[place + "/hdk-".len()..][..hdk.len()].copy_from_slice(hdk.as_bytes());
    }
    Happ::from_dna_manifest(DNA_MANIFEST, &[WASMS[0], (WASMS[1].0, &wasm)]).unwrap()
}

#[test]
fn a_happ_for_an_older_holochain_is_refused_before_anything_starts() {
    let refused = Stage::new(built_with("0.6.1")).set_up::<(), _>(|_| panic!("it started"));
    let message = refused.unwrap_err().to_string();
    let cause = r#"the zome "notes" was built with hdk 0.6.1, so it wants Holochain 0.6.1"#;
    assert!(message.starts_with(cause), "{message}");
}
