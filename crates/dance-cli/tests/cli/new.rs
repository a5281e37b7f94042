use crate::support::{CASES, Desk, SCHEMA};

#[test]
fn a_new_package_passes_until_one_wrong_edit() {
    let desk = Desk::with_package();
    desk.dance(&["test", "--strict", "x"])
        .exits(0)
        .prints("x: 13 holons, ");

    let line = desk.edit(CASES, "AuthorOf: [Notes]", "AuthorOf: []");

    let failed = desk.dance(&["test", "x"]).exits(1);
    failed.prints(&format!("--> {CASES}:{line}:"));
}

#[test]
fn its_cases_notice_an_edit_of_the_enum_the_range_or_the_default() {
    for (old, new) in [
        ("\"TypeName\": \"Hardback\"", "\"TypeName\": \"Rolled\""),
        ("Minimum\": 1", "Minimum\": 0"),
        ("Maximum\": 5", "Maximum\": 6"),
        ("Maximum\": 5", "Maximum\": 4"),
        ("Value\": \"Paperback\"", "Value\": \"Hardback\""),
    ] {
        let desk = Desk::with_package();
        desk.edit(SCHEMA, old, new);
        desk.dance(&["test", "x"]).exits(1).prints("1 failed");
    }
}

#[test]
fn any_name_gives_a_package_that_passes() {
    for name in ["my books", "a/b/c", "\"quoted\" \\ 本", "#1", "tests", "."] {
        let desk = Desk::empty();
        desk.dance(&["new", name]).exits(0);
        desk.dance(&["test", name]).exits(0);
    }
}

#[test]
fn nothing_is_overwritten() {
    let desk = Desk::empty();
    desk.write("x/schema.json", "mine");
    for taken in ["x", "x/schema.json"] {
        desk.dance(&["new", taken])
            .exits(2)
            .complains("already exists");
    }
    assert_eq!(desk.read("x/schema.json"), "mine");
    assert!(!desk.path("x/tests").exists());
}
