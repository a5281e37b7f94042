//! The ways in which a generated case can be made smaller.

use dance_engine::explore::{Attempt, Explorable};
use happ_cases::encode::encode;
use happ_cases::steps::StepKind;
use happ_cases::term::{Term, TermKind};
use happ_cases::value::{Names, hash_in};

use crate::explored_app::ExploredApp;
use crate::planned_step::{PlannedCall, PlannedStep, result_name, well_formed, writes_name};

impl Explorable for ExploredApp {
    type Plan = Vec<PlannedStep>;
    type Action = PlannedStep;

    fn actions(plan: &Vec<PlannedStep>) -> Vec<PlannedStep> {
        plan.clone()
    }

    fn replan(&self, _: &Vec<PlannedStep>, plan: &[PlannedStep]) -> Vec<PlannedStep> {
        well_formed(plan)
    }

    /// Each try has fewer agents, fewer kinds of step or a smaller input, so there is an end to them.
    fn simplify(&self, plan: &[PlannedStep], attempt: Attempt<'_, PlannedStep>) -> bool {
        let calls = || plan.iter().filter_map(PlannedStep::as_call);

        let by_one = |planned: &PlannedStep| match planned.as_call().filter(|it| it.on.is_none()) {
            Some(call) => PlannedStep::Call(self.handed_to(call, 0)),
            None => planned.clone(),
        };
        if calls().any(|it| it.by != 0 && it.on.is_none())
            && attempt(&Vec::from_iter(plan.iter().map(by_one)))
        {
            return true;
        }
        let uncloned = |planned: &PlannedStep| match planned.as_call() {
            Some(call) => PlannedStep::Call(PlannedCall {
                is_in_a_clone: false,
                ..call.clone()
            }),
            None => planned.clone(),
        };
        if calls().any(|it| it.is_in_a_clone) && attempt(&Vec::from_iter(plan.iter().map(uncloned)))
        {
            return true;
        }
        (0..plan.len()).any(|place| {
            self.simpler(&plan[place]).into_iter().any(|planned| {
                let mut plan = plan.to_vec();
                plan[place] = planned;
                attempt(&plan)
            })
        })
    }

    /// Has one call stand for another of the same function, or for the one that it builds on.
    fn fold(&self, plan: &[PlannedStep], attempt: Attempt<'_, PlannedStep>) -> bool {
        let calls = || plan.iter().filter_map(PlannedStep::as_call);
        let is_needed =
            |it: &&PlannedCall| plan.iter().any(|planned| planned.needs().contains(&it.id));
        calls().filter(is_needed).any(|gone| {
            let builds_on = PlannedStep::Call(gone.clone()).needs();
            let is_like =
                |it: &&PlannedCall| it.function == gone.function || builds_on.contains(&it.id);
            calls()
                .filter(|it| it.id != gone.id)
                .filter(is_like)
                .any(|kept| {
                    let rename = |root: &str| match root {
                        _ if root == result_name(gone.id) => result_name(kept.id),
                        _ if root == writes_name(gone.id) => writes_name(kept.id),
                        _ => root.to_owned(),
                    };
                    let rest = plan
                        .iter()
                        .filter(|it| it.id() != Some(gone.id))
                        .map(|it| it.renamed(&rename));
                    attempt(&Vec::from_iter(rest))
                })
        })
    }
}

impl ExploredApp {
    /// The same call by another agent, who takes the place of the first in its input too.
    fn handed_to(&self, call: &PlannedCall, by: usize) -> PlannedCall {
        let (old, new) = (&self.agents[call.by], &self.agents[by]);
        let swap = |root: &str| match root {
            _ if root == old => new.clone(),
            _ if root == new => old.clone(),
            _ => root.to_owned(),
        };
        PlannedCall {
            by,
            input: call.input.renamed(&swap),
            ..call.clone()
        }
    }

    fn simpler(&self, planned: &PlannedStep) -> Vec<PlannedStep> {
        match planned {
            PlannedStep::Call(call) => {
                let (function, names) = (&self.functions[call.function], Names::default());
                let decodes =
                    |it: &Term| encode(&function.name, Some(it), &function.shape, &names).is_ok();
                let inputs = smaller(&call.input).into_iter().filter(decodes);
                let calls = inputs.map(|input| PlannedCall {
                    input,
                    ..call.clone()
                });
                calls.map(PlannedStep::Call).collect()
            }
            // A forgery delivers too, which may be all that it is needed for.
            PlannedStep::Other(StepKind::Deliver(_)) | PlannedStep::Forge(..) => {
                vec![PlannedStep::AGREEMENT]
            }
            PlannedStep::AtOnce(_) | PlannedStep::Other(_) => Vec::new(),
        }
    }
}

/// The term with one field or item less, or with a plain text in place of a long one.
fn smaller(term: &Term) -> Vec<Term> {
    fn fewer<T: Clone>(all: &[T], inner: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
        let with = |place: usize, part: Option<T>| {
            [&all[..place], part.as_slice(), &all[place + 1..]].concat()
        };
        let halved = (all.len() > 3).then(|| all[..all.len() / 2].to_vec());
        let without = (0..all.len()).map(|place| with(place, None));
        let changed = (0..all.len())
            .flat_map(|place| inner(&all[place]).into_iter().map(move |it| (place, it)));
        halved
            .into_iter()
            .chain(without)
            .chain(changed.map(|(place, it)| with(place, Some(it))))
            .collect()
    }
    match &term.kind {
        TermKind::Map(_) if term.maker().is_some() => vec![Term::literal("Amber")],
        TermKind::Map(pairs) => {
            let inner = |(key, value): &(Term, Term)| {
                smaller(value)
                    .into_iter()
                    .map(|it| (key.clone(), it))
                    .collect()
            };
            fewer(pairs, inner).into_iter().map(Term::map).collect()
        }
        TermKind::Value(value)
            if value
                .as_str()
                .is_some_and(|it| it.len() > 12 && hash_in(value).is_none()) =>
        {
            vec![Term::literal("Amber")]
        }
        TermKind::List(items) => fewer(items, smaller).into_iter().map(Term::list).collect(),
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => Vec::new(),
    }
}
