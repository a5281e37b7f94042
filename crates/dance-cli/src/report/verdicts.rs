//! The line of each case. With no terminal it is printed as soon as its verdict is known, since a
//! log has no spinner to show that the run goes on. On a terminal the lines come in the cases' order.

use std::io::{self, IsTerminal};

use dance_report::CaseReport;
use dance_report::stored::Case;
use dance_report::text;

use crate::exit::Error;
use crate::terminal;

#[derive(Clone, Copy)]
pub struct Verdicts {
    /// Whether stdout is the text's, and not a report's.
    pub prints: bool,
    pub has_traces: bool,
}

impl Verdicts {
    /// Is given each report as its case ends.
    pub fn when_known(self, report: &CaseReport) {
        if !io::stdout().is_terminal() {
            // The run's last lines meet the same error, and tell of it.
            let _ = self.print(&Case::from(report));
        }
    }

    /// Is given every case in order, once all have ended.
    pub fn at_the_end(self, case: &Case) -> Result<(), Error> {
        match io::stdout().is_terminal() {
            true => self.print(case),
            false => Ok(()),
        }
    }

    fn print(self, case: &Case) -> Result<(), Error> {
        let trace = self.has_traces.then(|| text::trace(case));
        match self.prints {
            true => terminal::print(&(text::case(case) + &trace.unwrap_or_default())),
            false => Ok(()),
        }
    }
}
