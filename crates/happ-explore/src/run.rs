//! Runs an exploration: the saved findings first, then generated cases.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use dance_engine::explore::Dice;
use dance_report::words::counted;
use dance_report::{CaseReport, Verdict};
use dance_source::Diagnostic;
use happ_cases::script::Script;
use happ_cases::suite::find_scripts;
use happ_cases::value::cut;
use sweet_stage::StageError;

use crate::error::ExploreError;
use crate::examples::learn_from;
use crate::explored_app::ExploredApp;
use crate::finding::Finding;
use crate::generator::Generator;
use crate::knowledge::Knowledge;
use crate::report::ExplorationReport;
use crate::saved;
use crate::saved::{FailingCase, Folder};
use crate::session::Session;
use crate::settings::Exploration;
use crate::triage::Findings;

const USUAL_TIME: Duration = Duration::from_secs(60);

/// By what could not be played: how often, and why it first could not.
type Troubles = BTreeMap<String, (usize, String)>;

impl Exploration {
    /// Replays the saved findings, and then plays generated cases. It goes on after a finding.
    pub fn run(&self) -> Result<ExplorationReport, ExploreError> {
        let folder = Folder(self.failures.clone());
        let (mut scripts, explored) = (folder.scripts()?, self.explored()?);
        for script in scripts.iter_mut().filter(|it| self.skips_a_call_of(it)) {
            script.skip_reason = Some("it calls a function that is skipped".to_owned());
        }
        let (mut knowledge, mut findings) = (
            Knowledge::new(explored.functions.len()),
            Findings::new(&explored, &folder),
        );
        let mut warnings = self.app.warnings();
        warnings.extend(self.learn_from_cases(&explored, &mut knowledge)?);
        let replayed = scripts.iter().filter(|it| it.skip_reason.is_none()).count();
        let replays = replay(scripts, &explored, &mut findings);
        let (started, mut troubles) = (Instant::now(), Troubles::new());
        let time = self.time.or(self.cases.is_none().then_some(USUAL_TIME));
        let (deadline, mut cases) = (time.and_then(|it| started.checked_add(it)), 0);
        let lost = |error: StageError| ExploreError::Network(error.to_string());
        while self.cases != Some(cases)
            && !dance_engine::interrupt::is_requested()
            && (cases == 0 || deadline.is_none_or(|it| Instant::now() < it))
            && !knowledge.those(|_| true).is_empty()
        {
            cases += 1;
            let (session, dice) = (
                Session::open(&explored, None).map_err(lost)?,
                Dice::new(self.seed, cases),
            );
            let played =
                Generator::new(&explored, &mut knowledge, session, dice, deadline).run(self.steps);
            findings
                .take(&played, &mut knowledge, deadline)
                .map_err(lost)?;
            for (what, why) in played.troubles {
                troubles.entry(what).or_insert((0, why)).0 += 1;
            }
            (self.on_progress)(cases, findings.confirmed.len());
        }
        warnings.extend(remarks(&explored, &findings, troubles));
        let mut personal = knowledge.those(|it| it.doubts > 0);
        personal.retain(|it| !findings.blames(&explored.functions[*it].name));
        let hanging = explored
            .functions
            .iter()
            .zip(&knowledge.functions)
            .filter(|it| it.1.hangs > 0);
        let coverage_counter = explored.context.coverage_counter.lock();
        Ok(ExplorationReport {
            name: self.app.happ.roles().join("+"),
            figures: self.app.catalog.figures(),
            seed: self.seed,
            agents: explored.agents.clone(),
            cases,
            calls: coverage_counter.calls(),
            elapsed: started.elapsed(),
            coverage: coverage_counter.coverage(&self.app),
            not_compared: personal
                .into_iter()
                .map(|it| explored.functions[it].title.clone())
                .collect(),
            findings: findings.confirmed.into_iter().map(Finding::of).collect(),
            hanging: hanging.map(|it| it.0.title.clone()).collect(),
            replayed,
            replays,
            warnings,
        })
    }

    /// Learns from the author's cases, and gives a warning for each file that cannot be read.
    pub(super) fn learn_from_cases(
        &self,
        explored: &ExploredApp,
        knowledge: &mut Knowledge,
    ) -> Result<Vec<Diagnostic>, ExploreError> {
        let mut warnings = Vec::new();
        for path in &self.examples {
            if !path.exists() {
                return Err(ExploreError::Settings(format!(
                    "{}: no such file or folder",
                    path.display()
                )));
            }
            let found = find_scripts(path);
            // A saved finding among them would change what a seed gives.
            for script in found.cases.iter().filter(|it| it.check.is_none()) {
                learn_from(script, explored, knowledge);
            }
            warnings.extend(found.broken.iter().map(|(file, _)| {
                let message =
                    format!("nothing was learnt from the case file `{file}`, which cannot be read");
                Diagnostic::warning(message).with_help("`dance test` says what is wrong with it")
            }));
        }
        Ok(warnings)
    }
}

/// Gives the reports of those that are no finding.
fn replay(
    scripts: Vec<Script>,
    explored: &ExploredApp,
    findings: &mut Findings<'_>,
) -> Vec<CaseReport> {
    let mut reports = Vec::new();
    for script in scripts {
        let (report, violations) = saved::play(&explored.context, script.clone());
        violations.iter().for_each(|it| _ = findings.allows(it));
        match saved::failing(&explored.context, violations)
            .filter(|_| report.verdict() == Verdict::Failed)
        {
            Some(violation) if findings.known(&violation).is_some() => {}
            Some(violation) => {
                _ = findings.add(
                    FailingCase::of_saved(&script, report, violation),
                    Vec::new(),
                )
            }
            None => reports.push(report),
        }
    }
    reports
}

fn remarks(explored: &ExploredApp, findings: &Findings<'_>, troubles: Troubles) -> Vec<Diagnostic> {
    let troubles = troubles.into_iter().map(|(what, (count, why))| {
        let times = counted(count, "time");
        Diagnostic::warning(format!(
            "{what} could not be played, {times}: {}",
            cut(&why, 300)
        ))
    });
    let unrepeatable = findings.unrepeatable.iter().map(|(title, violation)| {
        let message = format!(
            "{title} was seen, but not when its case was played again: {}",
            violation.sentence
        );
        Diagnostic::warning(message)
            .with_help("it may depend on the time, or on the order of hashes")
    });
    let allowances = (0..).zip(&explored.app().allowances);
    let idle = allowances
        .filter(|it| !findings.needed.contains(&it.0))
        .map(|(_, it)| {
            let (check, name, origin) = (it.check, &it.name, &it.origin);
            Diagnostic::warning(format!(
                "{origin}: nothing needed the allowance of {check} for {name}"
            ))
            .with_help("take it out, unless this run was too short or too narrow to get there")
        });
    troubles.chain(unrepeatable).chain(idle).collect()
}
