//! How a holon case shrinks. Every candidate is predicted anew, so it is always well formed.

mod simpler;

use dance_engine::explore::{Attempt, Explorable};
use holon_cases::script::{Action, Ref, Var, any_action};
use simpler::simpler;

use crate::catalog::Catalog;
use crate::predict::Plan;

type Numbered = (Var, Action);

impl Explorable for Catalog {
    type Plan = Plan;
    type Action = Numbered;

    fn actions(plan: &Plan) -> Vec<Numbered> {
        plan.actions()
    }

    fn replan(&self, old: &Plan, actions: &[Numbered]) -> Plan {
        old.with(self, actions)
    }

    /// Makes an update's edits on its original instead, before that is committed.
    fn fold(&self, actions: &[Numbered], attempt: Attempt<'_, Numbered>) -> bool {
        actions.iter().any(|(update, action)| {
            let Action::Update(Ref::Holon(original)) = action else {
                return false;
            };
            let mut folded = merge(actions, *update, *original);
            folded.retain(|(id, action)| {
                let is_boundary = matches!(action, Action::Commit(_) | Action::Begin);
                !(is_boundary && (original..update).contains(&id))
            });
            attempt(&folded)
        })
    }

    /// Takes the first simpler form of any statement that still fails.
    fn simplify(&self, actions: &[Numbered], attempt: Attempt<'_, Numbered>) -> bool {
        let types = self.concrete.iter().map(|it| &self.shapes[it]);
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
            merged.any(|into| attempt(&merge(actions, *id, *into)))
                || simpler(action, &earlier, &types)
                    .into_iter()
                    .any(|simpler| {
                        let mut actions = actions.to_vec();
                        actions[index].1 = simpler;
                        attempt(&actions)
                    })
        })
    }
}

pub(super) fn makes_a_holon(action: &Action) -> bool {
    matches!(action, any_action!(making))
}

/// The actions with holon `into` doing the work of holon `from`.
fn merge(actions: &[Numbered], from: Var, into: Var) -> Vec<Numbered> {
    let mut actions = actions.to_vec();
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
        any_action!(
            loading
                | calling
                | networking
                | Begin
                | Commit
                | Transient
                | Stage
                | Lookup
                | ExpectCount
                | ExpectSaved
                | ExpectType
                | Print
        ) => Vec::new(),
    }
}
