//! What an exploration settles before its first case: settings, schemas and lanes.

use dance_report::Lane;
use holon_cases::bootstrap::{Bootstrap, init_test_runtime};

use crate::catalog::Catalog;
use crate::generate::CaseSettings;
use crate::lanes::Lanes;
use crate::report::TypesFrom;
use crate::{Exploration, ExploreError, sample_schema};

const MOST_THREADS: usize = 1024;
/// As many as a network has.
const MOST_AGENTS: usize = 32;
/// The names of written cases, so that both start from one template.
const AGENTS: [&str; 4] = ["alice", "bob", "carol", "dave"];

/// What cases are made from.
pub(super) struct Setup {
    pub(super) bootstrap: Bootstrap,
    pub(super) catalog: Catalog,
    pub(super) settings: CaseSettings,
    pub(super) types_from: TypesFrom,
}

impl Exploration {
    /// The settings with their agents, unless they leave nothing to explore.
    fn checked_settings(&self) -> Result<CaseSettings, ExploreError> {
        let settings = CaseSettings {
            agents: self.agent_names().map_err(ExploreError::Settings)?,
            ..self.settings.clone()
        };
        let fault = if self.cases == 0 {
            "an exploration needs at least one case".to_owned()
        } else if !(3..=1000).contains(&self.settings.steps) {
            format!(
                "a generated case has from 3 to 1000 steps, not {}",
                self.settings.steps
            )
        } else if !(1..=MOST_THREADS).contains(&self.threads) {
            format!(
                "an exploration has from 1 to {MOST_THREADS} threads, not {}",
                self.threads
            )
        } else if self.most_failures == 0 {
            "an exploration stops after one failure or more, not 0".to_owned()
        } else if settings.moves().all(|(_, weight)| weight == 0) {
            "every move has the weight 0, so no case would do anything".to_owned()
        } else {
            return Ok(settings);
        };
        Err(ExploreError::Settings(fault))
    }

    /// The agents that each case names. One agent needs no name, and no network.
    fn agent_names(&self) -> Result<Vec<String>, String> {
        let count = self.agents;
        let name = |place: usize| match AGENTS.get(place) {
            Some(name) => (*name).to_owned(),
            None => format!("agent {}", place + 1),
        };
        match &self.bootstrap.space_config.agents {
            _ if count == 1 => Ok(Vec::new()),
            _ if !(1..=MOST_AGENTS).contains(&count) => Err(format!(
                "a generated case has from 1 to {MOST_AGENTS} agents, not {count}"
            )),
            Some(names) if names.len() != count => Err(format!(
                "the cases are to have {count} agents, and their network has {names:?}"
            )),
            Some(names) => Ok(names.clone()),
            None => Ok((0..count).map(name).collect()),
        }
    }

    /// The packages' types. With no package, the sample's if it loads on this Core, or else Core's.
    pub(super) fn setup(&self) -> Result<Setup, ExploreError> {
        let settings = self.checked_settings()?;
        let read = |bootstrap: Bootstrap, types_from| {
            let prepared = bootstrap.space_config.prepare()?;
            let first = if types_from == TypesFrom::Core {
                0
            } else {
                1 + prepared.core_size()
            };
            let catalog = Catalog::read(prepared.model(), first);
            Ok::<_, ExploreError>(Setup {
                bootstrap,
                catalog,
                settings: settings.clone(),
                types_from,
            })
        };
        let own = read(self.bootstrap.clone().pinned()?, TypesFrom::Packages)?;
        if own.catalog.concrete.is_empty() && !own.bootstrap.space_config.packages.is_empty() {
            let reasons = listed(own.catalog.left_out.iter());
            let fault = format!("the packages have no type that a case can give a holon{reasons}");
            return Err(ExploreError::Settings(fault));
        }
        let unreadable = listed(own.catalog.unreadable());
        if !unreadable.is_empty() {
            let fault = format!("the packages have types that cannot be read{unreadable}");
            return Err(ExploreError::Settings(fault));
        }
        if !own.catalog.concrete.is_empty() {
            return Ok(own);
        }
        let with_sample = own.bootstrap.clone().with_package_files(sample_schema());
        let mut trial = Bootstrap::in_memory();
        (trial.space_config.core, trial.space_config.packages) = (
            with_sample.space_config.core.clone(),
            with_sample.space_config.packages.clone(),
        );
        match init_test_runtime(&trial) {
            Ok(_) => read(with_sample, TypesFrom::Sample),
            Err(_) => read(own.bootstrap, TypesFrom::Core),
        }
    }

    pub(super) fn lanes(&self, setup: &Setup) -> Result<Lanes, ExploreError> {
        let (bootstrap, agents) = (&setup.bootstrap, &setup.settings.agents);
        if !agents.is_empty() && (self.is_differential || bootstrap.lane()? == Lane::Memory) {
            let fault = "the memory lane has no network, so several agents play on conductors only";
            return Err(ExploreError::Settings(fault.to_owned()));
        }
        let on = |lane| bootstrap.clone().on_lane(lane).with_graph();
        let lanes = match self.is_differential {
            true => Lanes {
                first: on(Lane::Memory),
                second: Some(on(Lane::Conductor)),
            },
            false => Lanes {
                first: bootstrap.clone(),
                second: None,
            },
        };
        // A space that cannot start is no fault of any case.
        for lane in [&lanes.first].into_iter().chain(&lanes.second) {
            let mut space = lane.clone();
            if !agents.is_empty() {
                space.space_config.agents = Some(agents.clone());
                space.space_config.is_live.get_or_insert(false);
            }
            init_test_runtime(&space)?;
        }
        Ok(lanes)
    }
}

/// A line for each type, with why no case can use it.
fn listed<'a>(types: impl Iterator<Item = &'a (String, &'static str)>) -> String {
    types
        .map(|(key, why)| format!("\n  {key}: {why}"))
        .collect()
}
