//! What an exploration of a hApp found. It is part of the stored JSON report.

use std::collections::BTreeMap;

use serde::Serialize;

use super::permissions::Permission;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Explored {
    pub seed: u64,
    pub agents: Vec<String>,
    pub cases: u64,
    pub calls: u64,
    pub replayed: u64,
    pub findings: Vec<Found>,
    /// The reads whose answer depends on who asks, or on when.
    pub not_compared: Vec<String>,
    /// The functions that fail when called twice at once, as writes in strict order do.
    #[serde(default)]
    pub colliding: Vec<String>,
    /// The reads of the hApp's types that never returned anything.
    #[serde(default)]
    pub always_empty: Vec<String>,
    #[serde(default)]
    pub permissions: Vec<Permission>,
    /// By check: how often it could have failed.
    #[serde(default)]
    pub chances: BTreeMap<String, u64>,
    /// How many cases the corpus had, and how many this run added.
    #[serde(default)]
    pub resumed: u64,
    #[serde(default)]
    pub kept: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub against: Option<Against>,
}

/// The old build with which the hApp was compared.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Against {
    pub path: String,
    /// If not, no upgrade was explored.
    pub is_the_same_network: bool,
    /// How many of the author's cases were compared.
    pub written_cases: u64,
    /// Functions.
    pub only_in_old: Vec<String>,
    pub only_in_new: Vec<String>,
    /// The functions that have differed only as the old build does between seeds.
    pub by_chance: Vec<String>,
}

impl Against {
    fn unjudged(&self) -> [(&'static str, &Vec<String>); 3] {
        [
            (
                "not compared, as only the old build has them",
                &self.only_in_old,
            ),
            (
                "not compared, as only the new build has them",
                &self.only_in_new,
            ),
            (
                "not compared in full, as they differ between seeds on the old build too",
                &self.by_chance,
            ),
        ]
    }
}

impl Explored {
    /// What the checks could not tell, a line for each kind.
    pub fn unjudged(&self) -> impl Iterator<Item = String> {
        let lists = [
            ("never returned anything", &self.always_empty),
            (
                "not compared, as they depend on who asks or when",
                &self.not_compared,
            ),
            (
                "fail if called twice at once, as writes in strict order do",
                &self.colliding,
            ),
        ];
        let lists = lists
            .into_iter()
            .chain(self.against.iter().flat_map(Against::unjudged));
        let is_apart = self
            .against
            .as_ref()
            .is_some_and(|it| !it.is_the_same_network);
        let apart = is_apart.then(|| "no upgrade was explored, as the builds are on different networks; `dance diff` says why".to_owned());
        lists
            .filter(|it| !it.1.is_empty())
            .map(|(what, names)| format!("{what}: {}", names.join(", ")))
            .chain(apart)
    }

    /// A line for the checks that had a chance, and one for the others.
    pub fn chances(&self) -> impl Iterator<Item = String> {
        let (had, lacked): (Vec<_>, Vec<_>) = self.chances.iter().partition(|it| *it.1 > 0);
        let had = Vec::from_iter(had.iter().map(|(check, count)| format!("{check} {count}")));
        let lacked = Vec::from_iter(lacked.iter().map(|it| it.0.clone()));
        let lists = [
            ("chances that each check had", had),
            ("had no chance", lacked),
        ];
        let lists = lists.into_iter().filter(|it| !it.1.is_empty());
        lists.map(|(what, names)| format!("{what}: {}", names.join(", ")))
    }
}

#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(serde::Deserialize))]
pub struct Found {
    pub check: String,
    /// The one in the case first.
    pub functions: Vec<String>,
    /// What was done to which types, as in "the delete of entry post".
    #[serde(default)]
    pub aspects: Vec<String>,
    /// Its cause lies in Holochain, so it does not fail the run.
    #[serde(default)]
    pub is_of_holochain: bool,
    pub sentence: String,
    pub details: Vec<String>,
    pub source: Option<String>,
    /// A whole case file.
    pub case: String,
    pub steps: usize,
    pub file: Option<String>,
    pub allowance: Option<String>,
}
