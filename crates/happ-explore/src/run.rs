//! Runs an exploration: the saved findings first, then generated cases.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use dance_report::{CaseReport, Verdict};
use dance_source::Diagnostic;
use happ_cases::checks::compares_builds;
use happ_cases::script::Script;
use happ_cases::suite::find_scripts;
use happ_cases::value::cut;

use crate::campaign::{Campaign, Tally};
use crate::corpus::Corpus;
use crate::error::ExploreError;
use crate::examples::learn_from_cases;
use crate::explored_app::ExploredApp;
use crate::finding::Finding;
use crate::knowledge::Knowledge;
use crate::planned_step::PlannedStep;
use crate::report::ExplorationReport;
use crate::saved::{self, FailingCase, Folder};
use crate::search::search;
use crate::settings::Exploration;
use crate::summary::summary;
use crate::triage::Findings;
use crate::written_cases;

const USUAL_TIME: Duration = Duration::from_secs(60);

impl Exploration {
    /// Replays the saved findings, and then plays generated cases. It goes on after a finding.
    pub fn run(&self) -> Result<ExplorationReport, ExploreError> {
        let folder = Folder(self.failures.clone());
        let (mut scripts, explored) = (folder.scripts()?, self.explored()?);
        self.mark_skipped(&mut scripts);
        scripts
            .iter_mut()
            .for_each(|it| skip_if_of_another_kind(it, &explored));
        let (mut warnings, mut findings) = (self.app.warnings(), Findings::new(&explored, &folder));
        let mut knowledge = Knowledge::new(explored.functions.len());
        let written = self.written_cases(&mut warnings)?;
        let mut earlier = learn_from_cases(&written, &explored, &mut knowledge);
        warnings.extend(explored.old.iter().flat_map(|it| it.app.build_warnings()));
        let corpus = Corpus(self.corpus.clone());
        let stored = corpus.plans(&explored, &mut warnings)?;
        let resumed = stored.len() as u64;
        earlier.extend(stored);
        let replayed = scripts.iter().filter(|it| it.skip_reason.is_none()).count();
        let replays = replay(scripts, &explored, &mut findings);

        let started = Instant::now();
        let (knowledge, mut tally) = self.search(
            &explored,
            &corpus,
            (written, earlier),
            knowledge,
            &mut findings,
        )?;
        tally
            .borne_out(&knowledge)
            .for_each(|it| findings.take(it, None));
        findings.retract(&knowledge);
        warnings.extend(remarks(&explored, &findings, &tally));
        let mut summary = summary(&explored, &knowledge, &findings, &tally);
        (summary.seed, summary.replayed, summary.resumed) = (self.seed, replayed as u64, resumed);
        let hanging = explored
            .functions
            .iter()
            .zip(knowledge.functions.iter())
            .filter(|it| it.1.hangs > 0);
        let findings = Vec::from_iter(findings.confirmed.into_iter().map(Finding::of));
        summary.findings = findings.iter().map(|it| it.found.clone()).collect();
        Ok(ExplorationReport {
            name: self.app.happ.roles().join("+"),
            figures: self.app.catalog.figures(),
            elapsed: started.elapsed(),
            coverage: tally.coverage.coverage(explored.app()),
            hanging: hanging.map(|it| it.0.title.clone()).collect(),
            unplayed: tally.unplayed,
            summary,
            findings,
            replays,
            warnings,
        })
    }

    /// Violations are looked into on this thread, in the order of their cases, while the others play on.
    fn search(
        &self,
        explored: &ExploredApp,
        corpus: &Corpus,
        (written, mut earlier): (Vec<Script>, Vec<Vec<PlannedStep>>),
        knowledge: Knowledge,
        findings: &mut Findings<'_>,
    ) -> Result<(Arc<Knowledge>, Tally), ExploreError> {
        let time = self.time.or(self.cases.is_none().then_some(USUAL_TIME));
        let [half_time, deadline] = [2, 1].map(|part| Instant::now().checked_add(time? / part));
        let ((sightings, seen), count) = (channel(), AtomicUsize::new(findings.confirmed.len()));
        earlier.retain(|plan| plan.iter().any(|it| it.as_call().is_some()));
        let campaign = Campaign {
            settings: self,
            explored,
            corpus,
            earlier: earlier.into_iter().map(Arc::from).collect(),
            half_time,
            deadline,
            sightings,
            findings: &count,
            tally: Default::default(),
        };
        // A case often waits for its conductors' threads, so one more keeps the cores busy.
        let threads = self
            .threads
            .unwrap_or_else(|| 1 + std::thread::available_parallelism().map_or(1, usize::from));
        let ended = std::thread::scope(|scope| {
            let searching = scope.spawn(move || {
                Ok::<_, sweet_stage::StageError>((
                    search(&campaign, knowledge, threads)?,
                    campaign.tally.into_inner(),
                ))
            });
            let written = (explored.old.as_ref())
                .map(|old| written_cases::compare(explored, old, written, findings));
            for sighting in seen {
                findings.take(sighting, deadline);
                count.store(findings.confirmed.len(), Ordering::Relaxed);
            }
            let (knowledge, mut tally): (_, Tally) = searching
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            if let Some((count, remarks)) = written {
                tally.written = count;
                tally.count(remarks);
            }
            Ok((knowledge, tally))
        });
        ended.map_err(|error: sweet_stage::StageError| ExploreError::Network(error.to_string()))
    }

    /// The author's cases. Each file that cannot be read gets a warning.
    pub(super) fn written_cases(
        &self,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<Script>, ExploreError> {
        let mut scripts = Vec::new();
        for path in &self.examples {
            if !path.exists() {
                return Err(ExploreError::Settings(format!(
                    "{}: no such file or folder",
                    path.display()
                )));
            }
            let found = find_scripts(path);
            // A saved finding among them would change what a seed gives.
            scripts.extend(found.cases.into_iter().filter(|it| it.check.is_none()));
            warnings.extend(found.broken.iter().map(|(file, _)| {
                let message =
                    format!("nothing was learnt from the case file `{file}`, which cannot be read");
                Diagnostic::warning(message).with_help("`dance test` says what is wrong with it")
            }));
        }
        self.mark_skipped(&mut scripts);
        Ok(scripts)
    }

    fn mark_skipped(&self, scripts: &mut [Script]) {
        for script in scripts.iter_mut().filter(|it| self.skips_a_call_of(it)) {
            script.skip_reason = Some("it calls a function that is skipped".to_owned());
        }
    }
}

/// A saved finding is replayed only by the kind of exploration that can find it.
fn skip_if_of_another_kind(script: &mut Script, explored: &ExploredApp) {
    let reason = match (
        &explored.old,
        script.check.as_deref().is_some_and(compares_builds),
    ) {
        (Some(old), true) if old.is_that_of(script) => return,
        (None, false) => return,
        (Some(_), _) => "it does not compare these two builds",
        (None, true) => "it compares two builds",
    };
    script.skip_reason = Some(reason.to_owned());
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
        match saved::failing(
            &explored.context,
            violations,
            script.name.rsplit(": ").next().unwrap_or_default(),
        )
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

fn remarks(explored: &ExploredApp, findings: &Findings<'_>, tally: &Tally) -> Vec<Diagnostic> {
    let troubles = tally.troubles.iter().map(|(what, (count, why))| {
        let times = if *count > 1 {
            format!(", {count} times")
        } else {
            String::new()
        };
        Diagnostic::warning(format!("{what}{times}: {}", cut(why, 300)))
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
        .filter(|it| {
            !findings.needed.contains(&it.0)
                && compares_builds(it.1.check) == explored.old.is_some()
        })
        .map(|(_, it)| {
            let (check, name, origin) = (it.check, &it.name, &it.origin);
            Diagnostic::warning(format!(
                "{origin}: nothing needed the allowance of {check} for {name}"
            ))
            .with_help("take it out, unless this run was too short or too narrow to get there")
        });
    troubles.chain(unrepeatable).chain(idle).collect()
}
