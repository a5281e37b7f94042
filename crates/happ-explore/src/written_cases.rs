//! Holds the author's own cases against the old build, each whole and with its own settings.

use dance_engine::case_file::write_case;
use happ_cases::checks::Violation;
use happ_cases::comparison::Comparison;
use happ_cases::script::Script;
use happ_cases::steps::{AtOnce, StepKind, fields_of};

use crate::examples::plan_of;
use crate::explored_app::ExploredApp;
use crate::old_build::OldBuild;
use crate::remarks::Remarks;
use crate::saved::{self, FailingCase};
use crate::triage::{Findings, Sighting};

/// Gives how many were compared.
pub(super) fn compare(
    explored: &ExploredApp,
    old: &OldBuild,
    scripts: Vec<Script>,
    findings: &mut Findings<'_>,
) -> (u64, Remarks) {
    let (mut count, mut remarks) = (0, Remarks::default());
    for script in scripts
        .into_iter()
        .take_while(|_| !dance_engine::interrupt::is_requested())
    {
        let has_builds = script.happ.is_some() || script.has_step(StepKind::is_an_upgrade);
        let case = format!("the case {:?}", script.name);
        if let Some(why) = script
            .skip_reason
            .as_deref()
            .or(has_builds.then_some("it names builds of its own"))
        {
            remarks.leave_out(&case, why);
            continue;
        }
        let script = old.starting(script);
        let judged = Comparison::new(&explored.context).judge(&script, 0);
        count += u64::from(judged.is_ok());
        for function in judged.iter().flat_map(|it| &it.unfit) {
            remarks.leave_out(
                &format!("a call of {function} in your cases"),
                "no client of the old build could make it",
            );
        }
        for (step, violation) in remarks.take(&case, judged) {
            take(
                explored,
                up_to(&script, step, &violation),
                violation,
                findings,
            );
        }
    }
    (count, remarks)
}

/// The case is shrunk if a generated one can stand for it, and is otherwise told as it is.
fn take(explored: &ExploredApp, script: Script, violation: Violation, findings: &mut Findings<'_>) {
    if findings.allows(&violation) || findings.known(&violation).is_some() {
        return;
    }
    let plan = Vec::from_iter(plan_of(&script, explored).into_iter().map(|it| (it, true)));
    findings.take(
        Sighting {
            plan,
            violation: violation.clone(),
            has_agreed: false,
        },
        None,
    );
    if findings.known(&violation).is_some() {
        return;
    }
    let (report, violations) = saved::play(&explored.context, script.clone());
    let title = violation.title();
    // It is not seen again if it is chance.
    let Some(mut violation) =
        saved::failing(&explored.context, violations, &title).filter(|it| it.title() == title)
    else {
        findings.by_chance.insert(violation.function);
        return;
    };
    violation.details.push(format!(
        "this is in your case {:?}, at {}",
        script.name, script.origin
    ));
    let steps = Vec::from_iter(script.steps.into_iter().map(|it| it.kind));
    let text = write_case(&script.name, [], &fields_of(&steps, script.agents.len()));
    findings.add(
        FailingCase {
            violation,
            report,
            text,
            file: None,
            is_new: false,
        },
        Vec::new(),
    );
}

/// The case up to the step of this number, with the violation's check in the place of what it expects.
fn up_to(script: &Script, step: usize, violation: &Violation) -> Script {
    let mut script = Script {
        check: Some(violation.check.clone()),
        allowed: Vec::new(),
        ..script.clone()
    };
    script.steps.truncate(step);
    script.setup = 0;
    for step in &mut script.steps {
        if let StepKind::Call(call) = &mut step.kind {
            call.expected.clear();
        } else if let StepKind::AtOnce(AtOnce(calls)) = &mut step.kind {
            calls.iter_mut().for_each(|it| it.0.expected.clear());
        }
    }
    script
}
