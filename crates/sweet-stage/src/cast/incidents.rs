//! What our own ribosome has seen of a scripted network's zomes.

use std::collections::BTreeSet;

use super::Cast;
use crate::data::{Incident, Site};
use crate::error::Result;

impl Cast {
    /// What has gone wrong in the zomes since this was last asked, oldest first, and up to a hundred
    /// of each kind. Unless the network is scripted, only failed callbacks and misdirected calls are seen.
    pub fn take_incidents(&self) -> Result<Vec<Incident>> {
        Ok(std::mem::take(&mut self.group()?.router.incidents.lock()))
    }

    /// The innermost function of each call that is running now. Peers' validation is not seen.
    pub fn running(&self) -> Result<Vec<Site>> {
        Ok(self.group()?.router.running())
    }

    /// Whether peers are validating a delivery of a scripted network now.
    pub fn is_delivering(&self) -> Result<bool> {
        Ok(self.group()?.delivering.try_lock().is_err())
    }

    /// The imports that zomes have called since the lease began, as in `__hc__get_1`.
    pub fn host_functions_called(&self) -> Result<BTreeSet<&'static str>> {
        Ok(self.group()?.router.host_calls.lock().clone())
    }
}
