//! `dance` as a user runs it, on a copy of the forum and with a cache of its own.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use test_happs::{BUILT, FORUM_WASMS, forum_source};

use crate::Outcome;

/// Lets the watch take its first look, and the last lease be reset.
const PAUSE: Duration = Duration::from_millis(700);

pub(crate) struct Shell {
    program: PathBuf,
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
        Ok(Self { program, folder })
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
        let mut watch = self
            .command(args)
            .arg("--watch")
            .stdout(Stdio::piped())
            .spawn()?;
        let mut lines = BufReader::new(watch.stdout.take().ok_or("no stdout")?)
            .lines()
            .map_while(Result::ok);
        let mut verdict =
            || match lines.find(|it| it.starts_with("ok: ") || it.starts_with("FAILED: ")) {
                Some(line) if line.starts_with("ok: ") => Ok(()),
                other => Err(format!("the watch said {other:?}")),
            };
        let first = verdict();
        let seconds = (0..runs).map(|_| {
            first.clone()?;
            std::thread::sleep(PAUSE);
            let path = self.folder.path().join(file);
            fs::write(&path, edit(fs::read(&path)?))?;
            let began = Instant::now();
            verdict()?;
            Ok(began.elapsed().as_secs_f64())
        });
        let seconds = seconds.collect();
        watch.kill()?;
        watch.wait()?;
        seconds
    }
}
