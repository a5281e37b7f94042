//! Plans a whole script, or says at which statement it cannot be planned.

use std::sync::Arc;

use dance_source::Origin;
use holons_core::TransactionContext;
use holons_model::HolonError;

use super::{Compiler, Script};
use crate::planning::DancesTestCase;

/// What the ledger refuses, at the author's line.
#[derive(Debug, thiserror::Error)]
#[error("{origin}: {why}")]
pub struct PlanError {
    pub(crate) origin: Origin,
    pub(crate) why: String,
}

impl PlanError {
    fn at(origin: &Origin, error: HolonError) -> Self {
        let (origin, why) = (origin.clone(), why_unplanned(error));
        Self { origin, why }
    }
}

/// An author's mistake comes as `InvalidParameter`, whose own name would tell them nothing.
pub(crate) fn why_unplanned(error: HolonError) -> String {
    if let HolonError::InvalidParameter(why) = error {
        return why;
    }
    error.to_string()
}

/// A fixture returns a `HolonError`.
impl From<PlanError> for HolonError {
    fn from(error: PlanError) -> Self {
        Self::InvalidParameter(error.to_string())
    }
}

impl Script {
    /// Plans and finalizes the case.
    pub fn compile(&self, context: &Arc<TransactionContext>) -> Result<DancesTestCase, PlanError> {
        let mut compiler = Compiler::new(self);
        let of_the_case = |error| PlanError::at(&self.origin, error);
        compiler.name_agents(self).map_err(of_the_case)?;
        let mut starts = vec![0];
        for statement in &self.statements {
            let added = compiler.add(statement);
            added.map_err(|error| PlanError::at(&statement.origin, error))?;
            starts.push(compiler.case.steps.len());
        }
        compiler.case.remarks = self.remarks.for_steps(&starts);
        (compiler.case.finalize(context, &compiler.ledger)).map_err(of_the_case)?;
        Ok(compiler.case)
    }
}
