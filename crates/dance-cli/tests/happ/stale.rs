//! Nothing of an earlier run passes for this one's.

use std::fs::{File, FileTimes};

use crate::support::{Desk, Running};

const REPORTS: [&str; 5] = ["--junit", "r.xml", "--json=r.json", "--html", "r.html"];

#[test]
fn a_run_with_no_verdict_leaves_no_report() {
    let desk = Desk::with_workshop("", "{name: a, steps: [{call: now}]}");
    let run = |more: &[&str]| desk.dance(&[&["test"], more, &REPORTS].concat());
    let reports = || ["r.xml", "r.json", "r.html"].map(|it| desk.path(it).exists());
    for wrong in ["--no-such-flag", "no-such-folder", "--happ=tests/a.yaml"] {
        run(&[]).exits(0);
        run(&["--help"]).exits(0);
        assert_eq!(reports(), [true; 3]);
        run(&[wrong]).exits(2);
        assert_eq!(reports(), [false; 3], "{wrong}");
    }
    desk.write("r.json", "my own");
    run(&[]).exits(2);
    assert_eq!(desk.read("r.json"), "my own");
}

#[test]
fn a_watch_drops_its_passes_when_a_setting_changes_behind_its_old_date() {
    let case = |name| {
        format!("{{name: {name}, steps: [{{call: now, returns: {{$at_most: 1900000000000000}}}}]}}")
    };
    let desk = Desk::with_workshop(
        "starts_at: 2027-01-01",
        &format!("{}, {}", case("a"), case("b")),
    );
    let watch = Running::start(&mut desk.command(&["test", "--watch"]));
    let next_end = || {
        std::iter::from_fn(|| watch.line())
            .find(|it| it.contains("2 cases: "))
            .unwrap()
    };
    assert!(next_end().contains("2 passed"));

    let date = desk
        .path("dance.yaml")
        .metadata()
        .unwrap()
        .modified()
        .unwrap();
    desk.write("next.tmp", desk.read("dance.yaml").replace("2027", "2037"));
    let file = File::options()
        .write(true)
        .open(desk.path("next.tmp"))
        .unwrap();
    file.set_times(FileTimes::new().set_modified(date)).unwrap();
    std::fs::rename(desk.path("next.tmp"), desk.path("dance.yaml")).unwrap();
    desk.edit("tests/a.yaml", "name: b", "name: c");
    assert!(next_end().contains("2 failed"));
}
