//! Loads one package on Core and its dependencies, and says what is wrong with it.

use std::collections::HashSet;
use std::sync::Arc;

use dance_report::{CoreUsed, Lane};
use dance_source::Diagnostic;
use dance_source::yaml::shown;
use holon_cases::bootstrap::{Bootstrap, init_test_runtime};
use holon_cases::diagnosis::CORE_HINT;
use holon_cases::space::{BootstrapError, LoadFigures, SchemaSource, core_for, is_bundled};
use holons_client::lint_descriptors;
use holons_happ::COORDINATOR_ZOME;
use holons_model::ContentSet;

use super::PackageSet;
use super::closure::{Blocked, Closure};
use super::source::{Content, Source};

type Errors = Vec<Diagnostic>;

/// What is known of a package whether or not it loads.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) core: Option<CoreUsed>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl PackageSet {
    pub(super) fn load(
        &self,
        package: usize,
        base: &Bootstrap,
        Notes {
            core: used,
            warnings,
        }: &mut Notes,
    ) -> Result<(Bootstrap, LoadFigures), Errors> {
        let source = &self.sources[package];
        if !source.errors.is_empty() {
            return Err(source.errors.clone());
        }
        let mut bootstrap = with_pinned_packages(base.clone()).map_err(explain)?;
        if source.content.is_core() {
            *used = Some(source.content.as_core());
            warnings.extend(lint_descriptors(&source.content.files, []).unwrap_or_default());
            bootstrap.space_config.core = Some(SchemaSource::Files(source.content.files.clone()));
            let bootstrap = self.with_coordinators(bootstrap, &[package])?;
            let figures = provision(&bootstrap, 0).map_err(explain)?;
            return Ok((bootstrap, figures));
        }
        let core = self.core(vec![package], base)?;
        *used = Some(core.as_core());
        if is_bundled(&core.files)
            && let [first, second, ..] = self.given_cores()[..]
        {
            let (first, second) = (first.path.display(), second.path.display());
            let why =
                format!("{first} and {second} are both Cores, so neither is used for this package");
            warnings.push(Diagnostic::warning(why).with_help("choose one with --core"));
        }
        let closure = Closure::of(self, &core, package).map_err(|it| self.blame(package, it))?;
        let undeclared = self.undeclared(&core, &closure);
        if !undeclared.is_empty() {
            return Err(undeclared);
        }
        warnings.extend(self.unused(package, &closure));

        let files = |it: &usize| &self.sources[*it].content.files;
        let context = closure.iter().filter(|it| **it != package).map(files);
        let context = context.chain([&core.files]).map(|it| &**it);
        let context = context.filter(|it| !it.files_to_load.is_empty());
        warnings.extend(lint_descriptors(files(&package), context).unwrap_or_default());

        let mut loaded = closure.clone();
        loaded.retain(|it| !files(it).files_to_load.is_empty());
        let first = bootstrap.space_config.packages.len();
        // Where there is no import file, each case may bring the schema that decides its Core.
        if !loaded.is_empty() || !is_bundled(&core.files) {
            bootstrap.space_config.core = Some(SchemaSource::Files(core.files.clone()));
        }
        (bootstrap.space_config.packages).extend(
            loaded
                .iter()
                .map(|it| SchemaSource::Files(files(it).clone())),
        );
        let bootstrap = self.with_coordinators(bootstrap, &closure)?;
        // With no files of its own, it has no load and no figures but zero.
        let position = loaded.iter().position(|it| *it == package);
        let error = match provision(&bootstrap, position.map_or(usize::MAX, |it| 1 + first + it)) {
            Ok(figures) => return Ok((bootstrap, figures)),
            Err(error) => error,
        };
        let failed = match &error {
            BootstrapError::LoadIncomplete { package, .. } => *package,
            _ => None,
        };
        let mut errors = explain(error);
        let Some(culprit) = failed.and_then(|it| loaded.get(it.checked_sub(first)?).copied())
        else {
            return Err(errors);
        };
        let reached = closure.split_inclusive(|it| *it == culprit).next();
        if is_bundled(&core.files) {
            let missing = self.unresolved(&core, reached.unwrap_or_default());
            let missing = HashSet::<&str>::from_iter(missing.map(|it| it.target));
            let is_of_a_key =
                |it: &&mut Diagnostic| missing.iter().any(|key| it.message.contains(key));
            if let Some(error) = errors.iter_mut().find(is_of_a_key) {
                error.help.get_or_insert_with(|| CORE_HINT.to_owned());
            }
        }
        Err(self.blame(package, Blocked { culprit, errors }))
    }

    /// One `Bootstrap` with every package that was given and all that they depend on, each once.
    /// Nothing boots. With no Core asked for, it has the one that the first manifest names.
    pub fn bootstrap(&self, base: &Bootstrap) -> Result<Bootstrap, Vec<Diagnostic>> {
        let given = || self.given.iter().map(|it| it.source);
        let is_core = |it: &usize| self.sources[*it].content.is_core();
        if self.is_empty() {
            return Ok(base.clone());
        }
        let core = match given().find(is_core) {
            Some(core) => Content::parse(self.sources[core].content.files.clone())
                .map_err(|error| error.diagnostics())?,
            None => self.core(given().collect(), base)?,
        };
        let mut order = Vec::new();
        for package in given().filter(|it| !is_core(it)) {
            let mut closure = Closure::of(self, &core, package).map_err(|it| it.errors)?;
            closure.retain(|it| !order.contains(it));
            order.extend(closure);
        }
        let mut bootstrap = base.clone();
        bootstrap.space_config.core = Some(SchemaSource::Files(core.files));
        let files = order
            .iter()
            .map(|it| self.sources[*it].content.files.clone());
        let files = files.filter(|it| !it.files_to_load.is_empty());
        bootstrap
            .space_config
            .packages
            .extend(files.map(SchemaSource::Files));
        self.with_coordinators(bootstrap, &order)
    }

    /// The Core that was asked for; or else the one among the paths; or else the first that a
    /// manifest names, from those in `queue` on through those that they list; or else the bundled one.
    fn core(&self, mut queue: Vec<usize>, base: &Bootstrap) -> Result<Content, Errors> {
        let Some(asked) = &base.space_config.core else {
            let why = "a package needs a Core Schema to load on";
            return Err(vec![Diagnostic::error(why)]);
        };
        let is_open = matches!(asked, SchemaSource::Bundled);
        if is_open && let [core] = self.given_cores()[..] {
            return Content::parse(core.content.files.clone()).map_err(|it| it.diagnostics());
        }
        let (mut next, mut named) = (0, None);
        while let Some(source) = queue.get(next).map(|it| &self.sources[*it])
            && named.is_none()
            && is_open
        {
            named = source.manifest.core.as_ref();
            for listed in &source.listed {
                if !queue.contains(listed) {
                    queue.push(*listed);
                }
            }
            next += 1;
        }
        let files = match named {
            Some(named) if let Some(error) = named.absence() => return Err(vec![error]),
            Some(named) => SchemaSource::Path(named.path.clone()).read(),
            None if is_open => Ok(self.bundled_core(queue)),
            None => asked.read(),
        };
        Content::parse(files.map_err(explain)?).map_err(|error| error.diagnostics())
    }

    /// The bundled Core that these packages, and those whose schemas they depend on, are written for.
    fn bundled_core(&self, mut packages: Vec<usize>) -> Arc<ContentSet> {
        let mut next = 0;
        while let Some(content) = packages.get(next).map(|it| &self.sources[*it].content) {
            for used in content.uses().filter(|it| it.relationship == "DependsOn") {
                let has_it =
                    |it: &Source| it.content.keys.contains(used.target) && !it.content.is_core();
                if !content.keys.contains(used.target)
                    && !packages.iter().any(|it| has_it(&self.sources[*it]))
                {
                    packages.extend(self.sources.iter().position(has_it));
                }
            }
            next += 1;
        }
        core_for(packages.iter().map(|it| &self.sources[*it].content.records))
    }

    fn given_cores(&self) -> Vec<&Source> {
        let given = self.given.iter().map(|it| &self.sources[it.source]);
        given.filter(|it| it.content.is_core()).collect()
    }

    /// The memory lane goes without, so that a case which calls one is `NeedsConductor`.
    fn with_coordinators(
        &self,
        mut bootstrap: Bootstrap,
        closure: &[usize],
    ) -> Result<Bootstrap, Errors> {
        let has_conductor = bootstrap.lane().map_err(explain)? != Lane::Memory;
        let manifests = closure.iter().map(|it| &self.sources[*it].manifest);
        let mut errors = Vec::new();
        for (name, wasm) in manifests.flat_map(|it| &it.coordinators) {
            if name == COORDINATOR_ZOME {
                errors.push(wasm.error(format!("the zome name `{name}` is taken")));
            } else if has_conductor {
                // Opening a pipe could wait for ever.
                let read = wasm.path.is_file().then(|| std::fs::read(&wasm.path));
                let why = match read {
                    Some(Ok(bytes)) if bytes.starts_with(b"\0asm") => {
                        bootstrap = bootstrap.with_coordinator(name, bytes);
                        continue;
                    }
                    Some(Ok(_)) => "it is not WASM".to_owned(),
                    Some(Err(error)) => error.to_string(),
                    None => "no such file; build the zome first".to_owned(),
                };
                errors.push(wasm.error(format!("{}: {why}", wasm.path.display())));
            }
        }
        errors.is_empty().then_some(bootstrap).ok_or(errors)
    }

    /// A dependency's errors are told once: under its own name, if it is checked too.
    fn blame(&self, package: usize, Blocked { culprit, errors }: Blocked) -> Errors {
        if culprit == package {
            return errors;
        }
        let name = shown(&self.sources[culprit].name);
        let error = Diagnostic::error(format!("its dependency {name} does not load"))
            .in_file(&self.sources[package].path.to_string_lossy());
        match self.given.iter().any(|it| it.source == culprit) {
            true => vec![error],
            false => [vec![error], errors].concat(),
        }
    }
}

/// The same, with its packages read, so that later edits to their files do not reach it.
fn with_pinned_packages(mut bootstrap: Bootstrap) -> Result<Bootstrap, BootstrapError> {
    for package in &mut bootstrap.space_config.packages {
        *package = SchemaSource::Files(package.read()?);
    }
    Ok(bootstrap)
}

/// The figures of one load of provisioning, where Core is the first.
fn provision(bootstrap: &Bootstrap, load: usize) -> Result<LoadFigures, BootstrapError> {
    let figures = init_test_runtime(bootstrap)?
        .provisioned()
        .get(load)
        .copied();
    Ok(figures.unwrap_or_default())
}

fn explain(error: BootstrapError) -> Errors {
    match error {
        BootstrapError::Unreadable(error) => error.diagnostics(),
        BootstrapError::LoadIncomplete { diagnostics, .. } if !diagnostics.is_empty() => {
            diagnostics
        }
        BootstrapError::LoadIncomplete {
            package: Some(_), ..
        } => {
            vec![Diagnostic::error("the import files hold no holons")]
        }
        BootstrapError::DescriptorIncomplete { .. } => {
            let help = "a folder that holds a Core is loaded whole as Core; if this one holds \
                        other packages too, give each as a path, and the Core with --core";
            vec![Diagnostic::error(error.to_string()).with_help(help)]
        }
        other => vec![Diagnostic::error(other.to_string())],
    }
}
