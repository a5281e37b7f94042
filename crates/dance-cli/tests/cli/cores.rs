use serde_json::{Value, json};

use crate::support::{Desk, SCHEMA};

const BUNDLED: &str = "on the bundled Core, a subset of MAP's (";

/// The bundled Core's files in a folder, with one more property type. It gives their holons.
fn lay_out_core(desk: &Desk, folder: &str) -> usize {
    let mut holons = 0;
    for entry in std::fs::read_dir("../../happ/core-schema").unwrap() {
        let (name, path) = entry.map(|it| (it.file_name(), it.path())).unwrap();
        let mut file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let list = file["holons"].as_array_mut().unwrap();
        if let Some(mut extra) = list
            .iter()
            .find(|it| it["key"] == "TypeNamePlural.PropertyType")
            .cloned()
        {
            (extra["key"], extra["properties"]["TypeName"]) =
                (json!("Blurb.PropertyType"), json!("Blurb"));
            list.push(extra);
        }
        holons += list.len();
        desk.write(&format!("{folder}/{}", name.display()), file.to_string());
    }
    holons
}

#[test]
fn each_report_names_the_core() {
    let desk = Desk::with_package();
    let reports = ["--json", "r.json", "--junit", "r.xml", "--html", "r.html"];
    desk.dance(&[&["test", "x"][..], &reports].concat())
        .exits(0)
        .prints(BUNDLED);
    let core = || {
        serde_json::from_str::<Value>(&desk.read("r.json")).unwrap()["packages"][0]["core"].take()
    };
    assert_eq!(core()["path"], Value::Null);

    let holons = lay_out_core(&desk, "a&b");
    let words = format!("MAP Core Schema-v0.0.12 from a&b ({holons} holons)");
    desk.dance(&[&["test", "x", "--core", "a&b"][..], &reports].concat())
        .exits(0)
        .prints(&words);
    assert_eq!(
        core(),
        json!({ "name": "MAP Core Schema-v0.0.12", "path": "a&b", "holons": holons })
    );
    for report in ["r.xml", "r.html"] {
        assert!(desk.read(report).contains(&words.replace('&', "&amp;")));
    }
}

#[test]
fn a_key_of_another_core_suggests_it_and_a_core_among_the_paths_is_used() {
    let desk = Desk::with_package();
    desk.edit(
        SCHEMA,
        r#""Title.PropertyType", "Binding"#,
        r#""Blurb.PropertyType", "Title.PropertyType", "Binding"#,
    );
    desk.dance(&["check", "x"])
        .exits(1)
        .prints(BUNDLED)
        .prints("--core");
    lay_out_core(&desk, "core");
    desk.dance(&["check", "x", "core"])
        .exits(0)
        .prints("2 packages loaded");
    lay_out_core(&desk, "other");
    desk.dance(&["check", "x", "core", "other"])
        .exits(1)
        .prints("are both Cores");
    desk.dance(&["check", "x", "core", "other", "--core", "core"])
        .exits(0);
}

#[test]
fn a_case_that_misses_a_descriptor_suggests_another_core_only_on_the_bundled_one() {
    let steps = json!([{ "stage": "Rule", "type": "Operator.HolonType" }, "commit"]);
    let desk = Desk::with_cases(json!([{ "name": "one", "steps": steps }]));
    let advice = "give that with --core";
    desk.dance(&["test", "x"]).exits(1).prints(advice);
    lay_out_core(&desk, "core");
    let outcome = desk.dance(&["test", "x", "core"]).exits(1);
    assert!(
        !outcome
            .prints("rerun: dance test x --core core")
            .stdout
            .contains(advice)
    );
}
