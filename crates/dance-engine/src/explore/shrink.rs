//! Makes a failing case smaller.

use std::collections::HashSet;
use std::fmt::Debug;
use std::time::{Duration, Instant};

use sha2::{Digest, Sha256};

/// Only a failure that is slow to show, such as a hang, comes near this.
const TIME_LIMIT: Duration = Duration::from_secs(600);

/// Tries a candidate, and says whether it still fails, and so was kept.
pub type Attempt<'a, A> = &'a mut dyn FnMut(&[A]) -> bool;

/// A subject whose generated cases can be made again from a part of what they do.
pub trait Explorable {
    /// A case with every outcome worked out.
    type Plan;
    /// One thing that a case does, which can be dropped or made simpler.
    type Action: Clone + Debug;

    /// What the plan does, in order.
    fn actions(plan: &Self::Plan) -> Vec<Self::Action>;

    /// A well-formed plan in place of `old`, of those `actions` that still make sense.
    fn replan(&self, old: &Self::Plan, actions: &[Self::Action]) -> Self::Plan;

    /// Tries simpler forms of single actions, until one is kept.
    fn simplify(&self, actions: &[Self::Action], attempt: Attempt<'_, Self::Action>) -> bool;

    /// The last resort: tries to do the work of several actions with fewer, until that is kept.
    fn fold(&self, actions: &[Self::Action], attempt: Attempt<'_, Self::Action>) -> bool;
}

struct Shrinker<'a, S: Explorable> {
    subject: &'a S,
    fails: &'a dyn Fn(&S::Plan) -> bool,
    best: S::Plan,
    /// Those of `best`.
    actions: Vec<S::Action>,
    /// Hashes of the plans that passed. Many candidates come to the same plan.
    passed: HashSet<[u8; 32]>,
    started: Instant,
}

/// The smallest failing plan found, and whether it is known that no action can be dropped.
pub fn shrink<S: Explorable>(
    subject: &S,
    plan: S::Plan,
    fails: &dyn Fn(&S::Plan) -> bool,
) -> (S::Plan, bool) {
    let mut shrinker = Shrinker {
        subject,
        fails,
        actions: S::actions(&plan),
        best: plan,
        passed: HashSet::new(),
        started: Instant::now(),
    };
    while shrinker.drop_runs()
        || subject.simplify(&shrinker.actions.clone(), &mut |it| shrinker.attempt(it))
        || shrinker.drop_pairs()
        || subject.fold(&shrinker.actions.clone(), &mut |it| shrinker.attempt(it))
    {}
    (shrinker.best, shrinker.started.elapsed() < TIME_LIMIT)
}

impl<S: Explorable> Shrinker<'_, S> {
    /// Keeps `actions` if they still fail.
    fn attempt(&mut self, actions: &[S::Action]) -> bool {
        if self.started.elapsed() >= TIME_LIMIT {
            return false;
        }
        let plan = self.subject.replan(&self.best, actions);
        let actions = S::actions(&plan);
        let hash = Sha256::digest(format!("{actions:?}")).into();
        let is_better = !actions.is_empty() && !self.passed.contains(&hash) && (self.fails)(&plan);
        if is_better {
            (self.best, self.actions) = (plan, actions);
        } else {
            self.passed.insert(hash);
        }
        is_better
    }

    /// Drops runs of actions, long ones first, working back from the end.
    fn drop_runs(&mut self) -> bool {
        let before = self.actions.len();
        let halves = std::iter::successors(Some(before / 2), |it| Some(it / 2));
        for size in halves.take_while(|it| *it > 3).chain([3, 2, 1]) {
            let mut end = self.actions.len();
            while end >= size {
                let mut actions = self.actions.clone();
                actions.drain(end - size..end);
                let is_dropped = self.attempt(&actions);
                end = (end - if is_dropped || size > 3 { size } else { 1 }).min(self.actions.len());
            }
        }
        self.actions.len() < before
    }

    /// Some actions go only together, such as an edit and its undoing.
    fn drop_pairs(&mut self) -> bool {
        let actions = self.actions.clone();
        let mut pairs = (0..actions.len()).flat_map(|later| (0..later).map(move |it| (it, later)));
        pairs.any(|(earlier, later)| {
            let mut actions = actions.clone();
            actions.remove(later);
            actions.remove(earlier);
            self.attempt(&actions)
        })
    }
}
