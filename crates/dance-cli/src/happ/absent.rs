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

    pub fn sources(&mut self) -> Vec<PathBuf> {
        Vec::new()
    }

    pub fn build(&mut self) -> Result<(), Error> {
        Ok(())
    }

    pub fn has_outgrown_the_process(&self) -> bool {
        false
    }

    pub fn run(&mut self, _: Option<&Selection>, _: HappOptions) -> Result<Vec<Package>, Error> {
        Ok(Vec::new())
    }
}
