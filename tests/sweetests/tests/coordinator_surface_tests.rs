//! What the hApp ships, and what a conductor will dispatch.

use dance_test::conductor_support::*;
use holon_cases::space::{probes_coordinator, production_happ};
use holons_guest::ZOME_FUNCTIONS;
use holons_happ::{COORDINATOR_ZOME, INTEGRITY_ZOME, PROBES_WASM, ROLE};
use holons_model::{DanceResponseEnvelope, LocalId, encode};
use sweet_stage::{CallError, Happ, exported_functions};

use crate::zome_support::*;

fn mentions_a_probe(wasm: &[u8]) -> bool {
    wasm.windows(6).any(|bytes| bytes == b"probe_")
}

#[test]
fn the_packed_happ_holds_two_zomes_that_export_exactly_the_declared_functions() {
    let happ = Happ::from_bytes(production_happ().to_bytes()).unwrap();
    assert_eq!(happ.roles(), [ROLE]);
    let [integrity, coordinator] = happ.zomes(ROLE).unwrap() else {
        panic!("expected two zomes, found {:?}", happ.zomes(ROLE));
    };

    assert_eq!(
        (&*integrity.name, integrity.is_integrity),
        (INTEGRITY_ZOME, true)
    );
    assert_eq!(
        exported_functions(&integrity.wasm).unwrap(),
        ["entry_defs", "validate"]
    );
    assert_eq!(
        (&*coordinator.name, coordinator.is_integrity),
        (COORDINATOR_ZOME, false)
    );
    assert_eq!(
        exported_functions(&coordinator.wasm).unwrap(),
        ZOME_FUNCTIONS
    );

    assert!(mentions_a_probe(PROBES_WASM));
    assert!(!mentions_a_probe(&integrity.wasm) && !mentions_a_probe(&coordinator.wasm));
}

#[tokio::test]
async fn a_production_install_has_no_probe() {
    drop(lease_probe_enabled_conductor().await);
    let backend = lease_test_conductor().await;

    let zome = backend.probes().attempt("probe_anchor", "path");
    assert!(
        matches!(zome.assert_err(), CallError::UnknownZome { .. }),
        "{zome:?}"
    );
    let function = backend.holons().attempt("probe_anchor", "path");
    assert!(
        matches!(function.assert_err(), CallError::UnknownFunction { .. }),
        "{function:?}"
    );
}

#[tokio::test]
async fn adding_the_probes_changes_nothing_that_ships_and_ends_with_the_test() {
    let backend = setup_test_conductor().await;
    let shipped = || {
        let dna = backend.conductor.get_dna_def(&backend.cell).unwrap();
        let coordinator = dna.get_zome(&COORDINATOR_ZOME.into()).unwrap();
        let cell = backend.cast().agents()[0].cell_id(ROLE).unwrap();
        (
            cell,
            dna.integrity_zomes.clone(),
            coordinator.zome_def().clone(),
        )
    };
    let before = shipped();

    backend
        .cast()
        .add_coordinator(probes_coordinator())
        .unwrap();

    backend
        .probes()
        .attempt("probe_anchor", "path")
        .assert_ok::<LocalId>();
    assert_eq!(shipped(), before);

    drop(backend);
    let next = lease_test_conductor().await;
    let outcome = next.probes().attempt("probe_anchor", "path");
    assert!(
        matches!(outcome.assert_err(), CallError::UnknownZome { .. }),
        "{outcome:?}"
    );
}

#[tokio::test]
async fn dance_is_another_name_for_dance_adapter() {
    let backend = lease_test_conductor().await;
    let answer =
        |function| -> DanceResponseEnvelope { backend.holons().call(function, get_all()).unwrap() };
    let first = answer("dance");
    assert_eq!(first.response.error, None);
    assert_eq!(answer("dance_adapter"), first);
}

#[tokio::test]
async fn every_storage_function_answers_undecodable_input_with_a_guest_error() {
    let backend = lease_test_conductor().await;
    for function in ZOME_FUNCTIONS
        .iter()
        .filter(|name| !name.starts_with("dance"))
    {
        let outcome = backend
            .holons()
            .attempt_raw(function, encode(&true).unwrap());
        assert_refused(&outcome, "invalid wire format");
    }
}

#[tokio::test]
async fn the_guests_log_lines_reach_the_hosts_subscriber() {
    let backend = lease_test_conductor().await;
    let log = tempfile::NamedTempFile::new().unwrap();
    let subscriber = tracing_subscriber::fmt().with_ansi(false);
    let subscriber = subscriber.with_writer(log.reopen().unwrap()).finish();

    let space = tracing::subscriber::with_default(subscriber, || space(&backend.holons()));

    let log = std::fs::read_to_string(log).unwrap();
    let line = format!("holons_guest: created the space holon {space}");
    assert!(log.contains(&line), "{log}");
}
