//! `upgrade`.

use std::path::PathBuf;

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use dance_source::yaml::{list, quote};

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::app::App;
use crate::builds::Builds;
use crate::diff::obstacles_to_upgrade;
use crate::play::{Player, or_fail};

/// Swaps in the coordinators of another build, and keeps the data.
#[derive(Clone, Debug)]
pub struct Upgrade {
    /// None for the build under test.
    pub to: Option<PathBuf>,
    /// If it is empty, every agent that has joined upgrades.
    pub agents: Vec<String>,
}

impl Upgrade {
    /// The build that it leads to, unless that cannot take the place of `installed`.
    pub(crate) fn target(&self, builds: &Builds, installed: &App) -> Checked<App> {
        let hint = "a path starts at the folder of its case file, and with no path the upgrade is to the build under test";
        let target = builds
            .get(self.to.as_deref())
            .map_err(|it| Failure::new(it).with_hint(hint))?;
        let obstacles = obstacles_to_upgrade(installed, &target).map_err(|it| it.to_string())?;
        if obstacles.is_empty() {
            return Ok(target);
        }
        let refusal = Failure::new(
            "the upgrade is refused: it swaps only coordinators, and each role must keep its DNA hash",
        );
        Err(refusal.explained_by(obstacles).into())
    }
}

impl StepDefinition for Upgrade {
    fn words() -> Words {
        &[("upgrade", &["by"])]
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let agents = match step.fields.entry("by").map(|it| &it.1) {
            Some(by) if by.items().is_empty() => {
                return case.reader.refuse(by, "this would upgrade nobody");
            }
            Some(by) => by
                .items()
                .iter()
                .map(|it| case.agent(it))
                .collect::<Option<_>>()?,
            None => Vec::new(),
        };
        let to = match step.subject.is_blank() || step.subject.is_null() {
            true => None,
            false => Some(case.reader.path(&step.subject)?),
        };
        Some(Self { to, agents })
    }

    fn write(&self, _: &Writing<'_>) -> StepFields {
        let to = self.to.as_ref().map(|it| quote(&it.to_string_lossy()));
        let by = match &self.agents[..] {
            [] => None,
            [agent] => Some(quote(agent)),
            agents => Some(list(agents.iter().map(|it| quote(it)))),
        };
        present([("upgrade", Some(to.unwrap_or_default())), ("by", by)])
    }

    fn describe(&self) -> String {
        let whom = if self.agents.is_empty() {
            "every agent".to_owned()
        } else {
            self.agents.join(" and ")
        };
        let to = self.to.as_ref().map(|it| format!(" to {}", it.display()));
        format!("upgrade {whom}{}", to.unwrap_or_default())
    }

    fn play(&self, player: &mut Player) -> Checked {
        let target = self.target(&player.builds, &player.app)?;
        let agents = match self.agents.is_empty() {
            true => player.agents(),
            false => self
                .agents
                .iter()
                .map(|it| player.joined_agent(it))
                .collect::<Checked<_>>()?,
        };
        for agent in agents {
            or_fail(agent.upgrade(&target.happ))?;
            player
                .upgraded
                .insert(agent.name().to_owned(), target.catalog.clone());
            player.note(
                MomentKind::Network,
                [Some(agent.name()), None],
                "upgrades",
                None,
            );
        }
        Ok(())
    }

    fn may_write(&self) -> bool {
        false
    }
}
