//! One finding, as it is told.

use std::fmt;
use std::path::Path;

use dance_report::CaseReport;
use dance_report::stored::findings::Found;
use dance_source::plain;
use happ_cases::checks::allowance_line;

use crate::confirmed::ConfirmedFinding;

/// One fault of the hApp, with the shortest case that was found to show it.
#[derive(Clone, Debug)]
pub struct Finding {
    title: String,
    pub(super) found: Found,
    pub(super) report: CaseReport,
    /// What became of its file.
    remark: Option<String>,
}

impl Finding {
    pub(super) fn of(finding: ConfirmedFinding) -> Self {
        let (functions, aspects, scopes) =
            (finding.functions(), finding.aspects(), finding.scopes());
        let failing_case = finding.failing_case;
        let remark = failing_case
            .file
            .as_ref()
            .map(|file| match (file, failing_case.is_new) {
                (Ok(file), true) => format!("saved as {}", file.display()),
                (Ok(file), false) => format!("saved by an earlier run as {}", file.display()),
                (Err(why), _) => why.clone(),
            });
        let (title, file) = (
            failing_case.violation.title(),
            failing_case.file.and_then(Result::ok),
        );
        let found = Found {
            allowance: allowance_line(&failing_case.violation.check, &scopes),
            check: failing_case.violation.check,
            functions,
            aspects,
            is_of_holochain: failing_case.violation.is_of_holochain,
            sentence: failing_case.violation.sentence,
            details: failing_case.violation.details,
            source: failing_case.violation.source,
            case: failing_case.text,
            steps: failing_case.report.steps().len(),
            file: file.map(|it| it.to_string_lossy().into_owned()),
        };
        Self {
            title,
            found,
            report: failing_case.report,
            remark,
        }
    }

    /// The check that fails, such as `trap`, or the name of an invariant.
    pub fn check(&self) -> &str {
        &self.found.check
    }

    /// The function at fault. It is `validate` for a forged write, and empty for an invariant in Rust.
    pub fn function(&self) -> &str {
        self.found.functions.first().map_or("", String::as_str)
    }

    /// Whether its cause lies in Holochain. It then fails no exploration.
    pub fn is_of_holochain(&self) -> bool {
        self.found.is_of_holochain
    }

    /// The text of its case file.
    pub fn case(&self) -> &str {
        &self.found.case
    }

    /// How that case fails.
    pub fn report(&self) -> &CaseReport {
        &self.report
    }

    /// Where the case is saved, if it is.
    pub fn file(&self) -> Option<&Path> {
        self.found.file.as_deref().map(Path::new)
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = &self.found;
        match found.is_of_holochain {
            true => writeln!(f, "finding in Holochain: {}", plain(&found.check))?,
            false => writeln!(f, "finding: {}", plain(&self.title))?,
        }
        (found.source.iter().filter(|_| !found.is_of_holochain))
            .try_for_each(|it| writeln!(f, "  --> {}", plain(it)))?;
        let others = (found.functions.len() > 1)
            .then(|| format!("it also shows in {}", found.functions[1..].join(", ")));
        let aspects = (found.aspects.len() > 1)
            .then(|| format!("peers accept it for {}", found.aspects.join(", ")));
        for line in [&found.sentence]
            .into_iter()
            .chain(&found.details)
            .chain(&others)
            .chain(&aspects)
        {
            writeln!(f, "  {}", plain(line))?;
        }
        writeln!(f)?;
        let steps = found
            .case
            .lines()
            .skip_while(|it| it.trim() != "steps:")
            .skip(1);
        for line in steps {
            writeln!(f, "{}", plain(line.strip_prefix("  ").unwrap_or(line)))?;
        }
        (self.remark.iter()).try_for_each(|it| write!(f, "\n  {}", plain(it)))?;
        (found.allowance.iter()).try_for_each(|it| {
            write!(
                f,
                "\n  if it is intended, add this line under `allow:` in dance.yaml:\n    {}",
                plain(it)
            )
        })
    }
}
