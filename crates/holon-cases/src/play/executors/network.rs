//! Steps that direct the agents of a network.

use std::collections::HashSet;

use dance_report::Failure;
use holons_model::LocalId;

use crate::model::Sight;
use crate::play::compare::figure;
use crate::play::player::Player;
use crate::play::{Checked, ExecutionHolons, agree};
use crate::space::{Lack, Lacked};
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
        let lacks = self.runtime.network()?.await_agreement(limit)?;
        if !lacks.is_empty() {
            let lines = self.holons.tell_lacks(&lacks);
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
            (&model.network, model.write_behind(step, Sight::Cannot))
        else {
            return failure;
        };
        let [reader, author] = [network.acting, write.author].map(|it| &network.agents[it].name);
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
    pub(in crate::play) fn tell_lacks(&self, lacks: &[Lack]) -> String {
        let mut told = HashSet::new();
        let lines = lacks.iter().map(|lack| {
            let what = self.tell_lacked(&lack.action);
            format!("{} lacks {what}, which {} wrote", lack.agent, lack.author)
        });
        let mut lines: Vec<String> = lines.filter(|line| told.insert(line.clone())).collect();
        if lines.len() > LACKS_SHOWN {
            let rest = lines.split_off(LACKS_SHOWN).len();
            lines.push(format!("and {rest} more"));
        }
        lines.join("\n")
    }

    fn tell_lacked(&self, action: &Lacked) -> String {
        let name = |id: &LocalId| match self.node_of_id(id) {
            Some(node) => format!("{:?}", self.model.name(node)),
            None => "an unplanned holon".to_owned(),
        };
        match action {
            Lacked::Node(id) | Lacked::Index(id) => name(id),
            Lacked::Link(source, relationship, target) => {
                let kind = relationship.as_ref().map_or("malformed", |it| it.as_str());
                format!("the {kind} link from {} to {}", name(source), name(target))
            }
            Lacked::Removal(source) => format!("the removal of a link from {}", name(source)),
            Lacked::Deletion(id) => format!("the deletion of {}", name(id)),
            Lacked::Other(kind) => format!("an action of the kind {kind}"),
        }
    }
}
