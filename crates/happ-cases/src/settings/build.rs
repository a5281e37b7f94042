//! The part of `dance.yaml` that is needed before the zomes are built.

use std::path::{Path, PathBuf};

use dance_engine::case_file::{MANIFEST_NAMES, manifest_in};
use dance_source::yaml::{self, Node};

use super::fields::FIELDS;
use crate::app::AppError;
use crate::app::sources::resolved;

#[derive(Default)]
pub(crate) struct BuildSettings {
    /// A line for the shell, and the folder in which it is run.
    pub command: Option<(String, PathBuf)>,
    pub happ: Option<PathBuf>,
    /// The files of the extra coordinators.
    pub coordinators: Vec<PathBuf>,
}

impl BuildSettings {
    /// Those of `manifest`, or else the hApp's own. They have no command if that builds another hApp.
    pub(crate) fn of(happ: Option<&Path>, manifest: Option<&Path>) -> Result<Self, AppError> {
        let own = happ.and_then(
            |it| match MANIFEST_NAMES.iter().any(|name| it.ends_with(name)) {
                true => Some(it.to_owned()),
                false => manifest_in(it).ok().flatten(),
            },
        );
        let (of_happ, of_cases) = (own.as_deref().map(Self::read), manifest.map(Self::read));
        let (of_happ, mut settings) = (
            of_happ.transpose()?,
            of_cases.transpose()?.unwrap_or_default(),
        );
        if let Some(of_happ) = of_happ {
            settings.command = of_happ.command;
            settings.coordinators.extend(of_happ.coordinators);
        } else if let (Some(happ), Some(named)) = (happ, &settings.happ)
            && !resolved(named).starts_with(resolved(happ))
        {
            settings.command = None;
        }
        Ok(settings)
    }

    fn read(manifest: &Path) -> Result<Self, AppError> {
        let read = yaml::read_file(manifest, |reader, root| {
            let fields = reader.versioned(root, FIELDS)?;
            let file = |node: &Node| match node.text() {
                Some(_) => reader.path(node),
                None => reader.path(
                    &reader
                        .pairs(node)
                        .iter()
                        .find(|it| it.0.text() == Some("path"))?
                        .1,
                ),
            };
            let folder = manifest.parent().unwrap_or(manifest).to_owned();
            Some(Self {
                command: fields
                    .get("build")
                    .and_then(|it| reader.name(it))
                    .map(|it| (it.to_owned(), folder)),
                happ: fields.get("happ").and_then(|it| reader.path(it)),
                coordinators: fields
                    .pairs("coordinators")
                    .iter()
                    .filter_map(|it| file(&it.1))
                    .collect(),
            })
        });
        read.map_err(AppError::Settings)
    }
}
