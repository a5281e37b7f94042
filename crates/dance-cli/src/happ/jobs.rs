//! Sorts a command's paths by the hApp that their cases are played on.

use std::path::{Path, PathBuf};

use happ_cases::project::{self, ZomeSources};
use happ_paths::{happ_around, happ_of_cases, manifest_for};

use super::job::Job;
use super::zome_log::{self, ZomeLog};
use super::zomes;
use crate::args::{HappOptions, Selection};
use crate::exit::Error;
use crate::report::Package;

pub struct Jobs {
    /// Each with its hApp, unless a `dance.yaml` names that.
    paths: Vec<(Option<PathBuf>, PathBuf)>,
    jobs: Vec<Job>,
    log: Option<ZomeLog>,
}

impl Jobs {
    /// Takes from `paths` those that are played on a hApp: all of them if `happ` is given.
    pub fn take(happ: Option<&Path>, paths: &mut Vec<PathBuf>) -> Result<Self, Error> {
        paths.extend(
            happ.filter(|_| paths.is_empty())
                .map(project::default_cases),
        );
        let mut own = Vec::new();
        paths.retain(|path| {
            let found = match happ {
                Some(happ) => Some((Some(happ.to_owned()), path.clone())),
                None if happ_of_cases(path).is_none() => None,
                None => Some(match happ_around(path) {
                    Some((happ, cases)) => (Some(happ), cases),
                    None => (None, path.clone()),
                }),
            };
            found.map(|it| own.push(it)).is_none()
        });
        let log = (!own.is_empty()).then(zome_log::capture).transpose();
        let log = log.map_err(|source| Error::System {
            action: "keep the zomes' log",
            source,
        })?;
        Ok(Self {
            paths: own,
            jobs: Vec::new(),
            log,
        })
    }

    /// Before each run, since a `dance.yaml` may come or go during a watch.
    fn sort(&mut self) -> impl Iterator<Item = &mut Job> {
        self.jobs.iter_mut().for_each(|it| it.paths.clear());
        for (happ, path) in &self.paths {
            for path in [vec![path.clone()], project::folders_with_settings(path)].concat() {
                let manifest = manifest_for(&path).map(|it| it.0);
                match self
                    .jobs
                    .iter_mut()
                    .find(|it| (&it.happ, &it.manifest) == (happ, &manifest))
                {
                    Some(job) => job.paths.push(path),
                    None => self.jobs.push(Job::new(happ.clone(), manifest, path)),
                }
            }
        }
        self.jobs.retain(|it| !it.paths.is_empty());
        self.jobs.iter_mut()
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    /// The files and folders that a run reads.
    pub fn inputs(&mut self) -> Vec<PathBuf> {
        self.sort().flat_map(Job::inputs).collect()
    }

    /// The files that a build reads.
    pub fn sources(&mut self) -> Vec<PathBuf> {
        let each = self.sort().flat_map(|job| {
            let sources = ZomeSources::find(job.happ.as_deref(), job.manifest.as_deref());
            sources
                .map_or(Vec::new(), |it| it.files())
                .into_iter()
                .chain(job.manifest.clone())
        });
        each.collect()
    }

    pub fn build(&mut self) -> Result<(), Error> {
        for job in self.sort() {
            job.was_built = zomes::build(job.happ.as_deref(), job.manifest.as_deref())?;
        }
        Ok(())
    }

    /// Whether a hApp has changed so that going on would cost memory which Holochain never frees.
    pub fn has_outgrown_the_process(&self) -> bool {
        self.jobs.iter().any(|it| it.needs_new_conductors)
    }

    pub fn run(
        &mut self,
        selection: Option<&Selection>,
        options: HappOptions,
    ) -> Result<Vec<Package>, Error> {
        let log = self.log.clone();
        self.sort()
            .map(|job| job.run(selection, options, log.clone()))
            .collect()
    }
}
