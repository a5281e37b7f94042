//! The zomes that run with probes, and which lines of their sources those have seen.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dance_report::stored::lines::{FileLines, Lines, RefusalLine};
use sweet_stage::{ProbePlace, ProbedZome, Reached};
use zome_lines::{LineMap, LineMapError, Position, Source};

use super::guide::Guided;
use super::sources::tidied;
use super::zome::Zome;

/// Counts the lines that the cases of one run reach.
#[derive(Default)]
pub struct Probes {
    pub(crate) zomes: Vec<WithLines>,
    /// The zomes that have probes at their branches too. An exploration has these run.
    pub guided: Vec<Guided>,
    /// A module with probes is built with other flags or features than its zome may have been, so
    /// no verdict rests on it.
    pub is_unlike: bool,
    /// Which zomes have no lines, and how to get them.
    pub without_lines: Option<String>,
}

/// One zome, and the source of the module that runs for it.
pub(crate) struct WithLines {
    probed: ProbedZome,
    is_integrity: bool,
    /// By probe. A file is known by its place in `source`.
    positions: Vec<Position>,
    source: Source,
}

impl WithLines {
    /// None if `wasm` has no debug information of a file for which `is_own` holds.
    pub(crate) fn of(
        zome: &Zome,
        wasm: Arc<[u8]>,
        is_own: &dyn Fn(&Path) -> bool,
        probed: impl FnOnce(Arc<[u8]>, Vec<ProbePlace>) -> ProbedZome,
    ) -> Result<Option<Self>, LineMapError> {
        let map = LineMap::of(&wasm, &|it| {
            is_own(it) && std::fs::read_to_string(it).is_ok()
        })?;
        if map.positions.is_empty() {
            return Ok(None);
        }
        let places = map.instructions.iter().map(|it| ProbePlace {
            function: it.function,
            instruction: it.index,
            probe: it.position,
        });
        Ok(Some(Self {
            probed: probed(wasm, places.collect()),
            is_integrity: zome.code.is_integrity,
            positions: map.positions,
            source: Source::read(map.files.iter().map(|it| tidied(it))),
        }))
    }

    fn add_lines(
        &self,
        reached: &Reached,
        files: &mut BTreeMap<PathBuf, (String, BTreeMap<u32, bool>)>,
    ) {
        for (number, file) in self.source.files.iter().enumerate() {
            let (code, new) = (file.lines_of_code(), || {
                (file.text.clone(), BTreeMap::new())
            });
            let (_, lines) = files.entry(file.path.clone()).or_insert_with(new);
            for (position, probe) in self.positions.iter().zip(0..) {
                if position.file == number && code.contains(&position.line) {
                    *lines.entry(position.line).or_default() |= reached.probes.has(probe);
                }
            }
        }
    }

    /// One is reached if a single run both came by its place and refused in its words.
    fn add_refusals(&self, reached: &Reached, all: &mut BTreeMap<(PathBuf, u32, String), bool>) {
        for refusal in self.source.refusals() {
            let leads_to_it =
                |it: &Position| it.file == refusal.file && refusal.has_position(it.line, it.column);
            let probes = Vec::from_iter(
                (0..)
                    .zip(&self.positions)
                    .filter(|it| leads_to_it(it.1))
                    .map(|it| it.0),
            );
            // It is not compiled in, as under a feature that is off.
            if probes.is_empty() {
                continue;
            }
            let file = &self.source.files[refusal.file];
            let line = || {
                file.text
                    .lines()
                    .nth(refusal.line as usize - 1)
                    .unwrap_or_default()
                    .trim()
                    .to_owned()
            };
            let mut runs = reached.refusals.iter().filter(|it| refusal.can_say(&it.1));
            let is_reached = runs.any(|run| probes.iter().any(|it| run.0.has(*it)));
            let words = refusal.words.clone().unwrap_or_else(line);
            *all.entry((file.path.clone(), refusal.line, words))
                .or_default() |= is_reached;
        }
    }
}

impl Probes {
    /// What a lease runs in the place of the zomes.
    pub fn zomes(&self) -> Vec<ProbedZome> {
        let guided = self.guided.iter().map(|it| &it.probed);
        let with_lines = self.zomes.iter().map(|it| &it.probed);
        guided
            .chain(with_lines.filter(|_| self.guided.is_empty()))
            .cloned()
            .collect()
    }

    /// Whether any zome has lines.
    pub fn has_lines(&self) -> bool {
        !self.zomes.is_empty()
    }

    /// So far. A coordinator has its integrity zome's files too, and a line that either reached counts.
    pub(crate) fn lines(&self) -> Option<Lines> {
        let (mut files, mut refusals) = (BTreeMap::new(), BTreeMap::new());
        for zome in &self.zomes {
            let reached = zome.probed.reached();
            zome.add_lines(&reached, &mut files);
            if zome.is_integrity {
                zome.add_refusals(&reached, &mut refusals);
            }
        }
        let files =
            files
                .into_iter()
                .filter(|it| !it.1.1.is_empty())
                .map(|(path, (text, lines))| {
                    let those = |wanted: bool| {
                        lines
                            .iter()
                            .filter(|it| *it.1 == wanted)
                            .map(|it| *it.0)
                            .collect()
                    };
                    FileLines {
                        path: path.display().to_string(),
                        reached: those(true),
                        missed: those(false),
                        text,
                    }
                });
        let refusals = refusals
            .into_iter()
            .map(|((path, line, words), reached)| RefusalLine {
                path: path.display().to_string(),
                line,
                words,
                reached,
            });
        self.has_lines().then(|| Lines {
            files: files.collect(),
            refusals: refusals.collect(),
        })
    }
}
