//! Holds an agent's signals to what the case expects.

use dance_engine::player::Checked;
use dance_report::words::counted;

use super::player::Player;
use crate::term::Term;
use crate::value::{cut, show};

const SIGNALS_LISTED: usize = 20;
const SIGNAL_LETTERS: usize = 300;

impl Player {
    /// Takes the agent's signals: those of one step, or else all that no check has taken.
    pub(crate) fn expect_signals(
        &mut self,
        agent: &str,
        step: Option<usize>,
        pattern: &Term,
    ) -> Checked {
        self.joined_agent(agent)?;
        self.collect_signals(self.history.step)?;
        let unread = self.history.unread.entry(agent.to_owned()).or_default();
        let taken =
            Vec::from_iter(unread.extract_if(.., |it| step.is_none_or(|step| it.0 == step)));
        let signals = taken.iter().map(|it| it.1.clone()).collect();
        let Some(mut failure) = self.mismatch("signals", pattern, &signals)? else {
            return Ok(());
        };
        let count = counted(taken.len(), "signal");
        let of_the_list = failure
            .differences
            .iter_mut()
            .filter(|it| it.member == "signals");
        of_the_list.for_each(|it| it.found.clone_from(&count));
        let is_of_the_setup = |step: usize| {
            (1..=self.setup_steps).contains(&step) && self.history.step > self.setup_steps
        };
        let mut lines =
            Vec::from_iter((!taken.is_empty()).then(|| format!("{agent} has {count}:")));
        for ((step, signal), place) in taken.iter().zip(0..SIGNALS_LISTED) {
            let source = match *step {
                0 => "`init`".to_owned(),
                step if is_of_the_setup(step) => format!("step {step}, in the set-up"),
                step => format!("step {step}"),
            };
            lines.push(format!(
                "  {place}. from {source}: {}",
                cut(&show(signal, &self.history.names), SIGNAL_LETTERS)
            ));
        }
        lines.extend(
            (taken.len() > SIGNALS_LISTED)
                .then(|| format!("  and {} more", taken.len() - SIGNALS_LISTED)),
        );
        if taken.iter().any(|it| is_of_the_setup(it.0)) {
            let hint = "the set-up's signals count until a check takes them; take them at its end, with `expect_signals`";
            failure.hints.push(hint.to_owned());
        }
        Err(self.with_troubles(failure.explained_by(lines)))
    }
}
