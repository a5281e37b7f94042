//! Plays a case on the build of its `happ` and on the one under test, and asks the checks that compare them.

use std::collections::HashMap;
use std::rc::Rc;

use dance_engine::case_file::DEFAULT_DEADLINE;

use crate::app::App;
use crate::checks::{self, ComparedStep, Learnt, Version, Violation};
use crate::play::Network;
use crate::run_context::{RunContext, identity, in_time};
use crate::script::Script;
use crate::steps::StepKind;
use crate::transcript::{Side, Transcript, differences};

/// Compares the builds on one case after another. Cases that differ only in their upgrades share plays.
pub struct Comparison<'a> {
    context: &'a RunContext,
    plays: HashMap<(Side, String), Rc<Transcript>>,
}

/// What the checks make of one case.
#[derive(Default)]
pub struct Compared {
    /// Each with the number of its step, from 1. Allowed ones too.
    pub violations: Vec<(usize, Violation)>,
    /// A check's word, for each time that it could have failed.
    pub chances: Vec<&'static str>,
    /// The function of each call that was left out, since a client of the old build could not make it.
    pub unfit: Vec<String>,
    /// That of each call that was not compared, since it has its input from a result that differs.
    pub unmatched: Vec<String>,
}

/// Why a case could not be compared.
#[derive(Debug, thiserror::Error)]
pub enum Unplayed {
    /// The old build cannot play it, so nothing says what to expect.
    #[error("on the old build, {0}")]
    OnTheOld(String),
    /// The old build can, and the new one or an upgrade to it cannot.
    #[error("with the new build, {0}")]
    OnTheNew(String),
}

struct Plays {
    old: Rc<Transcript>,
    new: Rc<Transcript>,
    upgraded: Option<Transcript>,
    /// Of the old build.
    reseeded: Vec<Transcript>,
}

impl<'a> Comparison<'a> {
    /// The new build is that of `context`.
    pub fn new(context: &'a RunContext) -> Self {
        Self {
            context,
            plays: HashMap::new(),
        }
    }

    /// What the steps expect is ignored. Whatever differs on the old build alone, under up to `seeds`
    /// other seeds, is put down to chance.
    pub fn judge(&mut self, script: &Script, seeds: u64) -> Result<Compared, Unplayed> {
        let (has_an_upgrade, old) = (
            script.has_step(StepKind::is_an_upgrade),
            self.shared(script, Side::Old)?,
        );
        let side = if has_an_upgrade && !old.unfit.is_empty() {
            Side::NewInFull
        } else {
            Side::New
        };
        let mut plays = Plays {
            old,
            new: self.shared(script, side)?,
            upgraded: has_an_upgrade
                .then(|| self.play(script, Side::Upgraded))
                .transpose()?,
            reseeded: Vec::new(),
        };
        let mut compared = plays.compared(&self.context.app);
        for other in 1..=seeds {
            if compared.violations.is_empty() {
                break;
            }
            let seed = Some(self.context.seed_of(script).wrapping_add(other));
            plays.reseeded.push(self.play(
                &Script {
                    seed,
                    ..script.clone()
                },
                Side::Old,
            )?);
            compared = plays.compared(&self.context.app);
        }
        Ok(compared)
    }

    fn shared(&mut self, script: &Script, side: Side) -> Result<Rc<Transcript>, Unplayed> {
        let steps = Vec::from_iter(
            script
                .steps
                .iter()
                .filter(|it| !it.kind.is_an_upgrade())
                .cloned(),
        );
        let key = (side, identity(script, &steps));
        if let Some(known) = self.plays.get(&key) {
            return Ok(known.clone());
        }
        let played = Rc::new(self.play(script, side)?);
        Ok(self.plays.entry(key).or_insert(played).clone())
    }

    fn play(&self, script: &Script, side: Side) -> Result<Transcript, Unplayed> {
        let error = if side == Side::Old {
            Unplayed::OnTheOld
        } else {
            Unplayed::OnTheNew
        };
        self.transcribe(script, side).map_err(error)
    }

    fn transcribe(&self, script: &Script, side: Side) -> Result<Transcript, String> {
        let (context, old) = (self.context, self.context.build_at(script.build())?);
        let has_link_names = has_link_names(&old) && has_link_names(&context.app);
        let script = on_side(script, side);
        let lease = context
            .template(&script, false, Network::Scripted)?
            .lease()
            .map_err(|it| it.to_string())?;
        let player = context.player(
            &script,
            lease.cast(),
            lease.output().clone(),
            Network::Scripted,
        );
        let mut player = player.map_err(|it| it.to_string())?;
        player.old_clients = Some(old.catalog);
        let deadline = script.deadline.unwrap_or(DEFAULT_DEADLINE);
        let played = in_time(deadline, move || {
            Transcript::of(player, &script.steps, side, has_link_names)
        });
        played
            .map_err(|_| format!("its steps did not end within {deadline:?}"))?
            .map_err(|it| it.message.unwrap_or_default())
    }
}

/// The case as it starts on that side.
pub(crate) fn on_side(script: &Script, side: Side) -> Script {
    let happ = script
        .happ
        .clone()
        .filter(|_| matches!(side, Side::Old | Side::Upgraded));
    Script {
        happ,
        ..script.clone()
    }
}

fn has_link_names(app: &App) -> bool {
    let mut zomes = app.catalog.zomes.iter().filter(|it| it.code.is_integrity);
    zomes.all(|zome| app.link_types(zome).iter().all(Option::is_some))
}

impl Plays {
    fn compared(&self, app: &App) -> Compared {
        let (checks, mut learnt, mut violations) = (checks::all(), Learnt::default(), Vec::new());
        // From a call that only one of them has made, they have no reason to go alike.
        let unshared = self
            .upgraded
            .iter()
            .flat_map(|it| &it.unfit)
            .find(|it| !self.new.unfit.contains(it));
        for step in
            (0..unshared.map_or(self.new.steps.len(), |it| it.0)).filter_map(|it| self.step(it))
        {
            let number = step.upgraded.unwrap_or(step.new).record.number;
            for mut violation in checks
                .iter()
                .flat_map(|it| it.on_builds(&step, &mut learnt))
            {
                let mut zomes = app
                    .catalog
                    .zomes
                    .iter()
                    .filter(|it| it.code.is_integrity == (violation.function == "validate"));
                violation.source = zomes.find_map(|it| it.line_of(&violation.function));
                violations.push((number, violation));
            }
        }
        let unfit = self.old.unfit.iter().map(|it| it.1.clone()).collect();
        let is_unmatched = |place: &usize| {
            self.upgraded.is_none() && self.step(*place).is_none_or(|it| it.old.is_none())
        };
        let unmatched = (0..self.new.steps.len())
            .filter(is_unmatched)
            .filter_map(|place| {
                let made = self.old.steps[place]
                    .as_ref()
                    .or(self.new.steps[place].as_ref())?;
                Some(made.function.clone())
            });
        Compared {
            violations,
            chances: learnt.chances,
            unfit,
            unmatched: unmatched.collect(),
        }
    }

    /// None unless it was played with the same input, and after an upgrade if the case has one.
    fn step(&self, place: usize) -> Option<ComparedStep<'_>> {
        let new = version("the new build", &self.new, place)?;
        let is_alike = |it: &Version<'_>| {
            let inputs = it.record.input.as_ref().zip(new.record.input.as_ref());
            inputs.is_none_or(|(own, other)| differences(own, other).is_empty())
        };
        let upgraded = match &self.upgraded {
            Some(it) => Some(
                version("upgraded", it, place)
                    .filter(|it| it.record.follows_an_upgrade && is_alike(it))?,
            ),
            None => None,
        };
        let old = version("the old build", &self.old, place);
        old.iter().all(is_alike).then(|| ComparedStep {
            old,
            new,
            upgraded,
            reseeded: self
                .reseeded
                .iter()
                .filter_map(|it| it.steps[place].as_ref())
                .collect(),
        })
    }
}

fn version<'a>(title: &'static str, play: &'a Transcript, place: usize) -> Option<Version<'a>> {
    Some(Version {
        title,
        record: play.steps.get(place)?.as_ref()?,
        names: &play.names,
    })
}
