//! Guesses which functions of a module are the author's, where it is stripped of its names.

use std::collections::{BTreeMap, BTreeSet};

use wasmparser::{FunctionBody, Operator};

/// A library's function tends to have more callers than this, or to lie deeper below an export.
const MOST_CALLERS: usize = 2;
const DEEPEST: usize = 3;

/// Functions go by their places among those that the module defines, which follow the `imported` ones.
pub(crate) fn near_the_exports(
    bodies: &[FunctionBody<'_>],
    imported: u32,
    exported: &[u32],
) -> wasmparser::Result<BTreeSet<u32>> {
    let (mut callees, mut callers) = (Vec::new(), BTreeMap::<u32, usize>::new());
    for body in bodies {
        let mut own = BTreeSet::new();
        for operator in body.get_operators_reader()? {
            if let Operator::Call { function_index } = operator? {
                own.extend(function_index.checked_sub(imported));
            }
        }
        own.iter()
            .for_each(|it| *callers.entry(*it).or_default() += 1);
        callees.push(own);
    }
    let mut near = BTreeSet::from_iter(exported.iter().filter_map(|it| it.checked_sub(imported)));
    for _ in 0..DEEPEST {
        let below = near
            .iter()
            .filter_map(|it| callees.get(*it as usize))
            .flatten();
        near.extend(Vec::from_iter(
            below.filter(|it| callers[it] <= MOST_CALLERS).copied(),
        ));
    }
    Ok(near)
}
