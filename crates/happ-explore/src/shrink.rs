//! The ways in which a generated case can be made smaller.

use dance_engine::explore::{Attempt, Explorable};
use happ_cases::encode::encode;
use happ_cases::term::{Term, TermKind};
use happ_cases::value::Names;

use crate::act::{Act, Turn, result_name, well_formed, writes_name};
use crate::ground::Ground;

impl Explorable for Ground {
    type Plan = Vec<Act>;
    type Action = Act;

    fn actions(plan: &Vec<Act>) -> Vec<Act> {
        plan.clone()
    }

    fn replan(&self, _: &Vec<Act>, acts: &[Act]) -> Vec<Act> {
        well_formed(acts)
    }

    /// Each try has fewer agents, fewer kinds of step or a smaller input, so there is an end to them.
    fn simplify(&self, acts: &[Act], attempt: Attempt<'_, Act>) -> bool {
        let turns = || acts.iter().filter_map(Act::turn);

        let by_one = |act: &Act| match act.turn() {
            Some(turn) => Act::Call(self.handed_to(turn, 0)),
            None => act.clone(),
        };
        if turns().any(|it| it.by != 0) && attempt(&Vec::from_iter(acts.iter().map(by_one))) {
            return true;
        }
        (0..acts.len()).any(|place| {
            self.simpler(&acts[place]).into_iter().any(|act| {
                let mut acts = acts.to_vec();
                acts[place] = act;
                attempt(&acts)
            })
        })
    }

    /// Has one call stand for another of the same function, or for the one that it builds on.
    fn fold(&self, acts: &[Act], attempt: Attempt<'_, Act>) -> bool {
        let turns = || acts.iter().filter_map(Act::turn);
        let is_needed = |it: &&Turn| acts.iter().any(|act| act.needs().contains(&it.id));
        turns().filter(is_needed).any(|gone| {
            let builds_on = Act::Call(gone.clone()).needs();
            let is_like = |it: &&Turn| it.function == gone.function || builds_on.contains(&it.id);
            turns()
                .filter(|it| it.id != gone.id)
                .filter(is_like)
                .any(|heir| {
                    let rename = |root: &str| match root {
                        _ if root == result_name(gone.id) => result_name(heir.id),
                        _ if root == writes_name(gone.id) => writes_name(heir.id),
                        _ => root.to_owned(),
                    };
                    let rest = acts.iter().filter_map(|act| match act.turn() {
                        Some(turn) if turn.id == gone.id => None,
                        Some(turn) => Some(Act::Call(Turn {
                            input: turn.input.renamed(&rename),
                            ..turn.clone()
                        })),
                        None => Some(act.clone()),
                    });
                    attempt(&Vec::from_iter(rest))
                })
        })
    }
}

impl Ground {
    /// The same call by another agent, who takes the place of the first in its input too.
    fn handed_to(&self, turn: &Turn, by: usize) -> Turn {
        let (old, new) = (&self.agents[turn.by], &self.agents[by]);
        let swap = |root: &str| match root {
            _ if root == old => new.clone(),
            _ if root == new => old.clone(),
            _ => root.to_owned(),
        };
        Turn {
            by,
            input: turn.input.renamed(&swap),
            ..turn.clone()
        }
    }

    fn simpler(&self, act: &Act) -> Vec<Act> {
        match act {
            Act::Call(turn) => {
                let (function, names) = (&self.functions[turn.function], Names::default());
                let decodes =
                    |it: &Term| encode(&function.name, Some(it), &function.shape, &names).is_ok();
                let inputs = smaller(&turn.input).into_iter().filter(decodes);
                let turns = inputs.map(|input| Turn {
                    input,
                    ..turn.clone()
                });
                turns.map(Act::Call).collect()
            }
            Act::Deliver { .. } => vec![Act::Agree],
            Act::Agree | Act::Partition(_) | Act::Heal => Vec::new(),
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
        TermKind::List(items) => fewer(items, smaller).into_iter().map(Term::list).collect(),
        TermKind::Value(_) | TermKind::Name(_) | TermKind::Marker(_) => Vec::new(),
    }
}
