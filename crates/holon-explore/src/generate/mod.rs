//! Chooses the actions of a case, one move at a time, looking at the model as it goes.

mod agents;
mod commits;
mod edits;
mod holons;
mod links;
mod loads;
mod reads;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;

use dance_engine::explore::Dice;
use holon_cases::model::{Node, Phase, VersionId};
use holon_cases::script::{Action, Ref};

use crate::Move;
use crate::catalog::{Catalog, Shape};
use crate::predict::{Plan, Planner, Unplanned};

/// What the author chose about the cases.
#[derive(Clone)]
pub(super) struct CaseSettings {
    pub(super) seed: u64,
    pub(super) steps: usize,
    pub(super) weights: BTreeMap<Move, u16>,
    /// The custom steps that follow each change to the space.
    pub(super) invariants: Vec<String>,
    /// Several, or none for a case that needs no network.
    pub(super) agents: Vec<String>,
}

impl CaseSettings {
    /// The moves that its cases can make, with their weights.
    pub(super) fn moves(&self) -> impl Iterator<Item = (Move, u16)> {
        let all = self.weights.iter().map(|(kind, weight)| (*kind, *weight));
        all.filter(|(kind, _)| !(kind.needs_agents() && self.agents.is_empty()))
    }
}

struct Generator<'a> {
    settings: &'a CaseSettings,
    planner: Planner<'a>,
    dice: Dice,
    /// This case's own mix: some moves are left out and some are favoured.
    weights: Vec<(Move, usize)>,
    /// The few types that most of this case's holons have, so that they meet.
    main_types: Vec<VersionId>,
    /// How many in a hundred of this case's choices are mistakes.
    mistake_percent: usize,
    /// Every key that the case has used.
    keys: Vec<String>,
}

/// Case `number` of the seed in `settings`.
pub(super) fn generate(catalog: &Catalog, settings: &CaseSettings, number: u64) -> Plan {
    let mut dice = Dice::new(settings.seed, number);
    let weights = settings.moves().map(|(kind, weight)| {
        let factor = match kind {
            Move::Create | Move::Commit | Move::SwitchAgent => 1,
            _ => dice.one_of([0, 1, 1, 1, 3]),
        };
        (kind, usize::from(weight) * factor)
    });
    let name = format!("seed {}, case {number}", settings.seed);
    let mut generator = Generator {
        settings,
        planner: Planner::new(catalog, &name, &settings.agents),
        weights: weights.collect(),
        main_types: main_types(catalog, &mut dice),
        mistake_percent: dice.one_of([0, 4, 8, 20]),
        keys: Vec::new(),
        dice,
    };
    generator.run();
    generator.planner.finish()
}

/// A type or two, and those that they can relate to.
fn main_types(catalog: &Catalog, dice: &mut Dice) -> Vec<VersionId> {
    let mut main_types = Vec::new();
    for _ in 0..=dice.below(2) {
        main_types.extend(dice.pick(&catalog.concrete));
    }
    let shapes = main_types.iter().filter_map(|id| catalog.shapes.get(id));
    let relationships = shapes.flat_map(|it| &it.relationships);
    let neighbours: Vec<VersionId> = relationships
        .filter(|it| !it.is_built_in())
        .filter_map(|it| dice.pick(&it.fitting_types).copied())
        .collect();
    main_types.extend_from_within(..);
    main_types.extend(neighbours);
    main_types
}

impl<'a> Generator<'a> {
    fn run(&mut self) {
        // The last commit and its check take two steps. A move that does not apply takes none, so
        // the number of tries is bounded too.
        for _ in 0..self.settings.steps.saturating_mul(20) {
            if self.planner.script.statements.len() + 2 >= self.settings.steps {
                break;
            }
            let Some(kind) = self.dice.weighted(&self.weights) else {
                break;
            };
            let only_reads = matches!(kind, Move::Read | Move::Lookup | Move::Begin);
            let needs_transaction = !only_reads && !kind.needs_agents();
            if !self.planner.model.is_open && needs_transaction && !self.slips() {
                self.add(Action::Begin);
            }
            self.make(kind);
        }
        if self.planner.model.is_open && self.allows(Move::Commit) {
            self.add(Action::Commit(Default::default()));
        }
        match self.settings.agents.is_empty() {
            true => self.check_space(),
            false => self.converge(),
        }
    }

    fn make(&mut self, kind: Move) -> Option<()> {
        match kind {
            Move::Create => self.create(),
            Move::Transient => self.transient(),
            Move::Clone => self.clone_holon(),
            Move::Update => self.update(),
            Move::SetProperty => self.on_writable(Self::set_property),
            Move::RemoveProperty => self.on_writable(Self::remove_property),
            Move::Relate => self.on_writable(Self::relate),
            Move::Unrelate => self.on_writable(Self::unrelate),
            Move::Describe => self.on_writable(Self::describe),
            Move::Abandon => self.abandon(),
            Move::Delete => self.delete(),
            Move::Commit => self.commit(),
            Move::Begin => self.add(Action::Begin).map(drop),
            Move::Load => self.load(),
            Move::Lookup => self.look_up(),
            Move::Read => self.read(),
            Move::SwitchAgent => self.switch_agent(),
            Move::Agree => self.agree(),
            Move::Partition => self.partition(),
            Move::Restart => self.restart(),
            Move::Conflict => self.conflict(),
        }
    }

    /// Whether the author left the move in. One move may lead to another, but not to these.
    fn allows(&self, kind: Move) -> bool {
        self.settings.weights.get(&kind) != Some(&0)
    }

    /// Plans `action`, and names what it makes unless it must be refused. One that would be a race
    /// is planned after a wait, or left out so that writes pile up on their way.
    fn add(&mut self, action: Action) -> Option<Ref> {
        let id = self.planner.script.statements.len();
        match self.planner.add(id, action.clone()) {
            Ok(statement) => statement.fails_with.is_none().then_some(Ref::Holon(id)),
            Err(Unplanned::Race) if self.dice.percent(60) => {
                self.settle()?;
                self.add(action)
            }
            Err(Unplanned::Race | Unplanned::Senseless) => None,
        }
    }

    fn check_space(&mut self) {
        self.add(Action::ExpectSaved);
        for name in &self.settings.invariants {
            self.add(Action::Custom {
                name: name.clone(),
                payload: serde_json::Value::Null,
                holons: Vec::new(),
            });
        }
    }

    /// Whether to make a mistake this time.
    fn slips(&mut self) -> bool {
        self.dice.percent(self.mistake_percent)
    }

    /// The case's holons that `suit`, oldest first.
    fn holons(&self, suit: impl Fn(&Self, Node) -> bool) -> Vec<Ref> {
        let all = self.planner.holons.iter().map(|holon| Ref::Holon(*holon));
        all.filter(|it| self.planner.node(it).is_some_and(|node| suit(self, node)))
            .collect()
    }

    /// A holon that `suits`, often the newest; or, by mistake, any holon however old.
    fn subject(&mut self, suits: impl Fn(&Self, Node) -> bool) -> Option<Ref> {
        let is_mistake = self.slips();
        let holons = self.holons(|this, node| is_mistake || suits(this, node));
        if !is_mistake && self.dice.percent(40) {
            return holons.last().cloned();
        }
        self.dice.pick(&holons).cloned()
    }

    fn on_writable(&mut self, edit: fn(&mut Self, Ref) -> Option<()>) -> Option<()> {
        let holon = self.subject(|this, it| this.is_live(it) || this.is_transient(it))?;
        edit(self, holon)
    }

    fn is_in(&self, phase: Phase, holon: Node) -> bool {
        let model = &self.planner.model;
        matches!(holon, Node::Draft(it) if model.drafts[it].tx == model.tx && model.drafts[it].phase == phase)
    }

    fn is_live(&self, holon: Node) -> bool {
        self.is_in(Phase::Live, holon)
    }

    fn is_transient(&self, holon: Node) -> bool {
        self.is_in(Phase::Transient, holon)
    }

    fn is_saved(&self, holon: Node) -> bool {
        matches!(holon, Node::Version(it) if !self.planner.model.is_deleted(it))
    }

    fn shape(&self, holon: &Ref) -> Option<&'a Shape> {
        self.planner.shape(self.planner.node(holon)?)
    }

    /// One of the main types; or, by mistake, any type, abstract or not.
    fn some_type(&mut self) -> Option<&'a Shape> {
        let shapes = &self.planner.catalog.shapes;
        if self.slips() {
            return shapes.values().nth(self.dice.below(shapes.len()));
        }
        shapes.get(self.dice.pick(&self.main_types)?)
    }
}
