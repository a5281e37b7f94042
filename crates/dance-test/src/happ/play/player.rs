//! A case's agents and story, and what all of its steps use.

use sweet_stage::{Agent, Cast, StageError};

use super::story::Story;
use crate::engine::Origin;
use crate::engine::player::Checked;
use crate::engine::report::Failure;
use crate::engine::report::timeline::{Moment, MomentKind, Timeline};
use crate::happ::app::App;
use crate::happ::step::Step;
use crate::happ::term::{Slip, Term};
use crate::happ::value::{Value, cut, show};

const MOMENT_LETTERS: usize = 240;
const FAILURES_NAMED: usize = 3;

pub(crate) struct Player {
    pub(crate) app: App,
    pub(crate) story: Story,
    pub(crate) zome_calls: u64,
    pub(crate) cast: Cast,
    /// The agents that write without validating.
    pub(crate) unvalidated: Vec<String>,
    /// Of the step in hand.
    pub(crate) origin: Origin,
    /// Their values are put in words only when the step has named its result.
    moments: Vec<(Moment, Option<Value>)>,
}

impl Player {
    pub(crate) fn new(app: App, cast: Cast, story: Story) -> Self {
        Self {
            app,
            story,
            zome_calls: 0,
            cast,
            unvalidated: Vec::new(),
            origin: Origin::default(),
            moments: Vec::new(),
        }
    }

    pub(crate) fn turn_to(&mut self, step: &Step) {
        self.story.step += 1;
        self.origin.clone_from(&step.origin);
    }

    pub(crate) fn agents(&self) -> Vec<Agent> {
        self.cast.agents()
    }

    /// What has happened since this was last asked.
    pub(crate) fn news(&mut self) -> Timeline {
        let mut timeline = std::mem::take(&mut self.story.untold);
        timeline.agents = self
            .agents()
            .iter()
            .map(|it| it.name().to_owned())
            .collect();
        for (mut moment, value) in self.moments.drain(..) {
            let value = value
                .map(|it| show(&it, &self.story.names))
                .unwrap_or_default();
            let text = format!("{} {value}", self.story.names.in_text(&moment.text));
            moment.text = cut(text.trim(), MOMENT_LETTERS);
            timeline.moments.push(moment);
        }
        timeline
    }

    /// Ends a set-up. Each case that starts from it tells its timeline.
    pub(crate) fn into_story(mut self) -> Story {
        self.story.untold = self.news();
        self.story
    }

    /// With the author's names in place of any hash that is spelt out.
    pub(crate) fn named(&self, mut failure: Failure) -> Failure {
        let differences = failure.differences.iter_mut().map(|it| &mut it.found);
        for text in (failure.message.iter_mut())
            .chain(&mut failure.hints)
            .chain(differences)
        {
            *text = self.story.names.in_text(text);
        }
        failure
    }

    pub(super) fn agent(&self, name: &str) -> Checked<Agent> {
        staged(self.cast.agent(name))
    }

    pub(super) fn sound<T>(&self, result: Result<T, Slip>) -> Checked<T> {
        result.map_err(|it| it.into_failure(&self.origin))
    }

    pub(super) fn value(&self, term: &Term) -> Checked<Value> {
        Ok(self
            .sound(term.value(&self.story.names))?
            .unwrap_or(Value::Nil))
    }

    /// `place` is the agent, and the one that it came from.
    pub(crate) fn note(
        &mut self,
        kind: MomentKind,
        place: [Option<&str>; 2],
        text: impl Into<String>,
        value: Option<Value>,
    ) {
        let [agent, from] = place.map(|it| it.map(str::to_owned));
        let (step, text) = (self.story.step, text.into());
        self.moments.push((
            Moment {
                step,
                kind,
                agent,
                from,
                text,
            },
            value,
        ));
    }

    /// Takes in what each agent has been signalled.
    pub(super) fn collect_signals(&mut self) -> Checked {
        for agent in self.agents() {
            for signal in staged(agent.signals::<Value>())? {
                self.note(
                    MomentKind::Signal,
                    [Some(agent.name()), None],
                    "",
                    Some(signal.clone()),
                );
                let unread = self.story.unread.entry(agent.name().to_owned());
                unread.or_default().push((self.story.step, signal));
            }
        }
        Ok(())
    }

    /// The failure, with what may have caused it unseen: refused writes, and callbacks that failed.
    pub(super) fn with_troubles(&self, mut failure: Failure) -> Box<Failure> {
        let callbacks = self.cast.callback_failures().unwrap_or_default();
        let callbacks = callbacks
            .iter()
            .map(|it| format!("{}'s {} failed: {}", it.agent, it.function, it.error));
        let troubles = (self
            .story
            .refusals
            .iter()
            .rev()
            .take(FAILURES_NAMED)
            .cloned())
        .chain(callbacks.rev().take(FAILURES_NAMED));
        failure.hints.extend(troubles.map(|it| cut(&it, 400)));
        failure.into()
    }
}

pub(super) fn staged<T>(result: Result<T, StageError>) -> Checked<T> {
    result.map_err(|error| Failure::new(error.to_string()).into())
}
