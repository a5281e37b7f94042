//! Runs the real program in a folder of its own.
#![allow(dead_code, reason = "each test target uses a part")]

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only a hang takes this long, a first template included.
const PATIENCE: Duration = Duration::from_secs(600);
pub const CASES: &str = "x/tests/books.yaml";
pub const SCHEMA: &str = "x/schema.json";

/// nextest says where the program is once an archive has moved it.
pub fn program() -> PathBuf {
    let moved = std::env::var_os("NEXTEST_BIN_EXE_dance");
    moved.map_or_else(|| env!("CARGO_BIN_EXE_dance").into(), PathBuf::from)
}

pub struct Desk(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Desk {
    pub fn empty() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Holds the package `x`, as `dance new` writes it.
    pub fn with_package() -> Self {
        let desk = Self::empty();
        desk.dance(&["new", "x"]).exits(0);
        desk
    }

    /// Holds `x` with these cases in place of its own.
    pub fn with_cases(cases: Value) -> Self {
        let desk = Self::with_package();
        desk.write(
            CASES,
            format!("{:#}", json!({ "version": 1, "cases": cases })),
        );
        desk
    }

    /// Gives `x` the same types in MAP's older format.
    pub fn in_the_older_format(self) -> Self {
        self.write(SCHEMA, include_str!("older-books.json"));
        self
    }

    /// Holds a copy of the forum example in `forum`, with its zomes built and no means of building them.
    pub fn with_forum() -> Self {
        let desk = Self::empty();
        test_happs::lay_out_forum(&desk.path("forum")).unwrap();
        fs::remove_file(desk.path("forum/Cargo.toml")).unwrap();
        desk
    }

    /// Holds the sampler in `sampler`, and these cases in `tests`.
    pub fn with_sampler(cases: Value) -> Self {
        let desk = Self::empty();
        test_happs::lay_out_sampler(&desk.path("sampler")).unwrap();
        desk.write(
            "tests/a.yaml",
            format!("{:#}", json!({ "version": 1, "cases": cases })),
        );
        desk
    }

    /// Holds the workshop with these settings, and a file with these cases.
    pub fn with_workshop(settings: &str, cases: &str) -> Self {
        let desk = Self::empty();
        test_happs::lay_out_workshop(&desk.path(""), settings).unwrap();
        desk.write("tests/a.yaml", format!("version: 1\ncases: [{cases}]"));
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// Replaces the first `old` in a file, and gives its line.
    pub fn edit(&self, name: &str, old: &str, new: &str) -> usize {
        let text = self.read(name);
        let line = text.lines().position(|it| it.contains(old)).unwrap();
        self.write(name, text.replacen(old, new, 1));
        line + 1
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(program());
        command.args(args).current_dir(self.0.path());
        for name in [
            "NO_COLOR",
            "CLICOLOR",
            "CLICOLOR_FORCE",
            "RUST_LOG",
            "WASM_LOG",
            "DANCE_HOLOCHAIN",
        ] {
            command.env_remove(name);
        }
        // So that no test installs a Holochain.
        command.env("DANCE_PROGRAMS", self.path("programs"));
        command
    }

    pub fn dance(&self, args: &[&str]) -> Outcome {
        Outcome::of(&mut self.command(args))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "no {text:?} in\n{}",
            self.stdout
        );
        self
    }

    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "no {text:?} in\n{}",
            self.stderr
        );
        self
    }
}

/// A program that keeps running. It is killed when dropped.
pub struct Running {
    pub child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (sender, lines) = channel();
        let stdout: Box<dyn Read + Send> = Box::new(child.stdout.take().unwrap());
        std::thread::spawn(move || {
            let mut read = BufReader::new(stdout).lines().map_while(Result::ok);
            read.try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// The next line of stdout, or none once it is closed.
    pub fn line(&self) -> Option<String> {
        use std::sync::mpsc::RecvTimeoutError::Timeout;
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(Timeout));
        line.ok()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The forum's coordinator, as if this version of the hdk had built it. It has five letters.
pub fn forum_built_with(hdk: &str) -> Vec<u8> {
    let mut wasm = test_happs::FORUM_WASMS[1].1.to_vec();
    for place in Vec::from_iter(memchr::memmem::find_iter(&wasm, "hdk-0.7.")) {
        wasm[place + "hdk-".len()..][..5].copy_from_slice(hdk.as_bytes());
    }
    wasm
}

pub fn passing(name: &str) -> Value {
    json!({ "name": name, "steps": [{ "stage": "Note" }, "commit"] })
}

/// A case that fails at a property of the holon `key`.
pub fn failing(name: &str, key: &str) -> Value {
    let stage = json!({ "stage": key, "with": { "Title": key } });
    let expect = json!({ "expect": key, "has": { "Title": "other" } });
    json!({ "name": name, "steps": [stage, "commit", expect] })
}

pub fn skipped(name: &str) -> Value {
    let mut case = passing(name);
    case["skip"] = json!("not today");
    case
}

/// Markup, a terminal's codes, a reordering mark and characters that XML forbids.
pub const AWKWARD: &str = "<script>alert(\"1\")</script> ]]> & ' \u{1b}[31m\u{1}\u{202e}";
