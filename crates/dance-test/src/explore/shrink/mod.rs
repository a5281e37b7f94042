//! Makes a failing case smaller. Every candidate is predicted anew, so it is always well formed.

mod simpler;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};
use simpler::simpler;

use super::catalog::Catalog;
use super::predict::Plan;
use crate::script::{Action, Ref, Var};

/// Only a failure that is slow to show, such as a hang, comes near this.
const TIME_LIMIT: Duration = Duration::from_secs(600);

type Actions = Vec<(Var, Action)>;

struct Shrinker<'a> {
    catalog: &'a Catalog,
    fails: &'a dyn Fn(&Plan) -> bool,
    best: Plan,
    /// Hashes of the plans that passed. Many candidates come to the same plan.
    passed: HashSet<[u8; 32]>,
    started: Instant,
}

/// The smallest failing plan found, and whether it is known that no statement can be dropped.
pub(super) fn shrink(catalog: &Catalog, plan: Plan, fails: &dyn Fn(&Plan) -> bool) -> (Plan, bool) {
    let mut shrinker = Shrinker {
        catalog,
        fails,
        best: plan,
        passed: HashSet::new(),
        started: Instant::now(),
    };
    while shrinker.drop_runs()
        || shrinker.simplify()
        || shrinker.drop_pairs()
        || shrinker.fold_updates()
    {}
    (shrinker.best, shrinker.started.elapsed() < TIME_LIMIT)
}

impl Shrinker<'_> {
    fn len(&self) -> usize {
        self.best.script.statements.len()
    }

    /// Keeps `actions` if they still fail.
    fn attempt(&mut self, actions: &Actions) -> bool {
        if self.started.elapsed() >= TIME_LIMIT {
            return false;
        }
        let plan = Plan::of(self.catalog, &self.best.script.name, actions);
        let hash = Sha256::digest(format!("{:?}", plan.actions())).into();
        let is_new = !plan.script.statements.is_empty() && !self.passed.contains(&hash);
        let is_better = is_new && (self.fails)(&plan);
        if is_better {
            self.best = plan;
        } else {
            self.passed.insert(hash);
        }
        is_better
    }

    /// Drops runs of statements, long ones first, working back from the end.
    fn drop_runs(&mut self) -> bool {
        let before = self.len();
        let halves = std::iter::successors(Some(before / 2), |it| Some(it / 2));
        for size in halves.take_while(|it| *it > 3).chain([3, 2, 1]) {
            let mut end = self.len();
            while end >= size {
                let mut actions = self.best.actions();
                actions.drain(end - size..end);
                let is_dropped = self.attempt(&actions);
                end = (end - if is_dropped || size > 3 { size } else { 1 }).min(self.len());
            }
        }
        self.len() < before
    }

    /// Some statements go only together, such as an edit and its undoing.
    fn drop_pairs(&mut self) -> bool {
        let actions = self.best.actions();
        let mut pairs = (0..actions.len()).flat_map(|later| (0..later).map(move |it| (it, later)));
        pairs.any(|(earlier, later)| {
            let mut actions = actions.clone();
            actions.remove(later);
            actions.remove(earlier);
            self.attempt(&actions)
        })
    }

    /// Makes an update's edits on its original instead, before that is committed.
    fn fold_updates(&mut self) -> bool {
        let actions = self.best.actions();
        actions.iter().any(|(update, action)| {
            let Action::Update(Ref::Holon(original)) = action else {
                return false;
            };
            let mut folded = merge(&actions, *update, *original);
            folded.retain(|(id, action)| {
                let is_boundary = matches!(action, Action::Commit(_) | Action::Begin);
                !(is_boundary && (original..update).contains(&id))
            });
            self.attempt(&folded)
        })
    }

    /// Takes the first simpler form of any statement that still fails.
    fn simplify(&mut self) -> bool {
        let actions = self.best.actions();
        let types = self
            .catalog
            .concrete
            .iter()
            .map(|it| &self.catalog.shapes[it]);
        let mut types: Vec<_> = types.collect();
        types.sort_by_key(|shape| {
            let properties = shape.properties.iter().filter(|it| it.is_required).count() as i64;
            let members = shape.relationships.iter().map(|it| *it.cardinality.start());
            members.fold(properties, i64::saturating_add)
        });
        let types: Vec<&str> = types.iter().map(|it| it.key.as_str()).collect();
        (0..actions.len()).any(|index| {
            let earlier = actions[..index].iter().filter(|(_, it)| makes_a_holon(it));
            let earlier: Vec<Var> = earlier.map(|(id, _)| *id).collect();
            let (id, action) = &actions[index];
            let mut merged = earlier.iter().filter(|_| makes_a_holon(action));
            merged.any(|into| self.attempt(&merge(&actions, *id, *into)))
                || simpler(action, &earlier, &types)
                    .into_iter()
                    .any(|simpler| {
                        let mut actions = actions.clone();
                        actions[index].1 = simpler;
                        self.attempt(&actions)
                    })
        })
    }
}

pub(super) fn makes_a_holon(action: &Action) -> bool {
    use Action::{CloneAs, Lookup, Stage, StageFrom, Transient, Update};
    matches!(
        action,
        Transient(_) | Stage(_) | StageFrom(_) | CloneAs(..) | Update(_) | Lookup(_)
    )
}

/// The actions with holon `into` doing the work of holon `from`.
fn merge(actions: &Actions, from: Var, into: Var) -> Actions {
    let mut actions = actions.clone();
    actions.retain(|(id, _)| *id != from);
    for holon in actions.iter_mut().flat_map(|(_, action)| holons_in(action)) {
        if *holon == Ref::Holon(from) {
            *holon = Ref::Holon(into);
        }
    }
    actions
}

/// The holons that an action works on. What it expects is predicted again in any case.
fn holons_in(action: &mut Action) -> Vec<&mut Ref> {
    match action {
        Action::Relate(holon, _, targets) | Action::Unrelate(holon, _, targets) => {
            std::iter::once(holon).chain(targets).collect()
        }
        Action::StageFrom(holon)
        | Action::CloneAs(holon, _)
        | Action::Update(holon)
        | Action::With(holon, ..)
        | Action::Without(holon, _)
        | Action::DescribedBy(holon, _)
        | Action::Abandon(holon)
        | Action::Delete(holon)
        | Action::Expect(holon, _)
        | Action::Query(holon, ..) => vec![holon],
        _ => Vec::new(),
    }
}
