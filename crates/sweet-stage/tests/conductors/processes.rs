//! Templates between processes. Each test runs this executable again, as a user's test would be.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use notes_happ::{DNA_MANIFEST, WASMS};
use sweet_stage::holochain::prelude::ActionHash;
use sweet_stage::{Happ, Stage, Template};
use tempfile::TempDir;

use crate::support::{add, happ, list};

const MODE: &str = "SWEET_STAGE_TEST_MODE";

/// An ordinary test, whose behaviour the others vary when they run it as a child.
#[test]
fn a_users_test() {
    let mode = || std::env::var(MODE).unwrap_or_default();
    let happ = match &*mode() {
        "changed zome" => {
            let empty_custom_section = [0, 2, 1, b'x'];
            let changed = [WASMS[1].1, &empty_custom_section].concat();
            Happ::from_dna_manifest(DNA_MANIFEST, &[WASMS[0], (WASMS[1].0, &changed)]).unwrap()
        }
        _ => happ(),
    };
    if mode() == "exit while building" {
        exit_while_building(happ);
    }
    let template = Stage::new(happ).set_up(|cast| {
        let hash = add(&cast.zome("notes"), "Welcome");
        if std::env::var(MODE).is_ok_and(|mode| mode == "hang") {
            println!("\nhanging");
            std::io::stdin().read_to_end(&mut Vec::new())?;
        }
        Ok(hash)
    });
    let template = template.unwrap();
    if mode() == "exit early" {
        exit_amid_starts(&template);
    }
    let lease = template.lease().unwrap();
    let notes = lease.zome("notes");
    let text: Option<String> = notes.call("read_note", lease.output()).unwrap();
    assert_eq!(text.as_deref(), Some("Welcome"));
    add(&notes, "mine");
    assert_eq!(list(&notes), ["Welcome", "mine"]);
    println!("\nbuilt: {}", template.was_built());
}

/// Ends the process as a harness does after a timeout: with threads that still ask for conductors.
fn exit_amid_starts(template: &Template<ActionHash>) -> ! {
    for _ in 0..4 {
        let template = template.clone();
        std::thread::spawn(move || {
            loop {
                drop(template.dedicated());
            }
        });
    }
    println!("\nbuilt: {}", template.was_built());
    std::thread::sleep(std::time::Duration::from_millis(2));
    std::process::exit(0)
}

/// Ends the process slowly, so that a zome is ready to load after wasmer's own exit handler.
fn exit_while_building(happ: Happ) -> ! {
    extern "C" fn linger() {
        std::thread::sleep(std::time::Duration::from_secs(2));
    }
    // SAFETY: `linger` takes no arguments and does not unwind. It comes first, so it runs last.
    unsafe { libc::atexit(linger) };
    let running = Stage::new(happ.clone()).template().unwrap().dedicated();
    std::thread::spawn(|| Stage::new(happ).agents(["bob"]).template());
    std::thread::spawn(move || {
        while running
            .as_ref()
            .unwrap()
            .agent("alice")
            .unwrap()
            .restart()
            .is_ok()
        {}
    });
    println!("\nbuilt: partly");
    std::thread::sleep(std::time::Duration::from_millis(300));
    std::process::exit(0)
}

struct Machine {
    root: TempDir,
    executable: PathBuf,
}

impl Machine {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        fs::create_dir(root.path().join("tmp")).unwrap();
        let executable = std::env::current_exe().unwrap();
        Self { root, executable }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().join(name)
    }

    fn start(&self, mode: &str) -> Child {
        Command::new(&self.executable)
            .args(["--exact", "processes::a_users_test", "--nocapture"])
            .env(MODE, mode)
            .env("DANCE_CACHE_DIR", self.path("cache"))
            .env("TMPDIR", self.path("tmp"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    }

    fn builds(&self, mode: &str) -> bool {
        finish(self.start(mode)).contains("built: true")
    }
}

/// The output of a child that passed.
fn finish(child: Child) -> String {
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(output.status.success(), "{}\n{text}", output.status);
    assert!(text.contains("built: "), "{text}");
    assert!(!text.contains("panicked"), "{text}");
    text
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn processes_that_ask_at_once_share_one_build_and_leave_nothing_behind() {
    let machine = Machine::new();
    let outputs = [(); 3].map(|()| machine.start("")).map(finish);
    let builders = outputs.iter().filter(|text| text.contains("built: true"));
    assert_eq!(builders.count(), 1);
    assert_eq!(entries(&machine.path("tmp")), Vec::<PathBuf>::new());

    for mode in [
        "exit early",
        "exit early",
        "exit early",
        "exit while building",
    ] {
        assert!(!machine.builds(mode));
        assert_eq!(entries(&machine.path("tmp")), Vec::<PathBuf>::new());
    }
}

#[test]
fn a_changed_zome_or_executable_or_a_truncated_template_is_built_again() {
    let mut machine = Machine::new();
    assert!(machine.builds(""));
    assert!(!machine.builds(""));

    let templates = entries(&machine.path("cache/templates"));
    let template = templates.iter().find(|path| path.join("0").is_dir());
    let template = template.unwrap();
    let databases = entries(&template.join("0/databases"));
    let is_dht = |path: &&PathBuf| {
        path.to_str().unwrap().contains("/dht-") && path.extension().unwrap() == "db"
    };
    let dht = databases.iter().find(is_dht).unwrap();
    let dht = fs::File::options().write(true).open(dht).unwrap();
    dht.set_len(dht.metadata().unwrap().len() / 2).unwrap();
    assert!(machine.builds(""));
    assert!(!machine.builds(""));

    assert!(machine.builds("changed zome"));

    // `cp`, because a file that this process had open for writing may be too busy to execute.
    let relinked = machine.path("relinked");
    let copied = Command::new("cp")
        .args([&machine.executable, &relinked])
        .status();
    assert!(copied.unwrap().success());
    machine.executable = relinked;
    assert!(machine.builds(""));
}

#[test]
fn a_process_killed_while_it_builds_costs_the_next_only_the_build() {
    let machine = Machine::new();
    let mut child = machine.start("hang");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap() == "hanging"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(entries(&machine.path("tmp")).len(), 1);

    assert!(machine.builds(""));
    assert_eq!(entries(&machine.path("tmp")), Vec::<PathBuf>::new());
}

#[test]
fn an_unwritable_cache_gives_a_correct_run_and_a_warning() {
    let machine = Machine::new();
    // A file in the way stops root too, as permissions would not.
    fs::write(machine.path("cache"), "").unwrap();
    let output = finish(machine.start(""));
    assert!(
        output.contains("cannot write the template cache"),
        "{output}"
    );
}
