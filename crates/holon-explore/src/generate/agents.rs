//! Moves that direct the agents of a network.

use dance_engine::case_file::AgentVerb;
use holon_cases::model::{Network, Visibility};
use holon_cases::script::{Action, Ref};

use super::Generator;
use crate::Move;

/// What two agents that are apart both work on.
#[derive(Clone)]
enum Contested {
    Holon(Ref),
    Key(String),
}

impl Generator<'_> {
    pub(super) fn switch_agent(&mut self) -> Option<()> {
        let agent = self.other_agent()?;
        self.add_without_wait(Action::Agent(AgentVerb::ActAs.on(agent)))
    }

    /// Waits, if that would bring anyone anything, and compares what has arrived.
    pub(super) fn agree(&mut self) -> Option<()> {
        self.settle()?;
        if self.dice.percent(50) && self.allows(Move::SwitchAgent) {
            self.switch_agent();
        }
        self.check_space();
        Some(())
    }

    /// Takes an agent offline, or brings one back.
    pub(super) fn partition(&mut self) -> Option<()> {
        let absent = self.offline();
        if !absent.is_empty() && self.dice.percent(70) {
            let agent = self.dice.pick(&absent)?.clone();
            return self.add_without_wait(Action::Agent(AgentVerb::GoOnline.on(agent)));
        }
        // A write that is on its way stays in doubt for as long as the agent is offline.
        if self.dice.percent(80) {
            self.settle();
        }
        let agent = self.dice.pick(&self.settings.agents)?.clone();
        self.add_without_wait(Action::Agent(AgentVerb::GoOffline.on(agent)))
    }

    pub(super) fn restart(&mut self) -> Option<()> {
        let agent = self.dice.pick(&self.settings.agents)?.clone();
        self.add_without_wait(Action::Agent(AgentVerb::Restart.on(agent)))?;
        self.check_space();
        Some(())
    }

    /// Two agents write to one holon or key while apart, which chance would seldom make them do.
    pub(super) fn conflict(&mut self) -> Option<()> {
        if !(self.allows(Move::Partition) && self.allows(Move::SwitchAgent)) {
            return None;
        }
        let rival = self.other_agent()?;
        self.reconnect_all();
        let contested = match self.dice.percent(80) {
            true => Contested::Holon(self.shared_holon()?),
            false => Contested::Key(self.plain_key()),
        };
        self.add_without_wait(Action::Agent(AgentVerb::GoOffline.on(&rival)));
        self.write_one_side(contested.clone());
        self.add_without_wait(Action::Agent(AgentVerb::ActAs.on(rival)));
        self.write_one_side(contested.clone());
        self.reconnect_all();
        self.check_space();
        let key = match contested {
            Contested::Key(key) => key,
            Contested::Holon(holon) => {
                let key = self.planner.model.key(self.planner.node(&holon)?);
                key?.to_owned()
            }
        };
        self.allows(Move::Lookup)
            .then(|| self.add(Action::Lookup(key)).map(drop))?
    }

    /// A saved holon that every agent holds, made for the purpose if need be.
    fn shared_holon(&mut self) -> Option<Ref> {
        let saved = self.holons(Self::is_saved);
        if let Some(holon) = self.dice.pick(&saved) {
            return Some(holon.clone());
        }
        if !(self.allows(Move::Create) && self.allows(Move::Commit)) {
            return None;
        }
        self.begin_afresh();
        let shape = self.some_type();
        let holon = self.create_as(shape, 0)?;
        self.commit();
        self.settle();
        self.is_saved(self.planner.node(&holon)?).then_some(holon)
    }

    fn begin_afresh(&mut self) {
        let model = &self.planner.model;
        if !model.is_open || model.nursery().next().is_some() {
            self.add(Action::Begin);
        }
    }

    /// One side of a conflict, in a transaction that holds nothing else.
    fn write_one_side(&mut self, contested: Contested) -> Option<()> {
        self.begin_afresh();
        match contested {
            Contested::Holon(holon) if self.dice.percent(25) && self.allows(Move::Delete) => {
                return self.add(Action::Delete(holon)).map(drop);
            }
            Contested::Holon(holon) if self.allows(Move::Update) => {
                let update = self.add(Action::Update(holon))?;
                self.edit_update(update.clone());
                if self.dice.percent(50) && self.allows(Move::Relate) {
                    self.relate(update);
                }
            }
            Contested::Key(key) if self.allows(Move::Create) => {
                let (holon, shape) = (self.add(Action::Stage(Some(key)))?, self.some_type());
                if let Some(shape) = shape {
                    let descriptor = Ref::Key(shape.key.clone());
                    self.add(Action::DescribedBy(holon.clone(), descriptor));
                    self.fill_in(&holon, shape, 0);
                }
            }
            Contested::Holon(_) | Contested::Key(_) => return None,
        }
        self.allows(Move::Commit).then(|| self.commit())?
    }

    /// Ends a case: whatever came between them, all agents must hold one space, and refuse none of it.
    pub(super) fn converge(&mut self) {
        self.reconnect_all();
        for agent in &self.settings.agents {
            self.add_without_wait(Action::Agent(AgentVerb::ActAs.on(agent)));
            // An invariant counts as a write, for which the next check must wait.
            self.settle();
            self.add_without_wait(Action::ExpectRefusals(0));
            self.check_space();
        }
    }

    /// Awaits agreement, if a write is on its way to an agent that is online.
    pub(super) fn settle(&mut self) -> Option<()> {
        let network = self.network()?;
        let online = network.online();
        let is_due =
            |visibility: &[Visibility]| online.iter().any(|it| visibility[*it] == Visibility::May);
        let mut offered = network.writes.iter().filter(|it| network.is_offered(it));
        offered.find(|it| is_due(&it.visibility))?;
        self.add_without_wait(Action::AwaitAgreement)
    }

    fn reconnect_all(&mut self) {
        for agent in self.offline() {
            self.add_without_wait(Action::Agent(AgentVerb::GoOnline.on(agent)));
        }
        self.settle();
    }

    /// Plans `action` with no wait before it.
    fn add_without_wait(&mut self, action: Action) -> Option<()> {
        let id = self.planner.script.statements.len();
        self.planner.add(id, action).ok().map(drop)
    }

    fn network(&self) -> Option<&Network> {
        self.planner.model.network.as_ref()
    }

    fn offline(&self) -> Vec<String> {
        let agents = self.network().into_iter().flat_map(|it| &it.agents);
        let absent = agents.filter(|it| !it.is_online);
        absent.map(|it| it.name.clone()).collect()
    }

    fn other_agent(&mut self) -> Option<String> {
        let mut others = self.settings.agents.clone();
        others.remove(self.network()?.acting_agent);
        self.dice.pick(&others).cloned()
    }
}
