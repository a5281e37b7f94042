//! Reading and packing, with no conductor.

use std::collections::BTreeMap;

use mr_bundle::ResourceBytes;
use notes_happ::{DNA_MANIFEST, WASMS};
use serde_json::{Value, json};
use sweet_stage::{Happ, exported_functions};

use crate::support::happ;

/// A bundle file with any manifest at all.
fn bundle(manifest: Value, files: &[(&str, &[u8])]) -> Vec<u8> {
    #[derive(serde::Serialize)]
    struct Bundle<'a> {
        manifest: Value,
        resources: BTreeMap<&'a str, ResourceBytes>,
    }
    let resources = files
        .iter()
        .map(|(name, bytes)| (*name, bytes.to_vec().into()));
    let resources = resources.collect();
    mr_bundle::pack(&Bundle {
        manifest,
        resources,
    })
    .unwrap()
    .to_vec()
}

#[test]
fn each_kind_of_bundle_is_read_from_a_file_or_from_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let packed = happ();
    let web =
        json!({"manifest_version": "0", "ui": {"path": "ui.zip"}, "happ": {"path": "a.happ"}});
    let web = bundle(web, &[("ui.zip", b"PK"), ("a.happ", packed.to_bytes())]);
    for (file, bytes) in [
        ("notes.happ", packed.to_bytes()),
        ("notes.dna", packed.dna_bytes("notes").unwrap()),
        ("notes.webhapp", &web[..]),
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

#[test]
fn a_wrong_bundle_gets_one_short_sentence() {
    let lost = json!({"name": "z", "path": "z.wasm", "dependencies": [{"name": "lost"}]});
    let dna = json!({"manifest_version": "0", "name": "d", "integrity": {"zomes": [lost]}});
    let dna = bundle(dna, &[("z.wasm", b"\0asm\x01\0\0\0")]);
    let roles = json!([{"name": "r", "dna": {"path": "d.dna"}}]);
    let happ = json!({"manifest_version": "0", "name": "h", "roles": roles});
    // One data segment, with the name of a source file.
    let old_zome = b"\0asm\x01\0\0\0\x0b\x11\x01\x01\x0e/hdk-0.4.2/src";
    let old_dna = bundle(json!({"manifest_version": "1"}), &[("z.wasm", old_zome)]);
    let old_happ = json!({"manifest_version": "1", "roles": []});
    for (bytes, expected) in [
        (dna.clone(), "dependency lost"),
        (bundle(happ, &[("d.dna", &dna)]), "dependency lost"),
        (
            bundle(old_happ, &[("d.dna", &old_dna)]),
            "wants Holochain 0.4.2",
        ),
        (old_dna, "wants Holochain 0.4.2"),
    ] {
        let message = Happ::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
        assert!(message.len() < 200 && !message.contains("::"), "{message}");
    }
}
