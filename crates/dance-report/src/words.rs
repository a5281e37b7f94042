//! Figures in the words that every form of a report uses.

use crate::Verdict;
use crate::causes::by_cause;
use crate::stored::run::{Case, Package, Run, StoredDiagnostic};

/// How many diagnostics of one list are printed.
pub const DIAGNOSTICS_SHOWN: usize = 100;

pub(crate) fn figures(package: &Package) -> String {
    match (&package.happ, &package.loaded) {
        (Some(it), _) => {
            let all = [
                (it.roles, "role"),
                (it.zomes, "zome"),
                (it.functions, "function"),
            ];
            all.map(|(count, noun)| counted(count, noun)).join(", ")
        }
        (None, loaded) => {
            let size = match loaded {
                Some(it) => Some(format!("{} holons, {} links", it.holons, it.links)),
                None => (!package.sound).then(|| "not loaded".to_owned()),
            };
            let core = package.core.iter().map(|it| format!("on {it}"));
            Vec::from_iter(size.into_iter().chain(core)).join(", ")
        }
    }
}

/// The first of a package's errors and warnings, then the first of its notes.
pub(crate) fn shown_diagnostics(package: &Package) -> impl Iterator<Item = &StoredDiagnostic> {
    let lists = [&package.diagnostics, &package.notes];
    lists
        .into_iter()
        .flat_map(|it| it.iter().take(DIAGNOSTICS_SHOWN))
}

pub(crate) fn unshown_diagnostics(package: &Package) -> Option<String> {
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
pub(crate) fn lower_bound<'a>(
    diagnostics: impl IntoIterator<Item = &'a StoredDiagnostic>,
) -> &'static str {
    match diagnostics.into_iter().any(|it| it.unlisted == Some(0)) {
        true => "at least ",
        false => "",
    }
}

pub(crate) fn verdict_count((verdict, count): (Verdict, usize)) -> String {
    match verdict {
        Verdict::NeedsConductor if count > 1 => format!("{count} need a conductor"),
        _ => format!("{count} {}", verdict.words()),
    }
}

/// A count and its noun, as `1 step` or `2 steps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A time in milliseconds, or from one second on in seconds.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.000995 => format!("{:.2} ms", seconds * 1e3),
        ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

/// A failure in one line.
pub(crate) fn headline(case: &Case) -> Option<String> {
    let failure = case.failure.as_ref()?;
    let differs = failure.differences.first().map(|it| {
        let (path, expected, found) = (it.path(), &it.expected, &it.found);
        format!("{path}: expected {expected}, found {found}")
    });
    differs.or_else(|| Some(failure.message.as_ref()?.lines().next()?.to_owned()))
}

/// The failed cases in groups of one cause, each with the places of its package and of itself.
pub(crate) fn failures(run: &Run) -> Vec<Vec<((usize, usize), &Case)>> {
    let cases = run.packages.iter().enumerate().flat_map(|(package, its)| {
        let cases = its.cases.iter().enumerate();
        cases.map(move |(number, case)| ((package, number), case))
    });
    let failed = cases.filter(|it| it.1.verdict.is_failure());
    by_cause(failed.map(|it| (it.1.cause.clone(), it)))
}
