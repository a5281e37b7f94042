//! Deliveries, partitions, restarts and the clock.

use std::time::Duration;

use dance_engine::player::Checked;
use dance_report::Failure;
use dance_report::timeline::MomentKind;
use dance_report::words::counted;
use sweet_stage::{Arrival, Delivery, PeerValidation};

use super::player::{Network, Player, staged};
use super::refusal::gist;
use crate::trace::without_frames;

const UNJUDGED_SHOWN: usize = 10;
const SCHEDULED: &str = "a scheduled function";

impl Player {
    pub fn deliver_all(&mut self) -> Checked<Delivery> {
        let delivery = match self.network {
            Network::Scripted | Network::Eager => staged(self.cast.deliver_all())?,
            Network::Live => self.await_gossip()?,
        };
        self.keep_delivery(&delivery)?;
        Ok(delivery)
    }

    /// Tells of what peers refused before the first step, once.
    pub(crate) fn recall_genesis(&mut self) -> Checked<Delivery> {
        if !std::mem::take(&mut self.story.has_refused_genesis) {
            return Ok(Delivery::default());
        }
        let delivery = self.unknown_refusals()?;
        self.keep_delivery(&delivery).map(|()| delivery)
    }

    pub(super) fn advance_time(&mut self, by: Duration) -> Checked {
        let moved = self.cast.advance_time(by);
        let ran = match moved.as_ref().map_or(0, |it| *it) {
            0 => String::new(),
            runs => format!(", after {}", counted(runs, "scheduled call")),
        };
        let text = format!("the clock stands at {}{ran}", staged(self.cast.now())?);
        self.note(MomentKind::Network, [None; 2], text, None);
        self.collect_incidents(None)?;
        self.collect_signals_of(SCHEDULED, self.story.step, staged(moved)?)
    }

    /// Runs the scheduled functions whose time has come, as Holochain would within a moment. Gives
    /// how many ran.
    pub fn run_what_is_due(&mut self) -> Checked<usize> {
        if self.network == Network::Live {
            return Ok(0);
        }
        let runs = staged(self.cast.advance_time(Duration::ZERO))?;
        if runs > 0 {
            self.collect_signals_of(SCHEDULED, self.story.step, runs)?;
        }
        self.collect_incidents(None).map(|_| runs)
    }

    pub(super) fn catch_up(&mut self) -> Checked {
        self.run_what_is_due()?;
        self.deliver_all()?;
        self.read_the_clock()
    }

    pub(super) fn await_agreement(&mut self) -> Checked {
        let delivery = self.deliver_all()?;
        let unjudged = delivery.unjudged();
        if unjudged.is_empty() {
            self.aftermath.has_agreed = self.story.is_whole();
            return Ok(());
        }
        let failure = Failure::new("all was delivered, but not all could be validated");
        let lines = unjudged
            .iter()
            .take(UNJUDGED_SHOWN)
            .map(|it| self.describe(it));
        Err(self.with_troubles(failure.explained_by(lines)))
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
            self.story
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
        let delivery = staged(match only {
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

    pub(super) fn partition(&mut self, groups: &[Vec<String>]) -> Checked {
        staged(self.cast.partition(groups))?;
        self.story.groups = groups.to_vec();
        let groups = Vec::from_iter(groups.iter().map(|it| it.join(", ")));
        self.note(
            MomentKind::Network,
            [None; 2],
            format!("partition: {}", groups.join(" | ")),
            None,
        );
        Ok(())
    }

    pub(crate) fn heal(&mut self) -> Checked {
        match self.network {
            Network::Scripted | Network::Eager => staged(self.cast.heal())?,
            Network::Live => staged(self.agents().iter().try_for_each(|it| it.go_online()))?,
        }
        (self.story.groups, self.story.offline) = Default::default();
        self.note(
            MomentKind::Network,
            [None; 2],
            "all reach each other again",
            None,
        );
        Ok(())
    }

    pub(super) fn set_online(&mut self, name: &str, is_online: bool) -> Checked {
        let (agent, offline) = (self.agent(name)?, &mut self.story.offline);
        let (changed, words) = match is_online {
            true => (
                agent.go_online().map(|()| offline.remove(name)),
                "goes online",
            ),
            false => (
                agent.go_offline().map(|()| offline.insert(name.to_owned())),
                "goes offline",
            ),
        };
        self.note(MomentKind::Network, [Some(name), None], words, None);
        staged(changed).map(drop)
    }

    pub(super) fn restart(&mut self, name: &str) -> Checked {
        self.note(MomentKind::Network, [Some(name), None], "restarts", None);
        staged(self.agent(name)?.restart())
    }

    fn keep_delivery(&mut self, delivery: &Delivery) -> Checked {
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
            self.story.writes.iter().map(|it| it.hash.clone()).zip(0..),
        );
        for arrival in arrivals {
            let is_refused = matches!(arrival.verdict, PeerValidation::Refused { .. });
            if is_refused {
                self.story.troubles.push(self.describe(arrival));
                (self.story.refused).insert((arrival.agent.clone(), arrival.action_hash.clone()));
                self.aftermath.refusals.push(arrival.clone());
            }
            if let Some(write) = places
                .get(&arrival.action_hash)
                .map(|it: &usize| &mut self.story.writes[*it])
            {
                if let PeerValidation::Refused { reason, .. } = &arrival.verdict {
                    self.story
                        .refused_writes
                        .push((write.function.clone(), gist(reason)));
                }
                write.receivers.insert(
                    arrival.agent.clone(),
                    is_refused || arrival.verdict == PeerValidation::Accepted,
                );
            }
        }
        self.collect_incidents(None).map(drop)
    }

    pub(crate) fn describe(&self, arrival: &Arrival) -> String {
        let (agent, author) = (&arrival.agent, &arrival.author);
        let what = match self
            .story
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
