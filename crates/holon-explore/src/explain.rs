//! Turns a case that failed into a counterexample.

use dance_engine::explore::shrink;
use holon_cases::script::Script;

use crate::fixture::write_fixture;
use crate::generate::generate;
use crate::lanes::{Fault, Lanes};
use crate::predict::Plan;
use crate::report::TypesFrom;
use crate::setup::Setup;
use crate::symptoms::Symptom;
use crate::{Counterexample, Exploration, saved};

/// A failing case, as small as it would go.
pub(super) struct Shrunk {
    number: u64,
    script: Script,
    fixture: String,
    pub(super) fault: Fault,
    notes: Vec<String>,
}

/// Shrinks case `number`, which failed with `first`. A smaller one must have `symptom`.
pub(super) fn shrunk(
    setup: &Setup,
    lanes: &Lanes,
    number: u64,
    first: &Fault,
    symptom: &Symptom,
) -> Shrunk {
    let plan = generate(&setup.catalog, &setup.settings, number);
    let before = plan.script.statements.len();
    let is_same = |fault: &Fault| fault.symptoms.contains(symptom);
    let fails = |plan: &Plan| lanes.fault(&plan.case).as_ref().is_some_and(is_same);
    let (Plan { mut script, .. }, is_minimal) = shrink(&setup.catalog, plan, &fails);
    let fixture = write_fixture(&mut script);
    let statements = script.statements.len();
    let mut notes = vec![format!("shrunk from {before} statements to {statements}")];
    if !is_minimal {
        notes.push("shrinking ran out of time, so a smaller case may fail too".to_owned());
    }
    let fault = lanes.fault_of(&script).filter(is_same).unwrap_or_else(|| {
        notes.push("it does not fail every time; the failure shown is the first".to_owned());
        first.clone()
    });
    Shrunk {
        number,
        script,
        fixture,
        fault,
        notes,
    }
}

impl Exploration {
    /// Saves the case, if failures are saved, and says what a reader needs to play it.
    pub(super) fn explain(&self, setup: &Setup, shrunk: Shrunk) -> Counterexample {
        let Shrunk {
            number,
            mut script,
            fixture,
            fault,
            mut notes,
        } = shrunk;
        if setup.types_from == TypesFrom::Sample {
            script.description = "It needs dance_test::sample_schema().".to_owned();
            notes.push(
                "its Bootstrap needs .with_package_files(dance_test::sample_schema())".to_owned(),
            );
        }
        let mut file = None;
        match self
            .failures
            .as_ref()
            .map(|it| saved::save(it, &script, self.settings.seed, number))
        {
            Some(Ok(path)) => {
                notes.push(format!(
                    "saved as {}, which is replayed first from now on",
                    path.display()
                ));
                file = Some(path);
            }
            Some(Err(why)) => notes.push(why),
            None => {}
        }
        Counterexample {
            report: fault.report,
            fixture: Some(fixture),
            statements: script.statements.len(),
            file,
            notes,
        }
    }
}
