//! Runs an exploration: the saved findings first, then generated cases.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use dance_engine::explore::Dice;
use dance_report::words::counted;
use dance_report::{CaseReport, Verdict};
use dance_source::Diagnostic;
use happ_cases::step::Script;
use happ_cases::suite::find_scripts;
use happ_cases::value::cut;
use sweet_stage::StageError;

use crate::director::Director;
use crate::error::ExploreError;
use crate::examples::learn_from;
use crate::finding::Finding;
use crate::ground::Ground;
use crate::inquiry::Findings;
use crate::lore::Lore;
use crate::report::ExplorationReport;
use crate::saved;
use crate::saved::{Folder, Proof};
use crate::session::Session;
use crate::settings::Exploration;

const USUAL_TIME: Duration = Duration::from_secs(60);

/// By what could not be played: how often, and why it first could not.
type Troubles = BTreeMap<String, (usize, String)>;

impl Exploration {
    /// Replays the saved findings, and then plays generated cases. It goes on after a finding.
    pub fn run(&self) -> Result<ExplorationReport, ExploreError> {
        let folder = Folder(self.failures.clone());
        let (mut scripts, ground) = (folder.scripts()?, self.ground()?);
        for script in scripts.iter_mut().filter(|it| self.skips_a_call_of(it)) {
            script.skip_reason = Some("it calls a function that is skipped".to_owned());
        }
        let (mut lore, mut findings) = (
            Lore::new(ground.functions.len()),
            Findings::new(&ground, &folder),
        );
        let mut warnings = self.app.warnings();
        warnings.extend(self.study(&ground, &mut lore)?);
        let replayed = scripts.iter().filter(|it| it.skip_reason.is_none()).count();
        let replays = replay(scripts, &ground, &mut findings);
        let (started, mut troubles) = (Instant::now(), Troubles::new());
        let time = self.time.or(self.cases.is_none().then_some(USUAL_TIME));
        let (deadline, mut cases) = (time.and_then(|it| started.checked_add(it)), 0);
        let lost = |error: StageError| ExploreError::Network(error.to_string());
        while self.cases != Some(cases)
            && (cases == 0 || deadline.is_none_or(|it| Instant::now() < it))
            && !lore.those(|_| true).is_empty()
        {
            cases += 1;
            let (session, dice) = (
                Session::open(&ground, None).map_err(lost)?,
                Dice::new(self.seed, cases),
            );
            let played = Director::new(&ground, &mut lore, session, dice, deadline).run(self.steps);
            findings.take(&played, &mut lore, deadline).map_err(lost)?;
            for (what, why) in played.troubles {
                troubles.entry(what).or_insert((0, why)).0 += 1;
            }
            (self.on_progress)(cases, findings.discoveries.len());
        }
        warnings.extend(remarks(&ground, &findings, troubles));
        let mut personal = lore.those(|it| it.doubts > 0);
        personal.retain(|it| !findings.blames(&ground.functions[*it].name));
        let hanging = ground
            .functions
            .iter()
            .zip(&lore.functions)
            .filter(|it| it.1.hangs > 0);
        let tally = ground.venue.tally.lock();
        Ok(ExplorationReport {
            name: self.app.happ.roles().join("+"),
            figures: self.app.catalog.figures(),
            seed: self.seed,
            agents: ground.agents.clone(),
            cases,
            calls: tally.calls(),
            elapsed: started.elapsed(),
            coverage: tally.coverage(&self.app),
            not_compared: personal
                .into_iter()
                .map(|it| ground.functions[it].title.clone())
                .collect(),
            findings: findings.discoveries.into_iter().map(Finding::of).collect(),
            hanging: hanging.map(|it| it.0.title.clone()).collect(),
            replayed,
            replays,
            warnings,
        })
    }

    /// Learns from the author's cases, and gives a warning for each file that cannot be read.
    pub(super) fn study(
        &self,
        ground: &Ground,
        lore: &mut Lore,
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
                learn_from(script, ground, lore);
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
fn replay(scripts: Vec<Script>, ground: &Ground, findings: &mut Findings<'_>) -> Vec<CaseReport> {
    let mut reports = Vec::new();
    for script in scripts {
        let (report, breaches) = saved::play(&ground.venue, script.clone());
        breaches.iter().for_each(|it| _ = findings.allows(it));
        match saved::failing(&ground.venue, breaches)
            .filter(|_| report.verdict() == Verdict::Failed)
        {
            Some(breach) if findings.known(&breach).is_some() => {}
            Some(breach) => _ = findings.add(Proof::of_saved(&script, report, breach), Vec::new()),
            None => reports.push(report),
        }
    }
    reports
}

fn remarks(ground: &Ground, findings: &Findings<'_>, troubles: Troubles) -> Vec<Diagnostic> {
    let troubles = troubles.into_iter().map(|(what, (count, why))| {
        let times = counted(count, "time");
        Diagnostic::warning(format!(
            "{what} could not be played, {times}: {}",
            cut(&why, 300)
        ))
    });
    let elusive = findings.elusive.iter().map(|(title, breach)| {
        let message = format!(
            "{title} was seen, but not when its case was played again: {}",
            breach.sentence
        );
        Diagnostic::warning(message)
            .with_help("it may depend on the time, or on the order of hashes")
    });
    let allowances = (0..).zip(&ground.app().allowances);
    let idle = allowances
        .filter(|it| !findings.needed.contains(&it.0))
        .map(|(_, it)| {
            let (check, name, origin) = (it.check.word(), &it.name, &it.origin);
            Diagnostic::warning(format!(
                "{origin}: nothing needed the allowance of {check} for {name}"
            ))
            .with_help("take it out, unless this run was too short or too narrow to get there")
        });
    troubles.chain(elusive).chain(idle).collect()
}
