//! What stands in where `dance` is built without Holochain.

use std::path::{Path, PathBuf};

use crate::args::{HappOptions, Selection, no_conductor};
use crate::exit::Error;
use crate::report::Package;

pub struct Jobs;

impl Jobs {
    pub fn take(happ: Option<&Path>, _: &mut Vec<PathBuf>) -> Result<Self, Error> {
        happ.map_or(Ok(Self), |_| Err(no_conductor("--happ")))
    }

    pub fn is_empty(&self) -> bool {
        true
    }

    pub fn inputs(&mut self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub fn run(
        &mut self,
        _: Option<&Selection>,
        _: HappOptions,
        _: &dyn Fn(&str) -> Result<(), Error>,
    ) -> Result<Vec<Package>, Error> {
        Ok(Vec::new())
    }
}
