//! `dance` as a user runs it, on a copy of the forum and with a cache of its own.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::path::PathBuf;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use test_happs::{BUILT, FORUM_WASMS, forum_source};

use crate::Outcome;
use crate::sample::status_mb_of;

/// Lets the watch take its first look, and the last lease be reset.
const PAUSE: Duration = Duration::from_millis(700);

/// A section that nothing reads. With it a module is a new one, and is compiled again.
const CUSTOM_SECTION: &[u8] = &[0, 2, 1, b'x'];
pub(crate) const COORDINATOR: &str = "forum/target/wasm32-unknown-unknown/release/forum.wasm";

pub(crate) fn rebuild(wasm: Vec<u8>) -> Vec<u8> {
    [&wasm, CUSTOM_SECTION].concat()
}

/// `dance test --watch`, between two runs. It ends when dropped.
pub(crate) struct Watch {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    folder: PathBuf,
}

pub(crate) struct Shell {
    pub(crate) program: PathBuf,
    folder: TempDir,
}

pub(crate) fn build_dance() -> Outcome<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--quiet", "--workspace", "--bin", "dance"]);
    match cargo.status()?.success() {
        true => Ok(std::env::current_exe()?.with_file_name("dance")),
        false => Err("dance does not build".into()),
    }
}

/// The seconds of a command, which must succeed and print `proof`.
pub(crate) fn seconds_of(command: &mut Command, proof: &str) -> Outcome<f64> {
    let began = Instant::now();
    let output = command.output()?;
    let seconds = began.elapsed().as_secs_f64();
    let printed = String::from_utf8_lossy(&output.stdout);
    match output.status.success() && printed.contains(proof) {
        true => Ok(seconds),
        false => Err(printed.into()),
    }
}

impl Shell {
    pub(crate) fn new() -> Outcome<Self> {
        Self::of(build_dance()?)
    }

    pub(crate) fn of(program: PathBuf) -> Outcome<Self> {
        let folder = TempDir::new()?;
        let forum = folder.path().join("forum");
        test_happs::lay_out_forum(&forum)?;
        test_happs::lay_out_sampler(&folder.path().join("sampler"))?;
        for (name, _) in FORUM_WASMS {
            fs::copy(
                forum_source().join(BUILT).join(name),
                forum.join(BUILT).join(name),
            )?;
        }
        // The measurements change its WASM by themselves, so nothing is to build it.
        fs::remove_file(forum.join("Cargo.toml"))?;
        Ok(Self { program, folder })
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(crate) fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command
            .args(args)
            .current_dir(&self.folder)
            .stderr(Stdio::null());
        command.env("DANCE_CACHE_DIR", self.folder.path().join("cache"));
        command
    }

    pub(crate) fn time(&self, args: &[&str], proof: &str) -> Outcome<f64> {
        eprintln!("measuring dance {}", args.join(" "));
        seconds_of(&mut self.command(args), proof)
    }

    /// The seconds from each edit of `file` until the verdict, under `--watch`.
    pub(crate) fn watch(
        &self,
        args: &[&str],
        file: &str,
        edit: fn(Vec<u8>) -> Vec<u8>,
        runs: usize,
    ) -> Outcome<Vec<f64>> {
        eprintln!(
            "measuring dance {} --watch, as {file} changes",
            args.join(" ")
        );
        let mut watch = self.start_watch(args)?;
        (0..runs).map(|_| watch.change(file, edit)).collect()
    }

    /// Returns when its first run has passed.
    pub(crate) fn start_watch(&self, args: &[&str]) -> Outcome<Watch> {
        let mut command = self.command(args);
        let mut child = command.arg("--watch").stdout(Stdio::piped()).spawn()?;
        let lines = BufReader::new(child.stdout.take().ok_or("no stdout")?).lines();
        let folder = self.folder.path().to_owned();
        let mut watch = Watch {
            child,
            lines,
            folder,
        };
        watch.wait_for_a_pass().map(|()| watch)
    }

    pub(crate) fn write(&self, file: &str, text: &str) -> Outcome<()> {
        let path = self.path(file);
        fs::create_dir_all(path.parent().ok_or("no folder")?)?;
        Ok(fs::write(path, text)?)
    }
}

impl Watch {
    /// The seconds from the edit until the verdict.
    pub(crate) fn change(&mut self, file: &str, edit: fn(Vec<u8>) -> Vec<u8>) -> Outcome<f64> {
        std::thread::sleep(PAUSE);
        let path = self.folder.join(file);
        fs::write(&path, edit(fs::read(&path)?))?;
        let began = Instant::now();
        self.wait_for_a_pass()?;
        Ok(began.elapsed().as_secs_f64())
    }

    /// `field` is one of the process's status, such as `VmRSS:`.
    pub(crate) fn megabytes(&self, field: &str) -> Outcome<f64> {
        status_mb_of(&self.child.id().to_string(), field)
    }

    fn wait_for_a_pass(&mut self) -> Outcome<()> {
        let mut lines = self.lines.by_ref().map_while(Result::ok);
        match lines.find(|it| it.starts_with("ok: ") || it.starts_with("FAILED: ")) {
            Some(line) if line.starts_with("ok: ") => Ok(()),
            other => Err(format!("the watch said {other:?}").into()),
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
