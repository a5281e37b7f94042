//! Probes at the branches of a hApp's own code, by which an exploration is steered.

use std::sync::Arc;

use convert_case::{Case, Casing};
use sweet_stage::{ProbePlace, ProbedZome};
use zome_lines::{Branch, branches_of};

use super::catalog::Catalog;
use super::zome::Zome;

/// The names by which the author's functions and entry types are known in a module.
pub(crate) struct OwnNames {
    crates: Vec<String>,
    types: Vec<String>,
}

/// One zome, with a probe at each of its branches.
pub struct Guided {
    /// What a lease runs in its place.
    pub probed: ProbedZome,
    /// The probes before this one are of its lines.
    first_probe: u32,
    branches: Vec<Branch>,
}

impl OwnNames {
    pub(crate) fn of(catalog: &Catalog) -> Self {
        let crate_of = |zome: &Zome, function: &String| {
            Some(zome.source(function)?.module.split("::").next()?.to_owned())
        };
        let zomes = || catalog.zomes.iter();
        let each =
            zomes().flat_map(|zome| zome.functions.iter().filter_map(|it| crate_of(zome, it)));
        let mut crates = Vec::from_iter(each);
        crates.sort();
        crates.dedup();
        let types = zomes()
            .filter(|it| it.code.is_integrity)
            .flat_map(|it| it.entry_types());
        let types = types.map(|it| it.name.to_case(Case::Pascal)).collect();
        Self { crates, types }
    }
}

impl Guided {
    /// `places` are those of the lines of `wasm`. None if it would have no probe at all.
    pub(crate) fn of(
        zome: &Zome,
        wasm: Arc<[u8]>,
        mut places: Vec<ProbePlace>,
        names: &OwnNames,
    ) -> Option<Self> {
        let branches = branches_of(&wasm, &names.crates, &names.types).unwrap_or_default();
        let first_probe = places.iter().map(|it| it.probe + 1).max().unwrap_or(0);
        places.extend(
            branches
                .iter()
                .zip(first_probe..)
                .map(|(it, probe)| ProbePlace {
                    function: it.function,
                    instruction: it.index,
                    probe,
                }),
        );
        let probed = (!places.is_empty()).then(|| ProbedZome::new(&zome.code, wasm, places))?;
        Some(Self {
            probed,
            first_probe,
            branches,
        })
    }

    /// The branch at which this probe is, unless it is of a line.
    pub fn branch(&self, probe: u32) -> Option<&Branch> {
        self.branches
            .get(probe.checked_sub(self.first_probe)? as usize)
    }
}
