//! Which packages must be loaded before one, and no others.

use std::collections::{BTreeMap, HashSet};

use dance_source::yaml::shown;
use dance_source::{Diagnostic, DiagnosticLevel, suggest};

use super::PackageSet;
use super::source::{Content, Use};

const MAX_DEPENDENCY_DEPTH: usize = 64;

/// Why a package cannot be loaded.
pub(super) struct Blocked {
    /// The package at fault: the one asked about, or one that it depends on.
    pub(super) culprit: usize,
    pub(super) errors: Vec<Diagnostic>,
}

/// A search through `DependsOn`, on one Core.
pub(super) struct Closure<'a> {
    set: &'a PackageSet,
    core: &'a Content,
    /// The packages found, each after those that it depends on.
    order: Vec<usize>,
    trail: Vec<usize>,
}

impl<'a> Closure<'a> {
    /// The package's dependencies in the order to load them, and then the package itself.
    pub(super) fn of(
        set: &'a PackageSet,
        core: &'a Content,
        package: usize,
    ) -> Result<Vec<usize>, Blocked> {
        let mut closure = Self {
            set,
            core,
            order: Vec::new(),
            trail: Vec::new(),
        };
        closure.visit(package)?;
        Ok(closure.order)
    }

    fn visit(&mut self, package: usize) -> Result<(), Blocked> {
        let blocked = |errors| Blocked {
            culprit: package,
            errors,
        };
        if self.order.contains(&package) {
            return Ok(());
        }
        let source = &self.set.sources[package];
        if !source.errors.is_empty() {
            return Err(blocked(source.errors.clone()));
        }
        if let Some(message) = self.dead_end(package) {
            let error = Diagnostic::error(message).in_file(&source.path.to_string_lossy());
            return Err(Blocked {
                culprit: self.trail[0],
                errors: vec![error],
            });
        }
        self.trail.push(package);
        for dependency in self.declared(package)? {
            self.visit(dependency)?;
        }
        self.trail.pop();
        self.order.push(package);
        Ok(())
    }

    fn dead_end(&self, package: usize) -> Option<String> {
        if self.trail.len() > MAX_DEPENDENCY_DEPTH {
            let limit = MAX_DEPENDENCY_DEPTH;
            return Some(format!("dependencies go deeper than the limit of {limit}"));
        }
        let cycle = &self.trail[self.trail.iter().position(|it| *it == package)?..];
        let names = cycle.iter().chain([&package]);
        let names: Vec<_> = names.map(|it| &*self.set.sources[*it].name).collect();
        let names = names.join(" -> ");
        Some(format!("packages depend on each other in a cycle: {names}"))
    }

    /// What `DependsOn` names; or, with no schema holon to say so, what the manifest lists.
    fn declared(&self, package: usize) -> Result<Vec<usize>, Blocked> {
        let source = &self.set.sources[package];
        let mut listed = source.listed.clone();
        listed.retain(|it| !self.set.sources[*it].content.is_core());
        if !source.content.has_schema() {
            return Ok(listed);
        }
        let (mut found, mut errors, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for used in source.content.uses() {
            let is_at_hand = [&source.content, self.core].map(|it| it.keys.contains(used.target));
            if used.relationship != "DependsOn"
                || is_at_hand.contains(&true)
                || !seen.insert(used.target)
            {
                continue;
            }
            let all = 0..self.set.sources.len();
            let mut providers = self.providers(listed.iter().copied(), used.target);
            if providers.is_empty() {
                providers = self.providers(all.clone(), used.target);
            }
            // A package that cannot be read may well be the one.
            let unread = (listed.iter()).find(|it| !self.set.sources[**it].errors.is_empty());
            match (&providers[..], unread) {
                ([provider], _) | ([], Some(provider)) => found.push(*provider),
                ([], None) => errors.push(self.missing(&source.content, &used)),
                ([first, second, ..], _) => {
                    let [first, second] =
                        [first, second].map(|it| self.set.sources[*it].path.display());
                    let name = shown(used.target);
                    let message = format!("the dependency {name} is in both {first} and {second}");
                    let error = source.content.error_at(&used, message);
                    errors.push(error.with_help("choose one, under `depends_on` in dance.yaml"));
                }
            }
        }
        match errors.is_empty() {
            true => Ok(found),
            false => Err(Blocked {
                culprit: package,
                errors,
            }),
        }
    }

    fn providers(&self, among: impl Iterator<Item = usize>, key: &str) -> Vec<usize> {
        let provides = |it: &Content| it.keys.contains(key) && !it.is_core();
        let mut providers: Vec<_> = among
            .filter(|it| provides(&self.set.sources[*it].content))
            .collect();
        providers.sort_unstable();
        providers.dedup();
        providers
    }

    fn missing(&self, content: &Content, used: &Use<'_>) -> Diagnostic {
        let contents = self.set.sources.iter().map(|it| &it.content);
        let schemas = contents.chain([self.core]).flat_map(Content::uses);
        let schemas: HashSet<_> = schemas
            .filter(|it| it.relationship == "ComponentOf")
            .map(|it| it.target)
            .collect();
        let message = format!("the dependency {} is missing", shown(used.target));
        content
            .error_at(used, message)
            .with_suggestion(suggest(used.target, schemas))
            .with_help(
                "give its package as another path, or under `depends_on` in dance.yaml; \
                 if it is a Core Schema, give it with --core",
            )
    }
}

impl PackageSet {
    /// One error for each neighbour whose holons the last of `closure` uses without depending on it.
    pub(super) fn undeclared(&self, core: &Content, closure: &[usize]) -> Vec<Diagnostic> {
        let Some(content) = closure.last().map(|it| &self.sources[*it].content) else {
            return Vec::new();
        };
        let mut first_uses = BTreeMap::new();
        for used in self.unresolved(core, closure) {
            let has = |it: &Content| it.keys.contains(used.target) && !it.is_core();
            if let Some(neighbour) = self.sources.iter().position(|it| has(&it.content)) {
                first_uses.entry(neighbour).or_insert(used);
            }
        }
        let help = match content.has_schema() {
            true => "add that package's schema to the `DependsOn` of this one's",
            false => "list that package under `depends_on` in this one's dance.yaml",
        };
        let error = |(neighbour, used): (usize, Use<'_>)| {
            let (key, name) = (shown(used.target), shown(&self.sources[neighbour].name));
            let message = format!("{key} is in the package {name}, which is not a dependency");
            content.error_at(&used, message).with_help(help)
        };
        first_uses.into_iter().map(error).collect()
    }

    /// What the last of `closure` refers to and neither it nor Core has.
    pub(super) fn unresolved<'a>(
        &'a self,
        core: &'a Content,
        closure: &'a [usize],
    ) -> impl Iterator<Item = Use<'a>> {
        let contents = move || closure.iter().map(|it| &self.sources[*it].content);
        let uses = contents().next_back().into_iter().flat_map(Content::uses);
        uses.filter(move |used| !(contents().chain([core])).any(|it| it.keys.contains(used.target)))
    }

    /// A warning for each folder that the manifest lists to no effect.
    pub(super) fn unused(&self, package: usize, closure: &[usize]) -> Vec<Diagnostic> {
        let source = &self.sources[package];
        let listed = source.listed.iter().zip(&source.manifest.depends_on);
        let unused = listed.filter(|(it, _)| !closure.contains(it));
        let warnings = unused.map(|(it, mention)| {
            let why = match self.sources[*it].content.is_core() {
                true => "it is a Core Schema, which belongs under `core`",
                false => "no `DependsOn` of this package leads to it",
            };
            let name = shown(&self.sources[*it].name);
            let mut warning = mention.error(format!("{name} is not loaded: {why}"));
            warning.level = DiagnosticLevel::Warning;
            warning
        });
        warnings.collect()
    }
}
