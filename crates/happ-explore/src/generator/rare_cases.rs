//! The cases with a late joiner, a restart or a clone. Their conductors serve no other case, and
//! Holochain never frees all of a conductor's memory, so they come ever more seldom.

use dance_engine::case_file::AgentVerb;
use happ_cases::steps::{CreateClone, Join};

use super::prerequisites::about;
use super::state::Generator;
use super::timing::DAY;
use crate::explored_app::ExploredApp;
use crate::input::InputHints;
use crate::planned_step::PlannedStep;
use crate::session::StepError;

const WRITES: usize = 8;
const READS: usize = 8;

/// Cases 16, 64, 256 and so on.
fn is_rare(number: u64) -> bool {
    number >= 16 && number.is_power_of_two() && number.trailing_zeros().is_multiple_of(2)
}

impl Generator<'_> {
    pub(crate) fn has_a_late_agent(explored: &ExploredApp, number: u64) -> bool {
        is_rare(number) && explored.agents.len() > 1
    }

    /// Plays the steps with which the case of this number begins, if it is a rare one.
    pub(super) fn begin_rarely(&mut self, number: u64) -> Option<()> {
        if is_rare(number) {
            self.join_late_and_restart(Self::has_a_late_agent(self.explored, number));
            return Some(());
        }
        is_rare(number - 1).then(|| self.enter_a_clone())
    }

    /// One agent writes, and the other joins a day later.
    fn join_late_and_restart(&mut self, has_a_late_agent: bool) {
        let late = self.explored.late;
        let early = if has_a_late_agent {
            self.other_than(late)
        } else {
            late
        };
        let (mut writers, mut last) = (
            self.some_of(self.knowledge.those(|it| it.has_written), WRITES),
            None,
        );
        writers.sort_by_key(|it| self.knowledge.functions[*it].works_on().len());
        for function in writers {
            // An input that lacks something would have other agents make it.
            let draft = self.draft(
                function,
                early,
                &last.map_or_else(InputHints::default, about),
            );
            let done = self.make(self.plan_call(function, early, &draft), None);
            last = done
                .filter(|it| it.has_written())
                .map(|it| it.call.id)
                .or(last);
        }
        if has_a_late_agent {
            if !self.knowledge.has_schedules {
                self.advance(DAY);
            }
            self.network(Join::new(self.explored.agents[late].clone()));
        }
        self.agree();
        self.network(AgentVerb::Restart.on(&self.explored.agents[early]));
        self.agree();
        self.compare(self.last_write.clone().as_ref(), READS);
    }

    /// Every agent clones one role, if the hApp lets it, and the case goes on in the clones.
    fn enter_a_clone(&mut self) {
        let function = self.dice.below(self.explored.functions.len());
        let role = &self.explored.functions[function].zome.role;
        for agent in &self.explored.agents {
            let step = CreateClone::new(agent.clone(), role.clone(), "explored".to_owned());
            if let Err(error) = self.play(PlannedStep::Other(step.into())) {
                self.played.plan.pop();
                self.is_over = true;
                if let StepError::Impossible(why) = error
                    && !why.contains("limit")
                {
                    self.played
                        .remarks
                        .troubles
                        .push((format!("a clone of {role} could not be made"), why));
                }
                return;
            }
        }
        self.cloned_role = Some(role.clone());
    }
}
