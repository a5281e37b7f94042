//! A run as it is printed.

use anstyle::Style;
use dance_source::{DiagnosticLevel, plain};

use super::style::{BAD, BOLD, CAUTION, DIM, GOOD};
use crate::Verdict;
use crate::causes::others_alike;
use crate::stored::run::{Case, Package, Run, StoredDiagnostic};
use crate::words::{
    DIAGNOSTICS_SHOWN, counted, duration, failures, figures, lower_bound, shown_diagnostics,
    unshown_diagnostics, verdict_count,
};

/// A package's figures and what is wrong in its files.
pub fn package(package: &Package) -> String {
    let name = plain(&package.name);
    let mut lines = vec![match package.loaded.is_some() || package.happ.is_some() {
        true => format!("{BOLD}{name}{BOLD:#}: {}", figures(package)),
        false => format!("{BOLD}{name}{BOLD:#}: {BAD}{}{BAD:#}", figures(package)),
    }];
    let shown = shown_diagnostics(package);
    lines.extend(shown.map(|it| diagnostic(it) + "\n"));
    lines.extend(unshown_diagnostics(package));
    lines.join("\n")
}

/// The warnings of a package's cases.
pub fn warnings(warnings: &[StoredDiagnostic]) -> String {
    let shown = warnings.iter().take(DIAGNOSTICS_SHOWN);
    let mut blocks = Vec::from_iter(shown.map(|it| format!("\n{}", diagnostic(it))));
    let more = warnings.len() - blocks.len();
    blocks.extend((more > 0).then(|| format!("\nand {more} more; --json has them all")));
    blocks.join("\n")
}

fn diagnostic(diagnostic: &StoredDiagnostic) -> String {
    let style = match diagnostic.level {
        DiagnosticLevel::Error => BAD,
        DiagnosticLevel::Warning => CAUTION,
        DiagnosticLevel::Note => BOLD,
    };
    match diagnostic.text.split_once(':') {
        Some((level, rest)) => format!("{style}{level}{style:#}:{rest}"),
        None => diagnostic.text.clone(),
    }
}

/// One line for a case.
pub fn case(case: &Case) -> String {
    let (style, label) = match case.verdict {
        Verdict::Passed => (GOOD, "ok"),
        Verdict::Failed => (BAD, "FAILED"),
        Verdict::TimedOut => (BAD, "TIMEOUT"),
        Verdict::Skipped => (CAUTION, "skipped"),
        Verdict::NeedsConductor => (CAUTION, "not run"),
    };
    let reason = plain(case.reason.as_deref().unwrap_or_default());
    let remark = match case.verdict {
        Verdict::Skipped => reason.into_owned(),
        Verdict::NeedsConductor => format!("needs --lane conductor: {reason}"),
        Verdict::Passed | Verdict::Failed | Verdict::TimedOut => duration(case.seconds),
    };
    let name = plain(&case.name);
    format!("  {style}{label:<7}{style:#} {name} {DIM}({remark}){DIM:#}")
}

/// The first failure of each cause in full, then the totals.
pub fn conclusion(run: &Run) -> String {
    let mut text = String::new();
    for group in failures(run) {
        let others = group[1..].iter().map(|(_, case)| case);
        let others = others.map(|it| (&*it.name, it.failed_at().map(ToString::to_string)));
        text += &format!("\n{}{}\n", failure(group[0].1), others_alike(others));
    }
    if let Some(problem) = &run.problem {
        text += &format!("\n{BAD}error{BAD:#}: {}\n", plain(problem));
    }
    let (style, word) = if run.passed {
        (GOOD, "ok")
    } else {
        (BAD, "FAILED")
    };
    let (summary, time) = (summary(run), duration(run.seconds));
    let lane = match run.packages.iter().all(|it| it.happ.is_some()) {
        true => String::new(),
        false => format!("{} lane, ", run.lane),
    };
    format!("{text}\n{style}{word}{style:#}: {summary} ({lane}{time})")
}

fn failure(case: &Case) -> String {
    let styled = case.text.lines().enumerate().map(|(index, line)| {
        let style = match line {
            _ if index == 0 => BAD,
            _ if line.starts_with("   expected  ") => GOOD,
            _ if line.starts_with("   found     ") => BAD,
            _ if line.starts_with("     ") => DIM,
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}")
    });
    styled.collect::<Vec<_>>().join("\n")
}

fn summary(run: &Run) -> String {
    let (totals, all) = (
        &run.totals,
        run.packages.iter().filter(|it| it.happ.is_none()).count(),
    );
    let loaded = run.packages.iter().filter(|it| it.loaded.is_some()).count();
    let mut files = vec![match loaded == all {
        true => format!("{} loaded", counted(all, "package")),
        false => format!("{loaded} of {} loaded", counted(all, "package")),
    }];
    files.retain(|_| all > 0 || run.packages.is_empty());
    let bound = lower_bound(run.packages.iter().flat_map(|it| &it.diagnostics));
    files.extend((totals.errors > 0).then(|| bound.to_owned() + &counted(totals.errors, "error")));
    files.extend((totals.warnings > 0).then(|| counted(totals.warnings, "warning")));
    if totals.errors == 0 && run.packages.iter().any(|it| !it.sound) {
        files.push("which --strict refuses".to_owned());
    }
    let verdicts: Vec<_> = totals.verdicts().map(verdict_count).collect();
    let cases = match totals.cases() {
        0 => "no cases".to_owned(),
        count => format!("{}: {}", counted(count, "case"), verdicts.join(", ")),
    };
    match files.is_empty() {
        true => cases,
        false => format!("{}; {cases}", files.join(", ")),
    }
}
