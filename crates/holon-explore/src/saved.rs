//! Failures kept as case files.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use dance_engine::case_file::{read_file, save_case_file};
use dance_report::Verdict;
use holon_cases::case_file::write_case_file;
use holon_cases::script::Script;

use crate::lanes::Lanes;
use crate::tally::Tally;
use crate::{Counterexample, ExploreError};

/// Plays the folder's case files in the order of their names, until `most` distinct ones have failed.
pub(super) fn replay(
    folder: &Path,
    lanes: &Lanes,
    tally: &mut Tally,
    most: usize,
) -> Result<(), ExploreError> {
    let unreadable = |path: &Path, cause: String| ExploreError::Replay {
        path: path.to_owned(),
        cause,
    };
    for path in case_files(folder).map_err(|it| unreadable(folder, it.to_string()))? {
        for (script, _) in
            read_file::<Script>(&path).map_err(|it| unreadable(&path, it.to_string()))?
        {
            let Some(fault) = lanes.fault_of(&script) else {
                tally.replayed += 1;
                continue;
            };
            // One folder serves explorations with and without agents.
            if fault.report.verdict() == Verdict::NeedsConductor && !script.agents.is_empty() {
                tally.unplayable.push(path.clone());
                continue;
            }
            tally.unmended += 1;
            tally.note_repeat(&fault);
            if tally.absorbs(&fault) {
                continue;
            }
            let counterexample = Counterexample {
                report: fault.report,
                fixture: None,
                statements: script.statements.len(),
                notes: vec![format!("the saved failure {} still fails", path.display())],
                file: Some(path.clone()),
            };
            tally.keep(counterexample, fault.symptoms, most);
            if tally.halt.is_some() {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn case_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| {
        let is_hidden = path
            .file_name()
            .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."));
        !is_hidden
            && path
                .extension()
                .is_some_and(|it| it == "yaml" || it == "yml")
    });
    paths.sort();
    Ok(paths)
}

pub(super) fn save(
    folder: &Path,
    script: &Script,
    seed: u64,
    number: u64,
) -> Result<PathBuf, String> {
    let unsaved = |why: String| format!("the failure was not saved in {}: {why}", folder.display());
    let text = write_case_file(script, Some(seed)).map_err(|it| unsaved(it.to_string()))?;
    let stem = format!("seed-{seed}-case-{number}");
    save_case_file(folder, &stem, &text).map_err(|it| unsaved(it.to_string()))
}
