use crate::support::{Desk, SCHEMA};

/// All that is printed before the line with the time.
fn tables(desk: &Desk, args: &[&str]) -> String {
    let stdout = desk
        .dance(&[&["explore", "--cases", "10"], args].concat())
        .exits(0)
        .stdout;
    stdout.split_once("ok: ").unwrap().0.to_owned()
}

#[test]
fn it_tells_what_it_reached_and_leaves_no_file() {
    let desk = Desk::with_package();
    let outcome = desk
        .dance(&["explore", "x", "--cases", "20", "--seed", "3"])
        .exits(0);
    outcome
        .prints("steps:")
        .prints("errors:")
        .prints("ok: seed 3: 20 cases passed");
    assert!(!desk.path("dance-failures").exists());
}

#[test]
fn only_the_seed_decides_the_cases() {
    let desk = Desk::empty();
    let first = tables(&desk, &["--seed", "1", "--threads", "1"]);
    assert_eq!(first, tables(&desk, &["--seed", "1", "--threads", "3"]));
    assert_ne!(first, tables(&desk, &["--seed", "2"]));
}

#[test]
fn a_saved_failure_is_replayed_first_and_only_with_its_packages() {
    let desk = Desk::with_package();
    let file = "dance-failures/x/old.yaml";
    desk.write(
        file,
        "version: 1\ncases:\n- name: old\n  steps:\n  - expect_count: 2\n",
    );
    let explore = |paths: &[&str]| desk.dance(&[&["explore", "--cases", "2"], paths].concat());
    explore(&["x"])
        .exits(1)
        .prints(&format!("--> {file}:5:"))
        .prints("FAILED: seed 0: 2 cases passed, and 1 failed in 1 way");
    explore(&[]).exits(0);

    desk.edit(file, "count: 2", "count: 1");
    explore(&["x"])
        .exits(0)
        .prints("2 cases and 1 saved failure passed");

    desk.edit(file, "expect_count", "expect_cuont");
    explore(&["x"]).exits(2).complains(file);
}

#[test]
fn what_cannot_be_explored_is_named() {
    let desk = Desk::with_package();
    desk.dance(&["explore", "--cases", "0"])
        .exits(2)
        .complains("at least one case");
    desk.dance(&["explore", "--agents", "2"])
        .exits(2)
        .complains("--lane conductor");
    desk.dance(&["explore", "--agents", "0"])
        .exits(2)
        .complains("from 1 to 32 agents");
    desk.dance(&["explore", "y"])
        .exits(2)
        .complains("y: no such file");
    desk.edit(SCHEMA, "\"holons\": [", "\"holons\": [,");
    desk.dance(&["explore", "x"])
        .exits(1)
        .complains(&format!("{SCHEMA}:1:"));
}

#[test]
fn a_type_that_no_case_can_use_fails_the_run() {
    let desk = Desk::with_package();
    let explore = || desk.dance(&["explore", "x", "--cases", "2"]);
    desk.edit(
        SCHEMA,
        "HolonType.TypeDescriptor",
        "MapStringValueType.StringValueType",
    );
    explore()
        .exits(2)
        .complains("types that cannot be read")
        .complains("Book.HolonType: it does not extend HolonType");
    desk.edit(
        SCHEMA,
        "HolonType.TypeDescriptor",
        "MapStringValueType.StringValueType",
    );
    explore()
        .exits(2)
        .complains("no type")
        .complains("Person.HolonType: ");
}

#[test]
fn a_schema_may_have_the_keys_that_cases_like() {
    let desk = Desk::with_package();
    let renamed = desk.read(SCHEMA).replace("\"Title.PropertyType", "\"A");
    desk.write(SCHEMA, renamed.replace("\"x Schema", "\"B"));
    desk.dance(&["explore", "x", "--cases", "30"]).exits(0);
}

#[test]
fn it_names_its_core_and_says_when_the_types_are_the_samples() {
    const NOTICE: &str = "explores a sample schema";
    let desk = Desk::with_package();
    let (sample, own) = (tables(&desk, &[]), tables(&desk, &["x"]));
    assert!(
        sample.contains(NOTICE) && !own.contains(NOTICE),
        "{sample}{own}"
    );
    for text in [sample, own] {
        assert!(
            text.starts_with("core: the bundled Core") && text.contains(" holons)\n"),
            "{text}"
        );
    }
}
