use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, OnceLock};

use dance_test::happ::{App, Suite};
use dance_test::sweet_stage::{Coordinator, Happ};
use dance_test::{CaseReport, Verdict};

/// The board, whose first role has the sampler too.
pub fn board() -> App {
    static APP: LazyLock<App> = LazyLock::new(|| {
        let happ = Happ::from_manifests(
            board_happ::HAPP_MANIFEST,
            board_happ::DNA_MANIFESTS,
            board_happ::WASMS,
        );
        let sampler = Coordinator::new("sampler", test_happs::SAMPLER_WASM);
        App::new(happ.unwrap())
            .unwrap()
            .coordinator(sampler)
            .unwrap()
    });
    APP.clone()
}

/// Zomes that are built below the target folder share their dependencies.
pub fn folder_in_target() -> tempfile::TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

pub fn forum() -> App {
    // The folder stays, since a trace reads the sources.
    static APP: LazyLock<(App, tempfile::TempDir)> = LazyLock::new(|| {
        let folder = folder_in_target();
        test_happs::lay_out_forum(folder.path()).unwrap();
        (App::open(folder.path()).unwrap(), folder)
    });
    APP.0.clone()
}

/// With these lines in its `dance.yaml`.
pub fn workshop(settings: &str) -> App {
    static APPS: Mutex<BTreeMap<String, App>> = Mutex::new(BTreeMap::new());
    let open = || {
        let folder = tempfile::tempdir().unwrap();
        test_happs::lay_out_workshop(folder.path(), settings).unwrap();
        App::open(folder.path()).unwrap()
    };
    APPS.lock()
        .unwrap()
        .entry(settings.to_owned())
        .or_insert_with(open)
        .clone()
}

/// With these lines in its `dance.yaml`. Its link types go by their numbers.
pub fn library(settings: &str) -> App {
    static PLAIN: OnceLock<App> = OnceLock::new();
    let open = || {
        let folder = tempfile::tempdir().unwrap();
        test_happs::lay_out_library(folder.path(), settings).unwrap();
        App::open(folder.path()).unwrap()
    };
    if settings.is_empty() {
        PLAIN.get_or_init(open).clone()
    } else {
        open()
    }
}

/// Plays a case file, given all that follows its version.
pub fn play_file(app: App, text: &str) -> Vec<CaseReport> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.yaml");
    std::fs::write(&file, format!("version: 1\n{text}")).unwrap();
    Suite::new(app).case_files(file).run().into_reports()
}

/// Plays these steps with alice and bob.
pub fn play(app: App, steps: &str) -> CaseReport {
    play_with(app, "", steps)
}

/// `fields` stand beside the steps, each with its comma.
pub fn play_with(app: App, fields: &str, steps: &str) -> CaseReport {
    let case = format!("cases: [{{name: a, agents: [alice, bob], {fields} steps: [{steps}]}}]");
    play_file(app, &case).remove(0)
}

/// The case failed at this step, and its report has each of these texts.
#[track_caller]
pub fn assert_fails(report: &CaseReport, step: usize, texts: &[&str]) {
    assert_eq!(report.verdict(), Verdict::Failed, "{report}");
    assert_eq!(report.failure().unwrap().step, Some(step), "{report}");
    let shown = report.to_string();
    let shown = Vec::from_iter(shown.lines().filter(|it| !it.contains(" | "))).join("\n");
    for text in texts {
        assert!(shown.contains(text), "no {text:?} in\n{shown}");
    }
    // A temporary folder's random name may hold anything.
    let mut told = shown.lines().filter(|it| !it.starts_with("  --> "));
    assert!(
        !told.any(|it| it.contains("uhC")),
        "a hash is spelt out in\n{shown}"
    );
}

/// `steps` has `RIGHT|WRONG` between `<` and `>`.
pub fn both(steps: &str) -> [String; 2] {
    let (before, rest) = steps.split_once('<').unwrap();
    let (choices, after) = rest.split_once('>').unwrap();
    let (right, wrong) = choices.split_once('|').unwrap();
    [right, wrong].map(|it| format!("{before}{it}{after}"))
}
