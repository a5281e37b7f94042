//! The author's own invariants, asked after agreement.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use dance_engine::player::Checked;
use dance_report::Failure;
use sweet_stage::Agent;

use crate::app::{ASKER, Invariant};
use crate::call::Expect;
use crate::checks::Violation;
use crate::play::Player;

/// An invariant in Rust.
pub type Rule = Arc<dyn Fn(Rc<RefCell<Player>>) -> Option<Failure> + Send + Sync>;
/// Each with its name.
pub type Rules = Arc<[(String, Rule)]>;

/// Those that do not hold; with `only`, just that one is asked.
pub(super) fn broken(
    shared: &Rc<RefCell<Player>>,
    rules: &Rules,
    only: Option<&str>,
) -> Checked<Vec<Violation>> {
    let is_asked = |name: &str| only.is_none_or(|it| it == name);
    if !rules.is_empty() || !shared.borrow().app.invariants.is_empty() {
        prepare(&mut shared.borrow_mut())?;
    }
    let mut violations = declared(&mut shared.borrow_mut(), only);
    for (name, rule) in rules.iter().filter(|it| is_asked(&it.0)) {
        let step = shared.borrow().history.step;
        violations.extend(rule(shared.clone()).map(|it| violation(name, "", "", it)));
        // Its steps are none of the case's.
        let history = &mut shared.borrow_mut().history;
        history.step = step;
        (history.writes.iter_mut()).for_each(|it| it.step = it.step.min(step));
    }
    Ok(violations)
}

/// Comes before agents are compared. An agent's first call would run its `init`, whose writes the others would then lack.
pub(super) fn prepare(player: &mut Player) -> Checked {
    let before = player.history.inits.len();
    let clones = Vec::from_iter(player.app.invariants.iter().map(|it| it.role.clone()));
    if let Some(error) = player.initialise_all(&honest_agents(player), &clones)? {
        return Err(Failure::new(format!("the agents cannot be compared, since {error}")).into());
    }
    if player.history.inits.len() > before {
        player.deliver_all()?;
    }
    Ok(())
}

/// Those of `dance.yaml` that do not hold, for the agents whose `init` has run.
pub(super) fn declared(player: &mut Player, only: Option<&str>) -> Vec<Violation> {
    let (invariants, all) = (player.app.invariants.clone(), honest_agents(player));
    let (step_origin, own_asker) = (
        player.origin.clone(),
        player.history.names.swap(ASKER, None),
    );
    let mut violations = Vec::new();
    player.history.has_unasked_agents = false;
    for invariant in invariants
        .iter()
        .filter(|it| only.is_none_or(|only| only == it.name))
    {
        player.origin.clone_from(&invariant.origin);
        let has_begun = |it: &&Agent| {
            (player.history.inits).contains_key(&(it.name().to_owned(), invariant.role.clone()))
        };
        // An older build may lack the function.
        let can_answer = |it: &&Agent| {
            let (call, catalog) = (&invariant.call, player.catalog_of(it.name()));
            it.runs(&invariant.role)
                && catalog
                    .find(&call.function, call.zome.as_deref(), Some(&invariant.role))
                    .is_ok()
        };
        let members = Vec::from_iter(all.iter().filter(can_answer));
        let agents = Vec::from_iter(members.iter().copied().filter(has_begun).cloned());
        player.history.has_unasked_agents |= agents.len() < members.len();
        let failure = agents.iter().find_map(|agent| {
            (player.history.names).swap(ASKER, Some(agent.key().get_raw_39().into()));
            let peers = on_the_network_of(agent, &invariant.role, &agents);
            let failure = ask(player, agent.name(), invariant, &peers).err()?;
            let failure = failure.at(invariant.origin.clone());
            Some((format!(" for {}", agent.name()), player.named(failure)))
        });
        let (name, function) = (&invariant.name, &invariant.call.function);
        violations.extend(failure.map(|(whom, it)| violation(name, function, &whom, it)));
    }
    player.origin = step_origin;
    player.history.names.swap(ASKER, own_asker);
    violations
}

/// One that does not validate its own writes holds what no other does.
fn honest_agents(player: &Player) -> Vec<Agent> {
    let mut agents = player.agents();
    agents.retain(|agent| !player.unvalidated.iter().any(|it| it == agent.name()));
    agents.retain(|agent| !player.history.cheats.contains_key(agent.name()));
    agents
}

/// Clones of one id are different networks if their seeds differ.
fn on_the_network_of(agent: &Agent, role: &str, all: &[Agent]) -> Vec<Agent> {
    let dna = |it: &Agent| it.cell_id(role).ok().map(|cell| cell.dna_hash().clone());
    let own = dna(agent);
    all.iter().filter(|it| dna(it) == own).cloned().collect()
}

fn ask(player: &mut Player, agent: &str, invariant: &Invariant, all: &[Agent]) -> Checked {
    let made = player.call_as(agent, &invariant.call)?;
    invariant
        .expected
        .iter()
        .try_for_each(|it| match matches!(it, Expect::SameForAll) {
            true => player.expect_the_same(&made, all),
            false => player.expect(&made, it),
        })
}

fn violation(name: &str, function: &str, whom: &str, failure: Failure) -> Violation {
    let sentence = format!("Your invariant does not hold{whom} after agreement.");
    let mut violation = Violation::new(name, function, sentence).caused_by(String::new());
    let message = failure.message.iter().flat_map(|it| it.lines());
    violation.details.extend(message.map(str::to_owned));
    for it in &failure.differences {
        let path = it.path();
        violation
            .details
            .push(format!("expected  {path}: {}", it.expected));
        violation
            .details
            .push(format!("found     {path}: {}", it.found));
    }
    (violation.details).extend(failure.origin.map(|it| format!("the invariant is at {it}")));
    violation
}
