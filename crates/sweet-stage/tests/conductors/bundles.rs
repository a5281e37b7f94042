//! Reading and packing, with no conductor.

use notes_happ::{DNA_MANIFEST, WASMS};
use sweet_stage::{Happ, exported_functions};

use crate::support::happ;

#[test]
fn a_happ_and_a_dna_are_read_from_a_file_or_from_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let packed = happ();
    for (file, bytes) in [
        ("notes.happ", packed.to_bytes()),
        ("notes.dna", packed.dna_bytes("notes").unwrap()),
    ] {
        let path = folder.path().join(file);
        std::fs::write(&path, bytes).unwrap();
        for read in [Happ::from_path(path), Happ::from_bytes(bytes)] {
            assert!(read.unwrap().to_bytes() == packed.to_bytes(), "{file}");
        }
    }
}

#[test]
fn zomes_and_their_exports_can_be_audited() {
    let happ = happ();
    let zomes = happ.zomes("notes").unwrap();
    let kinds: Vec<_> = zomes.iter().map(|z| (&*z.name, z.is_integrity)).collect();
    assert_eq!(kinds, [("notes_integrity", true), ("notes", false)]);
    let exports = exported_functions(&zomes[1].wasm).unwrap();
    assert!(exports.contains(&"add_note".to_owned()), "{exports:?}");
    assert!(!exports.iter().any(|name| name.starts_with("__")));
}

#[test]
fn a_manifest_saved_on_windows_packs_the_same() {
    let saved = format!("\u{feff}{}", DNA_MANIFEST.replace('\n', "\r\n"));
    assert!(Happ::from_dna_manifest(&saved, WASMS).unwrap().to_bytes() == happ().to_bytes());
}

#[test]
fn bad_input_is_named() {
    let whole = happ();
    let truncated = &whole.to_bytes()[..1000];
    let misspelt = DNA_MANIFEST.replace("dependencies", "dependences");
    let not_wasm = [WASMS[0], ("notes.wasm", b"text")];
    let no_role = "manifest_version: '0'\nname: empty\nroles: []";
    for (result, expected) in [
        (Happ::from_path("absent.happ"), "absent.happ: No such file"),
        (Happ::from_bytes(b""), "not a Holochain 0.7 .happ"),
        (Happ::from_bytes(truncated), "not a Holochain 0.7 .happ"),
        (Happ::from_dna_manifest(&misspelt, WASMS), "`dependences`"),
        (
            Happ::from_dna_manifest(DNA_MANIFEST, &WASMS[..1]),
            r#"dna.yaml: needs "notes.wasm""#,
        ),
        (
            Happ::from_dna_manifest(DNA_MANIFEST, &not_wasm),
            r#"zome "notes" is not a WASM module"#,
        ),
        (Happ::from_manifests(no_role, &[], &[]), "has no role"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
