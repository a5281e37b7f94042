//! Holds a call, and an agent's signals, to what the case expects.

use dance_engine::player::Checked;
use dance_report::Failure;
use sweet_stage::{Agent, CallError, Cost};

use super::call::FinishedCall;
use super::player::{Network, Player};
use super::written::check_writes;
use crate::call::{Call, Ending, Expect, MEASURES};
use crate::pattern::{Pattern, mismatch};
use crate::term::Term;
use crate::value::{LETTERS_SHOWN, Value, is_same, show};

impl Player {
    pub(crate) fn require_success<'a>(&self, made: &'a FinishedCall) -> Checked<&'a Value> {
        made.result.as_ref().map_err(|error| {
            let failure = Failure::new(made.describe(error)).explained_by(made.source_line());
            self.explained(failure, made)
        })
    }

    pub(crate) fn expect(&mut self, made: &FinishedCall, expected: &Expect) -> Checked {
        let failure = match expected {
            Expect::Signals(pattern) => {
                return self.expect_signals(&made.agent, Some(made.step), pattern);
            }
            Expect::Success => return self.require_success(made).map(drop),
            Expect::SameForAll if self.agents().len() == 1 => Some(Failure::new(
                "the case has one agent, so this checks nothing",
            )),
            Expect::SameForAll => return self.expect_the_same(made, &self.agents()),
            Expect::Ending(ending) => {
                let failure = self.wrong_ending(made, ending);
                self.has_seen_a_fault |= failure.is_some() && !made.has_failed_by_itself();
                failure
            }
            Expect::Returns(pattern) => {
                self.mismatch("result", pattern, self.require_success(made)?)?
            }
            Expect::Writes(pattern) => {
                self.look_at_writes_of(made);
                check_writes(&self.app, pattern).map_err(|it| it.into_failure(&self.origin))?;
                let pattern = self
                    .sound(Pattern::of(pattern, &self.history.names))?
                    .of_writes();
                let writes = self.history.writes_of(made.step).iter();
                let writes = writes.map(|it| self.kind_and_type(it)).collect();
                mismatch("writes", &pattern, &writes, &self.history.names)
            }
            Expect::Costs(pattern) => self.wrong_cost(made, pattern)?,
        };
        failure.map_or(Ok(()), |it| Err(self.explained(it, made)))
    }

    /// Has another agent make the same call.
    pub(crate) fn call_as(&mut self, agent: &str, call: &Call) -> Checked<FinishedCall> {
        let by = agent.to_owned();
        self.call(&Call {
            by,
            has_begun: false,
            ..call.clone()
        })
    }

    pub(crate) fn expect_the_same(&mut self, made: &FinishedCall, agents: &[Agent]) -> Checked {
        let first = self.require_success(made)?;
        for agent in agents.iter().filter(|it| it.name() != made.call.by) {
            let other = self.call_as(agent.name(), &made.call)?;
            let result = self.require_success(&other)?;
            if !is_same(first, result) {
                let (what, names) = (format!("{}'s result", other.agent), &self.history.names);
                let [expected, found] = [first, result].map(|it| show(it, names));
                let is_cut = [&expected, &found]
                    .iter()
                    .any(|it| it.chars().count() > LETTERS_SHOWN);
                let parts =
                    is_cut.then(|| mismatch(&what, &Pattern::Equals(first.clone()), result, names));
                let mut failure = parts
                    .flatten()
                    .unwrap_or_else(|| Failure::mismatch(what, expected, found));
                (failure.differences.iter_mut())
                    .for_each(|it| it.expected += &format!(", as {} got", made.agent));
                return Err(self.explained(failure, &other));
            }
        }
        Ok(())
    }

    /// A hash in `reason` may go by its name in `text`.
    pub(crate) fn says(&self, reason: &str, text: &str) -> bool {
        reason.contains(text) || self.history.names.in_text(reason).contains(text)
    }

    fn wrong_cost(&mut self, made: &FinishedCall, pattern: &Term) -> Checked<Option<Failure>> {
        self.needs_scripted_network("counts what a call costs");
        let Cost {
            instructions,
            host_calls,
            reads,
            writes,
            ..
        } = made.cost;
        // The probes' own instructions are counted too, so this is left to the play for the verdict.
        if self.is_probed || self.network == Network::Live {
            return Ok(None);
        } else if instructions == 0 {
            let why = "the call's cost is not known: its function never ran, or its DNA has unstable host functions";
            return Ok(Some(Failure::new(why)));
        }
        let measures = MEASURES
            .into_iter()
            .zip([instructions, host_calls, reads, writes]);
        self.mismatch(
            "costs",
            pattern,
            &Value::Map(
                measures
                    .map(|(name, it)| (name.into(), it.into()))
                    .collect(),
            ),
        )
    }

    pub(super) fn mismatch(
        &self,
        what: &str,
        pattern: &Term,
        found: &Value,
    ) -> Checked<Option<Failure>> {
        let pattern = self.sound(Pattern::of(pattern, &self.history.names))?;
        Ok(mismatch(what, &pattern, found, &self.history.names))
    }

    fn wrong_ending(&self, made: &FinishedCall, ending: &Ending) -> Option<Failure> {
        let saying = |text: &Option<String>| {
            text.as_ref()
                .map(|it| format!(", saying {it:?}"))
                .unwrap_or_default()
        };
        let expected = match ending {
            Ending::Rejected(text) => format!("rejected by validation{}", saying(text)),
            Ending::Fails(text) => format!("a failure{}", saying(text)),
            Ending::Unauthorized => "not authorised".to_owned(),
        };
        let error = match &made.result {
            Ok(result) => {
                let found = format!("success, returning {}", show(result, &self.history.names));
                return Some(Failure::mismatch("outcome", expected, found));
            }
            Err(error) => error,
        };
        let is_own = made.outcome.raised_at().is_some();
        let (refusal, own_error) = match error {
            _ if made.is_of_init => (None, None),
            CallError::Rejected { reason, .. } | CallError::InvalidCommit { reason, .. } => {
                (Some(reason), None)
            }
            _ if !made.has_failed_by_itself() => (None, None),
            CallError::Guest { message, .. } | CallError::Host { message, .. } => {
                (None, Some(message))
            }
            CallError::Other { message, .. } if is_own => (None, Some(message)),
            _ => (None, None),
        };
        let says = |reason: Option<&String>, text: &Option<String>| {
            reason.is_some_and(|reason| text.as_ref().is_none_or(|text| self.says(reason, text)))
        };
        let is_unauthorized = matches!(error, CallError::Unauthorized { .. });
        let (holds, hint) = match ending {
            Ending::Unauthorized => (is_unauthorized, None),
            _ if is_unauthorized => (
                false,
                Some("for a call that no grant covers, write `unauthorized: true`"),
            ),
            Ending::Rejected(text) => {
                let hint = own_error.map(|_| "the function itself failed, before any validation; `fails_saying` checks that");
                (says(refusal, text), hint)
            }
            Ending::Fails(text) if *error == CallError::HeadMoved => {
                (says(Some(&error.to_string()), text), None)
            }
            // Neither has refused this call, so only their own words count.
            Ending::Fails(text @ Some(_))
                if made.is_refused_by_init()
                    || matches!(error, CallError::MissingDependency { .. }) =>
            {
                (says(Some(&error.to_string()), text), None)
            }
            Ending::Fails(text) => {
                let hint = "only a refusal by validation, or the function's own error, counts as its failure: not a panic, an unknown function or a bad input, however deep";
                (
                    says(refusal.or(own_error), text),
                    refusal.or(own_error).is_none().then_some(hint),
                )
            }
        };
        let mut failure =
            (!holds).then(|| Failure::mismatch("outcome", expected, made.describe(error)))?;
        failure.hints.extend(
            made.source_line()
                .into_iter()
                .chain(hint.map(str::to_owned)),
        );
        Some(failure)
    }

    fn explained(&self, mut failure: Failure, made: &FinishedCall) -> Box<Failure> {
        let may_lack_data = !matches!(
            made.result,
            Err(CallError::BadInput { .. }
                | CallError::Rejected { .. }
                | CallError::Unauthorized { .. })
        );
        if made.result == Err(CallError::HeadMoved) && made.call.has_begun {
            let hint = "an earlier of these calls wrote to the same chain; only writes with `ChainTopOrdering::Relaxed` survive that";
            failure.hints.push(hint.to_owned());
        } else if may_lack_data {
            failure.hints.extend(
                self.history
                    .unseen_by(&made.agent, self.app.has_arc(&made.agent)),
            );
        }
        self.with_troubles(failure)
    }
}
