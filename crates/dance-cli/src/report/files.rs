//! Where reports go. A reader sees the old report or the new one, never a part of either.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use dance_engine::paths::resolved;
use dance_report::stored::Run;
use dance_report::stored::lines::{counts, percent};
use dance_report::{html, json, junit, lcov};

use crate::exit::Error;
use crate::terminal::{self, with_stdout};

/// Enough of a file's start to tell whether it is a report.
const OPENING_BYTES: u64 = 256;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reports")]
pub struct ReportArgs {
    /// Write JUnit XML to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write JSON to this file, or with `-` to stdout in place of the text
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one offline page, with each case's steps and its graph or timeline, to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the lines that were reached in a hApp's zomes to this file, in lcov's format
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Fail unless this share of the lines of a hApp's zomes is reached
    #[arg(long, value_name = "PERCENT", value_parser = share)]
    fail_under: Option<f64>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number
        .filter(|it| (0.0..=100.0).contains(it))
        .ok_or("give a number from 0 to 100")
}

struct Form {
    flag: &'static str,
    /// What the opening of every report of this form holds.
    mark: &'static str,
    write: fn(&Run, &mut dyn Write) -> io::Result<()>,
}

const JUNIT: Form = Form {
    flag: "--junit",
    mark: "<testsuite",
    write: junit::write,
};
const JSON: Form = Form {
    flag: "--json",
    mark: "\"dance_version\"",
    write: json::write,
};
const HTML: Form = Form {
    flag: "--html",
    mark: html::GENERATOR,
    write: html::write,
};

const LCOV: Form = Form {
    flag: "--lcov",
    mark: lcov::OPENING,
    write: lcov::write,
};

impl ReportArgs {
    fn wanted(&self) -> impl Iterator<Item = (&Path, Form)> {
        let all = [
            (&self.junit, JUNIT),
            (&self.json, JSON),
            (&self.html, HTML),
            (&self.lcov, LCOV),
        ];
        all.into_iter()
            .filter_map(|(path, form)| Some((path.as_deref()?, form)))
    }

    pub fn needs_graphs(&self) -> bool {
        self.json.is_some() || self.html.is_some()
    }

    pub fn needs_lines(&self) -> bool {
        self.lcov.is_some() || self.fail_under.is_some()
    }

    /// Why the run fails `--fail-under`, if it does.
    pub fn shortfall(&self, run: &Run) -> Option<String> {
        let (reached, all) = counts(run.lines());
        let wanted = self
            .fail_under
            .filter(|it| (reached as f64) * 100.0 < it * all as f64)?;
        Some(format!(
            "{:.1}% of the lines were reached, and --fail-under wants {wanted}%",
            percent(reached, all)
        ))
    }

    pub fn takes_stdout(&self) -> bool {
        self.wanted().any(|(path, _)| is_stdout(path))
    }

    /// The reports' files, in the form that [`fs::canonicalize`] gives.
    pub fn files(&self) -> Vec<PathBuf> {
        self.wanted().map(|(path, _)| resolved(path)).collect()
    }

    /// Refuses, before anything runs, a report that would harm a file or one of `packages`.
    pub fn check(&self, packages: &[PathBuf]) -> Result<(), Error> {
        let mut taken = Vec::new();
        for (path, form) in self.wanted() {
            let file = resolved(path);
            let objection = if taken.contains(&file) {
                "another report goes there"
            } else if is_stdout(path) {
                taken.push(file);
                continue;
            } else if file.is_dir() {
                "that is a folder; name a file"
            } else if holds_something_else(&file, &form) {
                "that file is not such a report, and would be lost"
            } else if packages.iter().any(|it| would_be_imported(&file, it)) {
                "the next run would load it as an import file; \
                 write it outside the package, or start its name with a dot"
            } else {
                taken.push(file);
                continue;
            };
            let (flag, path) = (form.flag, path.display());
            return Err(Error::Usage(format!("{flag} {path}: {objection}")));
        }
        Ok(())
    }

    pub fn write(&self, run: &Run) -> Result<(), Error> {
        self.wanted()
            .try_for_each(|(path, form)| store(path, &|out| (form.write)(run, out)))
    }
}

/// Takes away the reports that this process's arguments name, after a run that ended with no verdict.
/// The arguments need not be right otherwise. A file that is no such report stays.
pub fn remove_stale_reports() {
    let words = Vec::from_iter(std::env::args_os());
    for (place, word) in words.iter().enumerate() {
        for form in [JUNIT, JSON, HTML, LCOV] {
            let path = match word.as_bytes().strip_prefix(form.flag.as_bytes()) {
                Some([]) => words.get(place + 1).map(Path::new),
                Some([b'=', path @ ..]) => Some(Path::new(OsStr::from_bytes(path))),
                _ => None,
            };
            let file = path.filter(|it| !is_stdout(it)).map(resolved);
            if let Some(file) = file.filter(|it| opening_of(it).contains(form.mark))
                && let Err(error) = fs::remove_file(&file).or_else(|_| fs::write(&file, ""))
            {
                terminal::error(&format!(
                    "{} is from an earlier run, and cannot be removed: {error}",
                    file.display()
                ));
            }
        }
    }
}

/// Refuses a file for `--json` as [`ReportArgs::check`] does.
pub fn check_json(path: &Path, packages: &[PathBuf]) -> Result<(), Error> {
    let json = Some(path.to_owned());
    ReportArgs {
        json,
        ..ReportArgs::default()
    }
    .check(packages)
}

/// Writes what `dance describe` or `dance diff` found.
pub fn write_json(path: &Path, data: &impl serde::Serialize) -> Result<(), Error> {
    check_json(path, &[])?;
    store(path, &|out| {
        serde_json::to_writer_pretty(&mut *out, data)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
    })
}

/// Writes the JSON Schema of a hApp's case files. It replaces no file but such a schema.
#[cfg(feature = "happ")]
pub fn write_schema(path: &Path, schema: &str) -> Result<(), Error> {
    let (file, mark) = (resolved(path), happ_cases::editor_schema::TITLE);
    let is_empty = fs::metadata(&file).map_or(true, |it| it.is_file() && it.len() == 0);
    if is_stdout(path) || !(is_empty || opening_of(&file).contains(mark)) {
        let why = "name a new file, or one that has such a schema";
        return Err(Error::Usage(format!("--schema {}: {why}", path.display())));
    }
    store(path, &|out| out.write_all(schema.as_bytes()))
}

fn store(path: &Path, write: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let content = |out: &mut dyn Write| {
        let mut out = BufWriter::new(out);
        write(&mut out)?;
        out.flush()
    };
    // `/dev/stdout` is stdout too.
    let outcome = with_stdout(|| match fs::metadata(path) {
        _ if is_stdout(path) => content(&mut io::stdout().lock()),
        // A device or a named pipe must stay what it is.
        Ok(it) if !it.is_file() => File::create(path).and_then(|mut it| content(&mut it)),
        _ => replace(&resolved(path), content),
    });
    match outcome {
        Err(source) if source.kind() != io::ErrorKind::BrokenPipe => Err(Error::Write {
            path: path.to_owned(),
            source,
        }),
        _ => Ok(()),
    }
}

fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

fn holds_something_else(file: &Path, form: &Form) -> bool {
    let opening = opening_of(file);
    !opening.is_empty() && !opening.contains(form.mark)
}

/// Empty unless it is a plain file.
fn opening_of(file: &Path) -> String {
    let mut opening = Vec::new();
    if file.is_file() {
        let _ = File::open(file).and_then(|it| it.take(OPENING_BYTES).read_to_end(&mut opening));
    }
    String::from_utf8_lossy(&opening).into_owned()
}

fn would_be_imported(file: &Path, package: &Path) -> bool {
    let is_read =
        |name: &OsStr| name != "tests" && !name.to_string_lossy().starts_with(['.', '#', '~']);
    let is_json = file
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let inside = file.strip_prefix(resolved(package));
    is_json && inside.is_ok_and(|it| it.iter().all(is_read))
}

fn replace(file: &Path, content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = file.parent().unwrap_or(file);
    fs::create_dir_all(folder)?;
    // Created as any file is, for a temporary file would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    content(&mut draft)?;
    draft.as_file().sync_all()?;
    draft.persist(file)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_that_fails_leaves_the_old_report_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("report.xml");
        fs::write(&file, "old").unwrap();

        let outcome = replace(&file, |out| {
            out.write_all(b"half")?;
            Err(io::ErrorKind::StorageFull.into())
        });

        assert!(outcome.is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
