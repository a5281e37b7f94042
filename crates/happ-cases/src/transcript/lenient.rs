//! Plays a step whatever comes of it, since another build says what to expect.

use dance_engine::player::Checked;
use dance_report::Failure;

use crate::call::Call;
use crate::play::{FinishedCall, Player};
use crate::steps::{CallStep, Step, StepKind};

/// On which build a case is played, when builds are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Side {
    /// That of its `happ`, with no upgrade.
    Old,
    /// The one under test, with only the calls that a client of the old one can make.
    New,
    /// The one under test, with all calls.
    NewInFull,
    /// As the case is written: on the old one, with its upgrades.
    Upgraded,
}

/// What came of a step.
pub(crate) enum Played {
    /// There is nothing to compare.
    Nothing,
    /// No client on this side could make the call.
    Unfit,
    Call(Box<FinishedCall>),
    /// With why it failed, if it did.
    Other(Option<String>),
}

/// Fails only if the step cannot begin, or is an upgrade that cannot be made.
pub(crate) fn play_leniently(player: &mut Player, step: &Step, side: Side) -> Checked<Played> {
    // The clock does not move for an upgrade, so that all sides keep one time with or without it.
    match step.kind.is_an_upgrade() {
        true => player.begin_step(&step.origin, None)?,
        false => step.begin(player)?,
    }
    player.needs_scripted_network("is compared between builds");
    let plainly = |player: &mut Player| step.kind.definition().play(player);
    let done = match &step.kind {
        StepKind::Upgrade(_) if side == Side::Upgraded => {
            return plainly(player).map(|()| Played::Nothing);
        }
        StepKind::Upgrade(_) | StepKind::ExpectSignals(_) | StepKind::ExpectRefusals(_) => {
            return Ok(Played::Nothing);
        }
        StepKind::Call(call) => return Ok(make(player, call, side)),
        // The calls are then made in turn, as far as they can be.
        StepKind::AtOnce(all)
            if all
                .0
                .iter()
                .any(|it| obstacle(player, &it.0.call, side).is_some()) =>
        {
            return Ok(Played::Nothing);
        }
        StepKind::Forge(forge)
            if player.leaves_out(&forge.write.by, "a forgery", forge.write.terms()) =>
        {
            return Ok(Played::Nothing);
        }
        StepKind::Forge(forge) => forge.make(player).map(drop),
        StepKind::Deliver(deliver) => deliver.what_there_is(player).map(drop),
        StepKind::AtOnce(_)
        | StepKind::AdvanceTime(_)
        | StepKind::AwaitAgreement(_)
        | StepKind::Partition(_)
        | StepKind::Heal(_)
        | StepKind::Agent(_)
        | StepKind::CreateClone(_)
        | StepKind::SetClone(_)
        | StepKind::Join(_) => plainly(player),
    };
    Ok(Played::Other(done.err().map(|it| words(&it))))
}

fn make(player: &mut Player, step: &CallStep, side: Side) -> Played {
    if !player.has_a_begun_call()
        && let Some(played) = obstacle(player, &step.call, side)
    {
        return played;
    }
    match player.call(&step.call) {
        Ok(made) => {
            player.name_all(&made, step.name.as_deref());
            Played::Call(made.into())
        }
        Err(failure) => Played::Other(Some(words(&failure))),
    }
}

/// What comes of a call that is not to be made.
fn obstacle(player: &mut Player, call: &Call, side: Side) -> Option<Played> {
    let terms = || {
        [&call.input, &call.role, &call.secret]
            .into_iter()
            .flatten()
    };
    let lacks_a_part = terms().any(|it| it.value(&player.history.names).is_err());
    if lacks_a_part || player.leaves_out(&call.by, &call.function, terms()) {
        return Some(Played::Nothing);
    }
    let owner = call.on.as_ref().unwrap_or(&call.by);
    let role = call
        .role
        .as_ref()
        .map(|it| player.cell(&player.agent(owner)?, it));
    let Ok(role) = role.transpose() else {
        return Some(Played::Nothing);
    };
    let own = matches!(side, Side::NewInFull | Side::Upgraded).then(|| player.catalog_of(owner));
    let mut builds = player.old_clients.iter().chain(own);
    (!builds.any(|it| player.encoded_for(it, call, role.as_deref()).is_some()))
        .then_some(Played::Unfit)
}

fn words(failure: &Failure) -> String {
    let found = failure.differences.iter().map(|it| &*it.found);
    Vec::from_iter(failure.message.as_deref().into_iter().chain(found)).join("; ")
}
