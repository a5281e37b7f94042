//! Which module of a crate uses which, with re-exports followed to where a name is defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::Visit;
use syn::{Item, Meta, UseTree};

/// A path from the crate's root.
pub type Route = Vec<String>;

#[derive(Default)]
pub struct Imports {
    /// The paths that each module writes, as it writes them.
    written: BTreeMap<Route, Vec<Route>>,
    /// What each module's `use` lines call a path.
    aliases: BTreeMap<(Route, String), Route>,
}

#[derive(Default)]
struct Scan {
    paths: Vec<Route>,
    aliases: Vec<(String, Route)>,
    children: Vec<String>,
}

impl Scan {
    fn follow(&mut self, tree: &UseTree, start: &[String]) {
        let with = |name: &syn::Ident| match name == "self" {
            true => start.to_vec(),
            false => [start, &[name.to_string()]].concat(),
        };
        let (path, alias) = match tree {
            UseTree::Path(it) => return self.follow(&it.tree, &with(&it.ident)),
            UseTree::Group(it) => return it.items.iter().for_each(|it| self.follow(it, start)),
            UseTree::Glob(_) => return self.paths.push(start.to_vec()),
            UseTree::Name(it) => (with(&it.ident), None),
            UseTree::Rename(it) => (with(&it.ident), Some(it.rename.to_string())),
        };
        let alias = alias.or(path.last().cloned());
        self.aliases.extend(alias.map(|it| (it, path.clone())));
        self.paths.push(path);
    }
}

impl Visit<'_> for Scan {
    fn visit_item(&mut self, item: &Item) {
        let is_for_tests = |it: &syn::Attribute| {
            matches!(&it.meta, Meta::List(list)
                if list.path.is_ident("cfg") && list.tokens.to_string().ends_with("test"))
        };
        match item {
            Item::Use(it) => self.follow(&it.tree, &[]),
            Item::Mod(it) if it.attrs.iter().any(is_for_tests) => {}
            Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names = Vec::from_iter(path.segments.iter().map(|it| it.ident.to_string()));
        self.paths.extend((names.len() > 1).then_some(names));
        syn::visit::visit_path(self, path);
    }
}

impl Imports {
    /// Reads the library in the folder `source`, without its tests.
    pub fn of(source: &Path) -> Self {
        let (mut imports, mut unread) = (Self::default(), vec![Route::new()]);
        while let Some(module) = unread.pop() {
            let folder = source.join(module.join("/"));
            let files = [
                folder.join("lib.rs"),
                folder.join("mod.rs"),
                folder.with_extension("rs"),
            ];
            let text = files.iter().find_map(|it| std::fs::read_to_string(it).ok());
            let mut scan = Scan::default();
            scan.visit_file(&syn::parse_file(&text.expect("a module has a file")).unwrap());
            for child in scan.children {
                unread.push([module.clone(), vec![child]].concat());
            }
            for (name, path) in scan.aliases {
                imports.aliases.insert((module.clone(), name), path);
            }
            imports.written.insert(module, scan.paths);
        }
        imports
    }

    /// The module that defines what `module` calls `path`, if it is in this crate.
    fn home(&self, module: &Route, path: &[String]) -> Option<Route> {
        let mut at = module.clone();
        for (place, name) in path.iter().enumerate() {
            let child = [at.clone(), vec![name.clone()]].concat();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                _ if self.written.contains_key(&child) => at = child,
                _ if place == 0 => return None,
                _ => {
                    let alias = self.aliases.get(&(at.clone(), name.clone()));
                    let further = |it: &Route| self.home(&at, &[it, &path[place + 1..]].concat());
                    return alias.and_then(further).or(Some(at));
                }
            }
        }
        Some(at)
    }

    /// Each pair of modules with one parent, of which the first or a part of it uses the second.
    pub fn between_siblings(&self) -> BTreeSet<(String, String)> {
        let mut pairs = BTreeSet::new();
        for (module, paths) in &self.written {
            for home in paths.iter().filter_map(|path| self.home(module, path)) {
                if let Some(fork) = module.iter().zip(&home).position(|(a, b)| a != b) {
                    pairs.insert((module[..=fork].join("::"), home[..=fork].join("::")));
                }
            }
        }
        pairs
    }

    /// Those pairs that are part of a circle.
    pub fn in_circles(&self) -> BTreeSet<(String, String)> {
        let pairs = self.between_siblings();
        let leads_back = |(user, used): &&(String, String)| {
            let (mut seen, mut next) = (BTreeSet::new(), vec![used]);
            while let Some(module) = next.pop() {
                let onward = pairs.iter().filter(|it| it.0 == *module).map(|it| &it.1);
                next.extend(onward.filter(|it| seen.insert(*it)));
            }
            seen.contains(user)
        };
        pairs.iter().filter(leads_back).cloned().collect()
    }
}
