//! `call` and `run_scheduled`.

use dance_engine::case_file::{Step as WrittenStep, StepFields, Words};
use dance_engine::player::Checked;
use dance_report::Failure;
use dance_source::Origin;
use dance_source::yaml::quote;

use super::definition::{StepDefinition, Writing, present};
use super::reader::StepReader;
use crate::app::{App, Miss};
use crate::call::{Call, Ending, Expect};
use crate::encode::encode;
use crate::play::{Player, check_writes};
use crate::term::flow;
use crate::value::Names;

/// Calls a zome function.
#[derive(Clone, Debug)]
pub struct CallStep {
    /// The function, its input and its caller.
    pub call: Box<Call>,
    /// What must hold of it. Unless one of these says how it fails, it must succeed.
    pub expected: Vec<Expect>,
    /// The name for its result.
    pub name: Option<String>,
}

#[rustfmt::skip]
const WORDS: Words = &[
    ("call", &[
        "by", "zome", "role", "input", "as", "on", "secret", "returns", "writes", "signals",
        "rejected", "fails", "fails_saying", "unauthorized", "writes_as", "same_for_all", "succeeds",
        "costs",
    ]),
    ("run_scheduled", &["by", "zome", "role", "as", "returns", "writes", "signals", "rejected", "fails", "fails_saying", "costs"]),
];

impl CallStep {
    pub(crate) fn has_costs(&self) -> bool {
        self.expected
            .iter()
            .any(|it| matches!(it, Expect::Costs(_)))
    }

    /// Whether every agent makes the call, and must get the same.
    pub(crate) fn is_compared(&self) -> bool {
        self.expected
            .iter()
            .any(|it| matches!(it, Expect::SameForAll))
    }
}

impl StepDefinition for CallStep {
    fn words() -> Words {
        WORDS
    }

    fn read(case: &mut StepReader<'_>, step: &WrittenStep<'_>) -> Option<Self> {
        let (call, expected, name) = case.call(step)?;
        Some(Self {
            call: call.into(),
            expected,
            name,
        })
    }

    fn write(&self, case: &Writing<'_>) -> StepFields {
        let call = &self.call;
        let mut fields = present([
            (self.word(), Some(quote(&call.function))),
            ("zome", call.zome.as_deref().map(quote)),
            ("role", call.role.as_ref().map(flow)),
            ("by", case.by(&call.by)),
            ("on", call.on.as_deref().map(quote)),
            ("secret", call.secret.as_ref().map(flow)),
            ("input", call.input.as_ref().map(flow)),
            ("as", self.name.as_deref().map(quote)),
            ("writes_as", call.writes_name.as_deref().map(quote)),
        ]);
        let yes = || "true".to_owned();
        fields.extend(self.expected.iter().map(|it| match it {
            Expect::Success => ("succeeds", yes()),
            Expect::Ending(Ending::Rejected(text)) => {
                ("rejected", text.as_deref().map_or_else(yes, quote))
            }
            Expect::Ending(Ending::Fails(Some(text))) => ("fails_saying", quote(text)),
            Expect::Ending(Ending::Fails(None)) => ("fails", yes()),
            Expect::Ending(Ending::Unauthorized) => ("unauthorized", yes()),
            Expect::Returns(pattern) => ("returns", flow(pattern)),
            Expect::Costs(pattern) => ("costs", flow(pattern)),
            Expect::Writes(pattern) => ("writes", flow(pattern)),
            Expect::Signals(pattern) => ("signals", flow(pattern)),
            Expect::SameForAll => ("same_for_all", yes()),
        }));
        fields
    }

    fn describe(&self) -> String {
        let Call {
            by, function, on, ..
        } = &*self.call;
        match on {
            _ if self.call.has_begun => format!("{by}'s {function} ends"),
            _ if self.call.is_scheduled => format!("{by}'s schedule runs {function}"),
            Some(on) => format!("{by} calls {on}'s {function}"),
            None => format!("{by} calls {function}"),
        }
    }

    fn play(&self, player: &mut Player) -> Checked {
        let made = player.call(&self.call)?;
        player.name_all(&made, self.name.as_deref());
        if !self
            .expected
            .iter()
            .any(|it| matches!(it, Expect::Ending(_)))
        {
            player.require_success(&made)?;
        }
        self.expected
            .iter()
            .try_for_each(|it| player.expect(&made, it))
    }

    fn word(&self) -> &'static str {
        WORDS[usize::from(self.call.is_scheduled)].0
    }

    fn preflight(&self, app: &App, names: &Names, origin: &Origin) -> Checked {
        let call = &self.call;
        for expected in &self.expected {
            if let Expect::Writes(pattern) = expected {
                check_writes(app, pattern).map_err(|it| it.into_failure(origin))?;
            }
        }
        let role = call.role.as_ref().map(|it| it.value(names)).transpose();
        let role = role.map_err(|it| it.into_failure(origin))?.flatten();
        let found = app.catalog.find(
            &call.function,
            call.zome.as_deref(),
            role.as_ref().and_then(|it| it.as_str()),
        );
        let zome = match found {
            Ok(zome) => zome,
            // The role is a result, which will settle it.
            Err(Miss::Ambiguous(_)) if call.role.is_some() && role.is_none() => return Ok(()),
            Err(miss @ (Miss::Ambiguous(_) | Miss::Unknown(_))) => {
                return Err(Failure::new(miss.into_message()).into());
            }
        };
        if !call.is_scheduled {
            let encoded = encode(
                &call.function,
                call.input.as_ref(),
                &zome.input(&call.function),
                names,
            );
            encoded.map_err(|it| it.into_failure(origin))?;
        }
        Ok(())
    }

    fn needs_scripted_network(&self, has_own_now: bool) -> Option<&'static str> {
        if self.call.is_scheduled {
            return Some("says when a scheduled function runs");
        } else if self.has_costs() {
            return Some("counts what a call costs");
        }
        let patterns = self.expected.iter().filter_map(|it| match it {
            Expect::Returns(term) | Expect::Signals(term) => Some(term),
            Expect::Success
            | Expect::Ending(_)
            | Expect::Writes(_)
            | Expect::Costs(_)
            | Expect::SameForAll => None,
        });
        super::clock::read_by(self.call.input.iter().chain(patterns), has_own_now)
    }

    fn tests_the_happ(&self) -> bool {
        true
    }

    fn fits_in_a_template(&self) -> bool {
        true
    }

    fn sees_deliveries(&self) -> bool {
        true
    }

    fn waits_for_the_last_call(&self) -> bool {
        false
    }

    fn result_name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}
