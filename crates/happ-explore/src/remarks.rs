//! What cases have come to beside findings: the chances of checks, and what could not be done.

use happ_cases::checks::Violation;
use happ_cases::comparison::{Compared, Unplayed};

#[derive(Default)]
pub(crate) struct Remarks {
    /// A check's word, for each time that it could have failed.
    pub(crate) chances: Vec<&'static str>,
    /// What could not be done, and why.
    pub(crate) troubles: Vec<(String, String)>,
    /// Why the new build could not play a case that the old one could.
    pub(crate) unplayed: Option<String>,
}

impl Remarks {
    /// Takes in how comparing `case` went, and gives its violations, each with the number of its step.
    pub(crate) fn take(
        &mut self,
        case: &str,
        judged: Result<Compared, Unplayed>,
    ) -> Vec<(usize, Violation)> {
        match judged {
            Ok(compared) => {
                self.chances.extend(compared.chances);
                let why = "its input comes from a result that differs between the builds";
                compared
                    .unmatched
                    .iter()
                    .for_each(|it| self.leave_out(&format!("a call of {it}"), why));
                return compared.violations;
            }
            Err(why @ Unplayed::OnTheOld(_)) => self.leave_out(case, &why.to_string()),
            Err(why @ Unplayed::OnTheNew(_)) => {
                self.unplayed = Some(format!("{case} could not be played: {why}"))
            }
        }
        Vec::new()
    }

    pub(crate) fn leave_out(&mut self, what: &str, why: &str) {
        self.troubles
            .push((format!("{what} was not compared"), why.to_owned()));
    }
}
