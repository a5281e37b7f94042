//! A run as it is printed.

use clap::builder::styling::Style;

use super::run::{Case, Diagnostic, Level, Package, Run, Verdict};
use crate::terminal::{BAD, BOLD, CAUTION, DIM, GOOD, plain};

pub const DIAGNOSTICS_SHOWN: usize = 100;

/// A package's figures and what is wrong in its files.
pub fn package(package: &Package) -> String {
    let name = plain(&package.name);
    let mut lines = vec![match package.loaded {
        Some(_) => format!("{BOLD}{name}{BOLD:#}: {}", figures(package)),
        None => format!("{BOLD}{name}{BOLD:#}: {BAD}{}{BAD:#}", figures(package)),
    }];
    let shown = package.diagnostics.iter().take(DIAGNOSTICS_SHOWN);
    lines.extend(shown.map(|it| diagnostic(it) + "\n"));
    lines.extend(unshown_diagnostics(package));
    lines.join("\n")
}

pub fn figures(package: &Package) -> String {
    match &package.loaded {
        Some(loaded) => format!("{} holons, {} links", loaded.holons, loaded.links),
        None => "not loaded".to_owned(),
    }
}

pub fn unshown_diagnostics(package: &Package) -> Option<String> {
    let rest = package.diagnostics.get(DIAGNOSTICS_SHOWN..)?;
    let listed = rest.iter().filter(|it| it.unlisted.is_none()).count();
    let more: usize = rest.iter().map(|it| it.unlisted.unwrap_or(1)).sum();
    let bound = lower_bound(rest);
    (more > 0).then(|| match more == listed && bound.is_empty() {
        true => format!("and {more} more; --json has them all"),
        false => format!("and {bound}{more} more; --json has {listed} of them"),
    })
}

/// The words before a count of these, if reading stopped and more may follow.
fn lower_bound<'a>(diagnostics: impl IntoIterator<Item = &'a Diagnostic>) -> &'static str {
    match diagnostics.into_iter().any(|it| it.unlisted == Some(0)) {
        true => "at least ",
        false => "",
    }
}

fn diagnostic(diagnostic: &Diagnostic) -> String {
    let style = match diagnostic.level {
        Level::Error => BAD,
        Level::Warning => CAUTION,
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
        _ => duration(case.seconds),
    };
    let name = plain(&case.name);
    format!("  {style}{label:<7}{style:#} {name} {DIM}({remark}){DIM:#}")
}

/// Every failure in full, then the totals.
pub fn conclusion(run: &Run) -> String {
    let cases = run.packages.iter().flat_map(|it| &it.cases);
    let failures = cases.filter(|it| it.verdict.is_failure());
    let mut text: String = failures.map(|it| format!("\n{}\n", failure(it))).collect();
    if let Some(problem) = &run.problem {
        text += &format!("\n{BAD}error{BAD:#}: {}\n", plain(problem));
    }
    let (style, word) = if run.passed {
        (GOOD, "ok")
    } else {
        (BAD, "FAILED")
    };
    let (summary, time) = (summary(run), duration(run.seconds));
    format!(
        "{text}\n{style}{word}{style:#}: {summary} ({} lane, {time})",
        run.lane
    )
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
    let (totals, all) = (&run.totals, run.packages.len());
    let loaded = run.packages.iter().filter(|it| it.loaded.is_some()).count();
    let mut files = vec![match loaded == all {
        true => format!("{} loaded", counted(all, "package")),
        false => format!("{loaded} of {} loaded", counted(all, "package")),
    }];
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
    format!("{}; {cases}", files.join(", "))
}

pub fn verdict_count((verdict, count): (Verdict, usize)) -> String {
    match verdict {
        Verdict::NeedsConductor if count > 1 => format!("{count} need a conductor"),
        _ => format!("{count} {}", verdict.words()),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.000995 => format!("{:.2} ms", seconds * 1e3),
        ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}
