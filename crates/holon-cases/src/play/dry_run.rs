//! Plays a network case on the model alone, to refuse a race before anything boots.

use dance_report::Failure;
use holons_client::{flatten_load_set, parse_content_set};
use holons_model::{LoadSet, LoadStatus};

use crate::model::{DraftId, Hazard, Model, Network, Node, StatedOutcomes, Write};
use crate::planning::{DancesTestCase, init_fixture_context};
use crate::space::{SpaceConfig, core_for_case};
use crate::steps::{DanceTestStep, any_step};

struct DryRun<'a> {
    case: &'a DancesTestCase,
    model: Model,
    has_core: bool,
    /// For each write, the step that made it, from 0.
    steps: Vec<usize>,
}

/// The first step that a network cannot play to a sure result.
pub(super) fn dry_run(case: &DancesTestCase, config: &SpaceConfig) -> Option<Failure> {
    if case.agents.is_empty() {
        return None;
    }
    let offered = config.agents.as_ref().unwrap_or(&case.agents);
    if let Some(stranger) = case.agents.iter().find(|it| !offered.contains(it)) {
        let why = format!("the case names the agent {stranger:?}, and its network has {offered:?}");
        return Some(Failure {
            origin: case.origin.clone(),
            ..Failure::new(why)
        });
    }
    let prepared = match config.prepare() {
        Ok(prepared) => prepared,
        Err(error) => return Some(Failure::new(error.to_string())),
    };
    let mut dry_run = DryRun {
        case,
        model: prepared.model().clone(),
        has_core: prepared.core_size() > 0,
        steps: Vec::new(),
    };
    dry_run.model.form_network(&config.agents_for(case));
    case.steps.iter().enumerate().find_map(|(index, step)| {
        let Some(failure) = dry_run.objection(step) else {
            dry_run.take(index, step);
            return None;
        };
        Some(Failure {
            step: Some(index + 1),
            ..failure.at(step.origin().clone())
        })
    })
}

impl DryRun<'_> {
    fn objection(&self, step: &DanceTestStep) -> Option<Failure> {
        let network = self.model.network.as_ref()?;
        Some(match self.model.hazard(step)? {
            Hazard::ForeignDraft(draft) => self.foreign_draft(network, draft),
            Hazard::Race(place) => self.race(network, place),
            Hazard::EndlessWait(place) => self.endless_wait(network, place),
        })
    }

    fn foreign_draft(&self, network: &Network, draft: DraftId) -> Failure {
        let (owner, is_lost) = network.owner(self.model.drafts[draft].tx);
        let name = self.model.name(Node::Draft(draft));
        let agent = &network.agents[owner].name;
        Failure::new(match is_lost {
            true => format!("{name:?} was not saved, and {agent} lost it in a restart"),
            false => format!("{name:?} is not saved, so only {agent} has it"),
        })
    }

    fn race(&self, network: &Network, place: usize) -> Failure {
        let write = &network.writes[place];
        let reader = &network.agents[network.acting_agent];
        let advice = match (reader.is_online, network.is_offered(write)) {
            (true, true) => "add `await_agreement` before this step".to_owned(),
            (true, false) => wait_before_leaving(&network.agents[write.author].name),
            (false, _) => wait_before_leaving(&reader.name),
        };
        let what = self.tell(network, place, write);
        let why = format!("a race: {} may or may not have {what}", reader.name);
        Failure::new(why).with_hint(advice)
    }

    fn endless_wait(&self, network: &Network, place: usize) -> Failure {
        let write = &network.writes[place];
        let what = self.tell(network, place, write);
        let why = format!("a race: the online agents may have only a part of {what}");
        Failure::new(why).with_hint(wait_before_leaving(&network.agents[write.author].name))
    }

    fn tell(&self, network: &Network, place: usize, write: &Write) -> String {
        let (what, author) = (self.model.tell(write), &network.agents[write.author].name);
        let index = self.steps[place];
        let (number, origin) = (index + 1, self.case.steps[index].origin());
        format!("{what}, which {author} wrote in step {number} ({origin})")
    }

    fn take(&mut self, index: usize, step: &DanceTestStep) {
        match self.records_saved_by(step) {
            Some(records) => {
                self.model.stage_records(&records);
                self.model.commit(&StatedOutcomes::default());
            }
            None => self.model.apply(step),
        }
        let written = self.model.network.as_ref().map_or(0, |it| it.writes.len());
        self.steps.resize(written, index);
    }

    /// Records that cannot be read save nothing, and their step will say why.
    fn records_saved_by(&self, step: &DanceTestStep) -> Option<LoadSet> {
        let saves = |status| matches!(status, LoadStatus::Complete | LoadStatus::Incomplete);
        match step {
            _ if step.expected_error().is_some() => None,
            DanceTestStep::LoadCoreSchema { .. } if !self.has_core => {
                parse_content_set(&core_for_case(self.case)).ok()
            }
            DanceTestStep::LoadFiles {
                content_set,
                expected,
                ..
            } if saves(expected.statuses()[0]) => parse_content_set(content_set).ok(),
            DanceTestStep::LoadHolonsInternal {
                set_id,
                expect_status,
                ..
            } if saves(*expect_status) => {
                let scratch = init_fixture_context();
                let pool = &self.case.test_session_state.transient_holons;
                scratch.import_transients(pool).ok()?;
                flatten_load_set(&scratch.transient_reference(set_id).ok()?).ok()
            }
            any_step!(
                making | editing | loading | checking | calling | networking | transacting
            ) => None,
        }
    }
}

fn wait_before_leaving(agent: &str) -> String {
    format!("add `await_agreement` before {agent} goes offline, or after {agent} is back online")
}
