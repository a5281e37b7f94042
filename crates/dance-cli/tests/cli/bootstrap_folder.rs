use rstest::rstest;

use crate::holons::{BUNDLED, HARBOUR, Holons, write_bootstrap_folder};
use crate::support::Desk;

const MANIFEST: &str = "bootstrap/manifest.json";
const IMPORT: &str = "bootstrap/imports/other/schema.json";

/// The bundled Core has no `AvailableSchemas`, so it gets one like `DependsOn`.
fn desk() -> Desk {
    let (desk, mut core) = (Desk::with_package(), Holons::read(BUNDLED));
    let (space, schema) = ("HolonSpace.HolonType", "Schema.HolonType");
    let forward = format!("({space})-[AvailableSchemas]->({schema})");
    let back = format!("({schema})-[AvailableInSpace]->({space})");
    core.copy("DependsOn", &forward).copy("Dependents", &back);
    core.set(&forward, "TypeName", "AvailableSchemas")
        .set(&back, "TypeName", "AvailableInSpace");
    core.relink(&forward, "SourceType", space)
        .relink(&back, "TargetType", space);
    core.relink(&forward, "HasInverse", &back)
        .link(space, "InstanceRelationships", &forward);
    write_bootstrap_folder(&desk, core, Holons::read(HARBOUR));
    desk
}

#[test]
fn it_is_a_core_however_it_is_named_or_checked_out() {
    let desk = desk();
    desk.edit(
        "x/schema.json",
        r#""MAP Core Schema-v0.0.12""#,
        r#"["MAP Core Schema-v0.0.12", "HarbourSchema"]"#,
    );
    desk.dance(&["check", "--strict", "bootstrap"])
        .exits(0)
        .prints("bootstrap: 171 holons");
    desk.write(
        IMPORT,
        format!("\u{feff}{}", desk.read(IMPORT).replace('\n', "\r\n")),
    );
    desk.write(MANIFEST, format!("\u{feff}{}", desk.read(MANIFEST)));
    for core in ["bootstrap", "./bootstrap/", MANIFEST] {
        let run = desk
            .dance(&["test", "--strict", "x", "--core", core])
            .exits(0);
        run.prints("on MAP Core Schema-v0.0.12 from ")
            .prints("(171 holons)");
    }
}

#[test]
fn its_owner_is_no_change_to_a_diff() {
    let desk = desk();
    let mut owned: serde_json::Value = serde_json::from_str(&desk.read("x/schema.json")).unwrap();
    let mut owned = Holons(owned["holons"].take().as_array().unwrap().clone());
    for key in [
        "x Schema",
        "Book.HolonType",
        "OneToFive.NumericRangeConstraint",
    ] {
        owned.link(key, "OwnedBy", crate::holons::SPACE);
    }
    owned.write(&desk, "owned");
    desk.dance(&["diff", "x", "owned", "--core", "bootstrap"])
        .exits(0)
        .prints("no changes");
}

#[rstest]
#[case(
    IMPORT,
    "Where boats call.",
    "A quay.",
    "`imports/other/schema.json` has changed"
)]
#[case(
    MANIFEST,
    "imports/other/schema",
    "../x/schema",
    "`../x/schema.json` is no import file in this folder"
)]
#[case(
    MANIFEST,
    "imports/other/schema",
    "imports/core/all",
    "is listed twice"
)]
#[case(
    MANIFEST,
    "\"TypeDescriptor\"",
    "\"Theme\"",
    "`Theme` is in none of the imports"
)]
#[case(MANIFEST, "MetaHolonType.", "Other.", "`TypeDescriptor` has the type")]
#[case(
    MANIFEST,
    "\"packages\"",
    "\"load_order\": [], \"packages\"",
    "unknown field `load_order`"
)]
fn a_folder_that_is_not_what_its_manifest_says_is_refused(
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
    #[case] cause: &str,
) {
    let desk = desk();
    desk.edit(file, old, new);
    let run = desk.dance(&["check", "x", "--core", "bootstrap"]).exits(1);
    run.prints(cause).prints("bootstrap/manifest.json:");
}

#[test]
fn a_file_that_is_not_listed_is_named_and_a_part_of_the_folder_points_to_the_whole() {
    let desk = desk();
    let part = desk.dance(&["check", "x", "--core", "bootstrap/imports/core"]);
    part.exits(1)
        .prints("give the folder that has manifest.json");
    desk.write("bootstrap/imports/mine.json", r#"{"holons": []}"#);
    let run = desk.dance(&["check", "bootstrap"]).exits(1);
    run.prints("does not list this file").prints("mine.json");
}

#[test]
fn an_import_file_may_be_called_manifest() {
    let desk = Desk::with_package();
    std::fs::rename(desk.path("x/schema.json"), desk.path("x/manifest.json")).unwrap();
    desk.dance(&["test", "--strict", "x"]).exits(0);
}
