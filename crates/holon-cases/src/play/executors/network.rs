//! Steps that direct the agents of a network.

use std::collections::HashSet;

use dance_report::Failure;
use holons_model::LocalId;

use crate::model::Visibility;
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::{Checked, ExecutionHolons, agree};
use crate::space::{ActionSummary, MissingAction};
use crate::steps::DanceTestStep;

const LACKS_SHOWN: usize = 20;

impl Player<'_> {
    pub(super) fn act_as(&mut self, step: &DanceTestStep, agent: &str) -> Checked {
        self.runtime.act_as(agent)?;
        self.change_client(step)
    }

    pub(super) fn restart(&mut self, step: &DanceTestStep, agent: &str) -> Checked {
        self.runtime.restart(agent)?;
        self.change_client(step)
    }

    fn change_client(&mut self, step: &DanceTestStep) -> Checked {
        self.holons.model.apply(step);
        self.holons.keep_own_drafts();
        Ok(())
    }

    pub(super) fn set_online(&mut self, step: &DanceTestStep, agent: &str, to: bool) -> Checked {
        self.runtime.network()?.set_online(agent, to)?;
        self.holons.model.apply(step);
        Ok(())
    }

    pub(super) fn await_agreement(&mut self, step: &DanceTestStep) -> Checked {
        let deadline = self.deadline;
        // The wait ends before the case does, to leave time to say what is missing.
        let limit = deadline.saturating_sub(self.started.elapsed()) / 5 * 4;
        let all_missing = self.runtime.network()?.await_agreement(limit)?;
        if !all_missing.is_empty() {
            let lines = self.holons.describe_missing(&all_missing);
            let message = format!("the agents did not agree within {limit:.1?}\n{lines}");
            return Err(Failure::new(message).into());
        }
        self.runtime.context().space_manager().clear_caches();
        self.holons.model.apply(step);
        Ok(())
    }

    /// Adds what the step depends on and the acting agent cannot have.
    pub(super) fn with_sight(&self, failure: Failure, step: &DanceTestStep) -> Failure {
        let model = &self.holons.model;
        let (Some(network), Some((_, write))) =
            (&model.network, model.write_behind(step, Visibility::Cannot))
        else {
            return failure;
        };
        let [reader, author] =
            [network.acting_agent, write.author].map(|it| &network.agents[it].name);
        let what = model.tell(write);
        failure.with_hint(format!(
            "{reader} cannot yet see {what}, which {author} wrote while they were apart"
        ))
    }

    pub(super) fn ensure_refusals(&self, expected: usize) -> Checked {
        let agent = self.runtime.agent().unwrap_or_default();
        let found = self.runtime.network()?.refusals(agent)?;
        agree(Vec::from_iter(figure("refused actions", expected, found)))
    }
}

impl ExecutionHolons {
    /// A line for each holon or link that an agent lacks.
    pub(in crate::play) fn describe_missing(&self, all_missing: &[MissingAction]) -> String {
        let mut told = HashSet::new();
        let lines = all_missing.iter().map(|missing| {
            let what = self.describe_action(&missing.action);
            format!(
                "{} lacks {what}, which {} wrote",
                missing.agent, missing.author
            )
        });
        let mut lines: Vec<String> = lines.filter(|line| told.insert(line.clone())).collect();
        if lines.len() > LACKS_SHOWN {
            let rest = lines.split_off(LACKS_SHOWN).len();
            lines.push(format!("and {rest} more"));
        }
        lines.join("\n")
    }

    fn describe_action(&self, action: &ActionSummary) -> String {
        let name = |id: &LocalId| match self.node_of_id(id) {
            Some(node) => format!("{:?}", self.model.name(node)),
            None => "an unplanned holon".to_owned(),
        };
        match action {
            ActionSummary::Node(id) | ActionSummary::Index(id) => name(id),
            ActionSummary::Link(source, relationship, target) => {
                let kind = relationship.as_ref().map_or("malformed", |it| it.as_str());
                format!("the {kind} link from {} to {}", name(source), name(target))
            }
            ActionSummary::Removal(source) => {
                format!("the removal of a link from {}", name(source))
            }
            ActionSummary::Deletion(id) => format!("the deletion of {}", name(id)),
            ActionSummary::Other(kind) => format!("an action of the kind {kind}"),
        }
    }
}
