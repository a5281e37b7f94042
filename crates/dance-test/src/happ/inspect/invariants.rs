//! The author's own invariants, asked after agreement.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::breach::Breach;
use crate::engine::player::Checked;
use crate::engine::report::Failure;
use crate::happ::app::{ASKER, Invariant};
use crate::happ::play::Player;

/// An invariant in Rust.
pub(crate) type Rule = Arc<dyn Fn(Rc<RefCell<Player>>) -> Option<Failure> + Send + Sync>;
/// Each with its name.
pub(crate) type Rules = Arc<[(String, Rule)]>;

/// Those that do not hold; with `only`, just that one is asked.
pub(super) fn broken(
    shared: &Rc<RefCell<Player>>,
    rules: &Rules,
    only: Option<&str>,
) -> Vec<Breach> {
    let is_asked = |name: &str| only.is_none_or(|it| it == name);
    let (invariants, mut breaches) = (shared.borrow().app.invariants.clone(), Vec::new());
    for invariant in invariants.iter().filter(|it| is_asked(&it.name)) {
        let player = &mut *shared.borrow_mut();
        let step_origin = std::mem::replace(&mut player.origin, invariant.origin.clone());
        let failure = player.agents().iter().find_map(|agent| {
            (player.story.names).bind(ASKER, agent.key().get_raw_39().into());
            let failure = ask(player, agent.name(), invariant).err()?;
            let failure = failure.at(invariant.origin.clone());
            Some((format!(" for {}", agent.name()), player.named(failure)))
        });
        player.origin = step_origin;
        let (name, function) = (&invariant.name, &invariant.call.function);
        breaches.extend(failure.map(|(whom, it)| breach(name, function, &whom, it)));
    }
    for (name, rule) in rules.iter().filter(|it| is_asked(&it.0)) {
        let step = shared.borrow().story.step;
        breaches.extend(rule(shared.clone()).map(|it| breach(name, "", "", it)));
        // Its steps are none of the case's.
        let story = &mut shared.borrow_mut().story;
        story.step = step;
        (story.writes.iter_mut()).for_each(|it| it.step = it.step.min(step));
    }
    breaches
}

fn ask(player: &mut Player, agent: &str, invariant: &Invariant) -> Checked {
    let made = player.call_as(agent, &invariant.call)?;
    (invariant.expected.iter()).try_for_each(|it| player.expect(&made, it))
}

fn breach(name: &str, function: &str, whom: &str, failure: Failure) -> Breach {
    let sentence = format!("Your invariant does not hold{whom} after agreement.");
    let mut breach = Breach::new(name, function, sentence).caused_by(String::new());
    let message = failure.message.iter().flat_map(|it| it.lines());
    breach.details.extend(message.map(str::to_owned));
    for it in &failure.differences {
        let path = it.path();
        breach
            .details
            .push(format!("expected  {path}: {}", it.expected));
        breach
            .details
            .push(format!("found     {path}: {}", it.found));
    }
    (breach.details).extend(failure.origin.map(|it| format!("the invariant is at {it}")));
    breach
}
