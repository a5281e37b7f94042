//! Makes a failing case smaller. Every candidate is predicted anew, so it is always well formed.

use std::time::{Duration, Instant};

use holons_model::{BaseValue, ContentSet, ToBaseValue};
use serde_json::Value;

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
    started: Instant,
}

/// The smallest failing plan found, and whether it is known that no statement can be dropped.
pub(super) fn shrink(catalog: &Catalog, plan: Plan, fails: &dyn Fn(&Plan) -> bool) -> (Plan, bool) {
    let mut shrinker = Shrinker {
        catalog,
        fails,
        best: plan,
        started: Instant::now(),
    };
    while shrinker.drop_runs() || shrinker.simplify() || shrinker.drop_pairs() {}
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
        let is_better = !plan.script.statements.is_empty() && (self.fails)(&plan);
        if is_better {
            self.best = plan;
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

/// Forms of `action` that are each strictly simpler, so that shrinking ends.
fn simpler(action: &Action, earlier: &[Var], types: &[&str]) -> Vec<Action> {
    let mut forms = match action {
        Action::Stage(Some(key)) if key.len() > 2 => vec![Action::Stage(Some("Z".to_owned()))],
        Action::Transient(key) => vec![Action::Stage(key.clone())],
        Action::StageFrom(_) => vec![Action::Stage(Some("Y".to_owned()))],
        Action::CloneAs(_, key) => vec![Action::Stage(Some(key.clone()))],
        Action::With(holon, name, value) => simpler_values(value)
            .map(|value| Action::With(holon.clone(), name.clone(), value))
            .collect(),
        Action::Relate(holon, name, targets) => one_fewer(targets)
            .map(|targets| Action::Relate(holon.clone(), name.clone(), targets))
            .collect(),
        Action::Unrelate(holon, name, targets) => one_fewer(targets)
            .map(|targets| Action::Unrelate(holon.clone(), name.clone(), targets))
            .collect(),
        Action::DescribedBy(holon, Ref::Key(key)) => {
            let plainer = types.iter().take_while(|it| *it != key).take(8);
            let describe =
                |it: &&str| Action::DescribedBy(holon.clone(), Ref::Key((*it).to_owned()));
            plainer.map(describe).collect()
        }
        Action::Load(files, expected) => {
            let smaller = smaller_files(files).into_iter();
            smaller
                .map(|it| Action::Load(it, expected.clone()))
                .collect()
        }
        _ => Vec::new(),
    };
    for place in 0..holons_in(&mut action.clone()).len() {
        for &older in earlier {
            let mut form = action.clone();
            let holon = holons_in(&mut form).swap_remove(place);
            if !matches!(holon, Ref::Holon(own) if *own <= older) {
                *holon = Ref::Holon(older);
                forms.push(form);
            }
        }
    }
    forms
}

fn simpler_values(value: &BaseValue) -> impl Iterator<Item = BaseValue> {
    let plain = [
        "x".to_base_value(),
        "xxx".to_base_value(),
        1.to_base_value(),
    ];
    plain.into_iter().take_while(move |it| it != value)
}

/// Each list that lacks one of `items`, unless it would be empty.
fn one_fewer<T: Clone>(items: &[T]) -> impl Iterator<Item = Vec<T>> {
    let places = (0..items.len()).filter(|_| items.len() > 1);
    places.map(|place| [&items[..place], &items[place + 1..]].concat())
}

/// The generated file without one record, or without one record's properties or relationships.
fn smaller_files(files: &ContentSet) -> Vec<ContentSet> {
    let parsed = files
        .files_to_load
        .first()
        .map(|it| serde_json::from_str::<Value>(&it.raw_contents));
    let Some(records) = parsed.and_then(|it| it.ok()?.get("holons")?.as_array().cloned()) else {
        return Vec::new();
    };
    let mut forms: Vec<Vec<Value>> = one_fewer(&records).collect();
    for place in 0..records.len() {
        for field in ["properties", "relationships"]
            .into_iter()
            .filter(|it| records[place].get(it).is_some())
        {
            let mut form = records.clone();
            if let Some(record) = form[place].as_object_mut() {
                record.retain(|name, _| name != field);
            }
            forms.push(form);
        }
    }
    let write = |records| {
        let mut files = files.clone();
        files.files_to_load[0].raw_contents = serde_json::json!({ "holons": records }).to_string();
        files
    };
    forms.into_iter().map(write).collect()
}
