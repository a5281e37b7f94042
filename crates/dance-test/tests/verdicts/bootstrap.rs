//! What a `Bootstrap` refuses, and each check of provisioning.

use std::fs;

use dance_test::prelude::*;
use holons_model::LoadStatus;
use insta::assert_snapshot;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::*;

const WASM: &[u8] = b"\0asm\x01\0\0\0";

fn folder_with(file: impl ToString) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("schema.json"), file.to_string()).unwrap();
    folder
}

/// The typed error, which a case played there must fail with too.
#[track_caller]
fn refusal(bootstrap: &Bootstrap) -> BootstrapError {
    let error = init_test_runtime(bootstrap).err().unwrap();
    let report = play_on(bootstrap, |d| d.expect_count(1));
    assert_eq!(cause(&report), error.to_string());
    error
}

#[test]
fn options_that_cannot_work_together() {
    let memory = Bootstrap::in_memory;
    let refusals = [
        memory().with_coordinator("extra", WASM),
        memory().dedicated(),
        memory()
            .without_core()
            .with_package_files(ContentSet::default()),
    ]
    .map(|bootstrap| {
        assert!(matches!(
            bootstrap.check(),
            Err(BootstrapError::Impossible(_))
        ));
        refusal(&bootstrap).to_string()
    });
    assert_snapshot!(refusals.join("\n"));
    memory()
        .without_core()
        .with_bundled_core()
        .with_package("../../tests/sweetests/schemas/library")
        .check()
        .unwrap();
}

#[test]
fn a_conductor_takes_no_storage_double() {
    let error = refusal(&Bootstrap::conductor().wrap_storage(|it| it));
    let expected = match cfg!(feature = "conductor") {
        true => "only the memory lane's storage can be wrapped",
        false => {
            "this build has no conductor; use the memory lane, or build with the feature `conductor`"
        }
    };
    assert_eq!(error.to_string(), expected);
}

#[test]
fn the_environment_chooses_the_lane() {
    if in_own_process(&[("DANCE_LANE", " Memory "), ("DANCE_CORE_SCHEMA", "")]).is_some() {
        return;
    }
    let with = |name, wasm| {
        Bootstrap::from_env()
            .dedicated()
            .with_coordinator(name, wasm)
    };
    let report = play_on(&with("extra", WASM).without_core(), |d| d.expect_count(1));
    report.assert_passed();
    assert_eq!(report.lane(), Some(Lane::Memory));
    let rerun = "DANCE_LANE=' Memory ' DANCE_CORE_SCHEMA='' cargo test bootstrap::the_environment_chooses_the_lane";
    assert_eq!(report.rerun(), Some(rerun));

    let errors = [
        with("holons", WASM),
        with("extra", WASM).with_coordinator("extra", WASM),
        with("extra", b"text"),
    ];
    assert_eq!(
        errors.map(|it| refusal(&it).to_string()),
        [
            r#"two zomes are called "holons""#,
            r#"two zomes are called "extra""#,
            r#"the coordinator "extra" is not WASM"#
        ]
    );
}

#[test]
fn a_wrong_variable_fails_the_case() {
    if in_own_process(&[
        ("DANCE_LANE", "memroy"),
        ("DANCE_CORE_SCHEMA", "no such folder"),
    ])
    .is_some()
    {
        return;
    }
    let error = refusal(&Bootstrap::from_env());
    assert!(matches!(error, BootstrapError::UnknownLane(_)));
    assert_eq!(
        error.to_string(),
        r#""memroy" is not a lane; DANCE_LANE and --lane take `conductor` or `memory`"#
    );
    let error = refusal(&Bootstrap::from_env().on_lane(Lane::Memory));
    assert!(error.to_string().contains("no such folder"), "{error}");
}

/// The bundled Core as one file, with `edit` applied to each record.
fn edited_core(edit: impl Fn(&mut Value)) -> Value {
    let mut holons = Vec::new();
    for (_, text) in holons_happ::older_core_schema_files() {
        let file: Value = serde_json::from_str(text).unwrap();
        holons.extend(file["holons"].as_array().unwrap().iter().cloned());
    }
    holons.iter_mut().for_each(edit);
    json!({ "holons": holons })
}

#[test]
fn each_check_of_provisioning_has_its_own_error() {
    use BootstrapError::{DescriptorIncomplete, LoadIncomplete, NoDescriptors, Unreadable};
    let mut messages = Vec::new();
    let mut refuse = |folder: TempDir, with: fn(Bootstrap, std::path::PathBuf) -> Bootstrap| {
        let error = refusal(&with(Bootstrap::in_memory(), folder.path().into()));
        messages.push(
            error
                .to_string()
                .replace(folder.path().to_str().unwrap(), "FOLDER"),
        );
        error
    };
    let core = Bootstrap::with_core;
    let missing = refuse(TempDir::new().unwrap(), |it, path| {
        it.with_core(path.join("missing"))
    });
    assert!(matches!(missing, Unreadable(_)));
    assert!(matches!(
        refuse(TempDir::new().unwrap(), core),
        Unreadable(_)
    ));
    assert!(matches!(
        refuse(folder_with("{ \"holons\": ["), core),
        Unreadable(_)
    ));
    assert!(matches!(
        refuse(folder_with(books_file(&[])), core),
        LoadIncomplete { package: None, .. }
    ));
    assert!(matches!(
        refuse(folder_with(books_file(&["Notes"])), core),
        LoadIncomplete {
            package: None,
            status: LoadStatus::Skipped,
            ..
        }
    ));
    assert!(matches!(
        refuse(folder_with(books_file(&["Notes"])), Bootstrap::with_package),
        LoadIncomplete {
            package: Some(0),
            ..
        }
    ));
    let open = json!({ "TypeName": "Plain", "AllowsAdditionalProperties": true, "AllowsAdditionalRelationships": true });
    let plain = json!({ "holons": [{ "key": "Plain", "type": "Plain", "properties": open }] });
    let error = refuse(folder_with(plain), core);
    assert!(matches!(error, NoDescriptors), "{error}");
    let undefaulted = edited_core(|holon| {
        if holon["properties"]["TypeName"] == "IsAbstractType" {
            holon["properties"]["DefaultValue"] = Value::Null;
        }
    });
    assert!(matches!(
        refuse(folder_with(undefaulted), core),
        DescriptorIncomplete { .. }
    ));
    assert_snapshot!(messages.join("\n\n"));
}

#[test]
fn an_edited_schema_file_is_never_served_from_the_old_template() {
    let file = |title| {
        let schema = json!({ "key": "Notes", "type": "Schema.HolonType", "properties": { "SchemaName": title } });
        json!({ "holons": [schema] })
    };
    let folder = folder_with(file("Old"));
    let path = folder.path().join("schema.json");
    let bootstrap = Bootstrap::in_memory().with_package(folder.path());
    let pinned = bootstrap.clone().pinned().unwrap();
    let has = |bootstrap, title: &str| {
        play_on(bootstrap, |d| {
            drop(d.expect("Notes").has("SchemaName", title))
        })
        .verdict()
    };
    assert_eq!(has(&bootstrap, "Old"), Verdict::Passed);

    // Neither the length nor the time of the file tells of the edit.
    let time = path.metadata().unwrap().modified().unwrap();
    fs::write(&path, file("New").to_string()).unwrap();
    fs::File::open(&path).unwrap().set_modified(time).unwrap();
    assert_eq!(has(&bootstrap, "Old"), Verdict::Failed);
    assert_eq!(has(&bootstrap, "New"), Verdict::Passed);
    assert_eq!(has(&pinned, "Old"), Verdict::Passed);
}

#[test]
fn a_case_sees_nothing_of_the_last() {
    for _ in 0..2 {
        let report = play_on(&honest(), |d| {
            d.expect_count(1);
            book(d, "Notes");
            save(d);
            d.delete("Person.HolonType");
        });
        report.assert_passed();
    }
}
