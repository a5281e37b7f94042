//! Deliveries and scheduled functions, which both steps and checks set off.

use std::time::Duration;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use dance_report::words::counted;
use sweet_stage::{Arrival, Delivery, PeerValidation};

use super::call_failure::gist;
use super::player::{Network, Player, or_fail};
use crate::trap_trace::without_frames;

pub(crate) const SCHEDULED: &str = "a scheduled function";

impl Player {
    /// Delivers everything among the agents that reach each other.
    pub fn deliver_all(&mut self) -> Checked<Delivery> {
        let delivery = match self.network {
            Network::Scripted | Network::Eager => or_fail(self.cast.deliver_all())?,
            Network::Live => self.await_gossip()?,
        };
        self.keep_delivery(&delivery)?;
        Ok(delivery)
    }

    /// Tells of what peers refused before the first step, once.
    pub(crate) fn recall_genesis(&mut self) -> Checked<Delivery> {
        if !std::mem::take(&mut self.history.has_refused_genesis) {
            return Ok(Delivery::default());
        }
        let delivery = self.unknown_refusals()?;
        self.keep_delivery(&delivery).map(|()| delivery)
    }

    /// Runs the scheduled functions whose time has come, as Holochain would within a moment. Gives
    /// how many ran.
    pub fn run_what_is_due(&mut self) -> Checked<usize> {
        if self.network == Network::Live {
            return Ok(0);
        }
        let runs = or_fail(self.cast.advance_time(Duration::ZERO))?;
        if runs > 0 {
            self.collect_signals_of(SCHEDULED, self.history.step, runs)?;
        }
        self.collect_incidents(None).map(|_| runs)
    }

    pub(crate) fn catch_up(&mut self) -> Checked {
        self.run_what_is_due()?;
        self.deliver_all()?;
        self.read_the_clock()
    }

    /// `only` has the numbers of steps.
    pub(crate) fn deliver(
        &mut self,
        from: &str,
        to: &str,
        only: Option<&[usize]>,
    ) -> Checked<Delivery> {
        let (sender, receiver) = (self.agent(from)?, self.agent(to)?);
        if self.network == Network::Live {
            return self.deliver_all();
        }
        let of_step = |step: usize| {
            self.history
                .writes
                .iter()
                .filter(move |it| it.step == step && it.author == from)
        };
        if let Some(step) = only
            .into_iter()
            .flatten()
            .find(|it| of_step(**it).next().is_none())
        {
            return Err(Failure::new(format!(
                "{from} wrote nothing in step {step}, so there is nothing of it to deliver"
            ))
            .into());
        }
        let delivery = or_fail(match only {
            Some(steps) => sender.deliver_only(
                &receiver,
                steps
                    .iter()
                    .flat_map(|it| of_step(*it))
                    .map(|it| it.hash.clone()),
            ),
            None => sender.deliver_to(&receiver),
        })?;
        self.keep_delivery(&delivery)?;
        Ok(delivery)
    }

    pub(crate) fn heal(&mut self) -> Checked {
        match self.network {
            Network::Scripted | Network::Eager => or_fail(self.cast.heal())?,
            Network::Live => or_fail(self.agents().iter().try_for_each(|it| it.go_online()))?,
        }
        (self.history.groups, self.history.offline) = Default::default();
        self.note(
            MomentKind::Network,
            [None; 2],
            "all reach each other again",
            None,
        );
        Ok(())
    }

    pub(super) fn keep_delivery(&mut self, delivery: &Delivery) -> Checked {
        let mut arrivals = Vec::from_iter(&delivery.arrivals);
        arrivals.sort_by_key(|it| (&it.agent, &it.author));
        if arrivals.is_empty() {
            let text = if self.network == Network::Live {
                "all agree"
            } else {
                "nothing new"
            };
            self.note(MomentKind::Delivery, [None; 2], text, None);
        }
        for between in arrivals.chunk_by(|a, b| (&a.agent, &a.author) == (&b.agent, &b.author)) {
            let place = [Some(&*between[0].agent), Some(&*between[0].author)];
            let accepted = between
                .iter()
                .filter(|it| it.verdict == PeerValidation::Accepted)
                .count();
            if accepted > 0 {
                self.note(
                    MomentKind::Delivery,
                    place,
                    format!("{}, accepted", counted(accepted, "write")),
                    None,
                );
            }
            for arrival in between
                .iter()
                .filter(|it| it.verdict != PeerValidation::Accepted)
            {
                let is_waiting = matches!(arrival.verdict, PeerValidation::Waiting { .. });
                let kind = if is_waiting {
                    MomentKind::Delivery
                } else {
                    MomentKind::Refusal
                };
                self.note(kind, place, self.describe(arrival), None);
            }
        }
        let places = std::collections::HashMap::<_, _>::from_iter(
            self.history
                .writes
                .iter()
                .map(|it| it.hash.clone())
                .zip(0..),
        );
        for arrival in arrivals {
            let is_refused = matches!(arrival.verdict, PeerValidation::Refused { .. });
            let is_judged = is_refused || arrival.verdict == PeerValidation::Accepted;
            if !places.contains_key(&arrival.action_hash)
                && let Some(write) = self
                    .history
                    .callback_writes
                    .iter_mut()
                    .rfind(|it| it.hash == arrival.action_hash)
            {
                write.receivers.insert(arrival.agent.clone(), is_judged);
            }
            if is_refused {
                self.history.troubles.push(self.describe(arrival));
                (self.history.refused).insert((arrival.agent.clone(), arrival.action_hash.clone()));
                self.effects.refusals.push(arrival.clone());
            }
            if let Some(write) = places
                .get(&arrival.action_hash)
                .map(|it: &usize| &mut self.history.writes[*it])
            {
                if let PeerValidation::Refused { reason, .. } = &arrival.verdict {
                    self.history
                        .refused_writes
                        .push((write.function.clone(), gist(reason)));
                }
                write.receivers.insert(arrival.agent.clone(), is_judged);
            }
        }
        self.collect_incidents(None).map(drop)
    }

    pub(crate) fn describe(&self, arrival: &Arrival) -> String {
        let (agent, author) = (&arrival.agent, &arrival.author);
        let what = match self
            .history
            .writes
            .iter()
            .find(|it| it.hash == arrival.action_hash)
        {
            Some(write) => format!("{} of step {}", write.content.kind.word(), write.step),
            None => format!("{:?}", arrival.action.action_type()),
        };
        let verdict = without_frames(&arrival.verdict.to_string());
        format!("at {agent}, {author}'s {what} is {verdict}")
    }
}
