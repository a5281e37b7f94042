//! Which module of a crate uses which, with re-exports followed to where a name is defined.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::visit::Visit;
use syn::{Item, Meta, UseTree};

/// A path from the crate's root.
pub type Route = Vec<String>;

#[derive(Default)]
pub struct Imports {
    modules: BTreeMap<Route, Scan>,
}

/// What one module says, with its paths as it writes them.
#[derive(Default)]
struct Scan {
    paths: Vec<Route>,
    aliases: BTreeMap<String, Route>,
    /// The aliases that a glob elsewhere picks up.
    exported: BTreeSet<String>,
    globs: Vec<Route>,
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
            UseTree::Glob(_) => {
                self.globs.push(start.to_vec());
                return self.paths.push(start.to_vec());
            }
            UseTree::Name(it) => (with(&it.ident), None),
            UseTree::Rename(it) => (with(&it.ident), Some(it.rename.to_string())),
        };
        let alias = alias.or(path.last().cloned());
        self.aliases.extend(alias.map(|it| (it, path.clone())));
        self.paths.push(path);
    }

    /// A macro's input has no grammar, so every run of names and `::` counts as a path.
    fn skim(&mut self, tokens: TokenStream) {
        let (mut path, mut is_open) = (Route::new(), false);
        for token in tokens {
            let continues = match &token {
                TokenTree::Punct(it) => {
                    it.as_char() == ':' && (is_open || it.spacing() == Spacing::Joint)
                }
                TokenTree::Ident(_) => is_open,
                TokenTree::Group(_) | TokenTree::Literal(_) => false,
            };
            if !continues {
                self.note(std::mem::take(&mut path));
            }
            is_open = continues && matches!(token, TokenTree::Punct(_));
            match token {
                TokenTree::Ident(name) => path.push(name.to_string()),
                TokenTree::Group(group) => self.skim(group.stream()),
                TokenTree::Punct(_) | TokenTree::Literal(_) => {}
            }
        }
        self.note(path);
    }

    fn note(&mut self, path: Route) {
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

impl Visit<'_> for Scan {
    fn visit_item(&mut self, item: &Item) {
        let is_for_tests = |it: &syn::Attribute| {
            matches!(&it.meta, Meta::List(list)
                if list.path.is_ident("cfg") && list.tokens.to_string().ends_with("test"))
        };
        match item {
            Item::Use(it) => {
                let mut line = Scan::default();
                line.follow(&it.tree, &[]);
                if !matches!(it.vis, syn::Visibility::Inherited) {
                    self.exported.extend(line.aliases.into_keys());
                }
                self.follow(&it.tree, &[]);
            }
            Item::Mod(it) if it.attrs.iter().any(is_for_tests) => {}
            Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            _ => syn::visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.note(
            path.segments
                .iter()
                .map(|it| it.ident.to_string())
                .collect(),
        );
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.skim(call.tokens.clone());
    }
}

fn inside(module: &Route, name: &str) -> Route {
    [module, &[name.to_owned()][..]].concat()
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
            unread.extend(scan.children.iter().map(|it| inside(&module, it)));
            imports.modules.insert(module, scan);
        }
        imports
    }

    /// The module that defines what `module` calls `path`, if it is in this crate.
    fn home(&self, module: &Route, path: &[String]) -> Option<Route> {
        let mut at = module.clone();
        for (place, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                _ if self.modules.contains_key(&inside(&at, name)) => at = inside(&at, name),
                _ => {
                    let further = self.imported(&at, name, &path[place + 1..]);
                    return further.or((place > 0).then_some(at));
                }
            }
        }
        Some(at)
    }

    /// As `home`, for a path whose first name `module` has from a `use` line.
    fn imported(&self, module: &Route, name: &String, rest: &[String]) -> Option<Route> {
        let scan = &self.modules[module];
        match scan.aliases.get(name) {
            Some(path) if path[0] == *name => None,
            Some(path) => self.home(module, &[path, rest].concat()),
            None => (scan.globs.iter())
                .filter_map(|glob| self.spelt_out(module, glob))
                .filter(|source| {
                    // An exported macro lives at the root, so a prelude that names it leads back there.
                    let Scan {
                        exported, aliases, ..
                    } = &self.modules[source];
                    exported.contains(name)
                        && !(module.is_empty() && aliases[name] == ["crate", name])
                })
                .find_map(|source| self.imported(&source, name, rest)),
        }
    }

    /// The module that `path` names with no help from a `use` line.
    fn spelt_out(&self, module: &Route, path: &[String]) -> Option<Route> {
        path.iter()
            .try_fold(module.clone(), |at, name| match name.as_str() {
                "crate" => Some(Route::new()),
                "super" => Some(at.split_last()?.1.to_vec()),
                _ => Some(inside(&at, name)).filter(|it| self.modules.contains_key(it)),
            })
    }

    /// How the paths in `top` begin that lead out of this crate; `crate` for one that ends at its root.
    pub fn beginnings(&self, top: &str) -> BTreeSet<&str> {
        let modules = self
            .modules
            .iter()
            .filter(|it| it.0.first().is_some_and(|it| it == top));
        let paths =
            modules.flat_map(|(module, scan)| scan.paths.iter().map(move |it| (module, it)));
        let beginning = paths.filter_map(|(module, path)| match self.home(module, path) {
            Some(home) => home.is_empty().then_some("crate"),
            None => Some(path[0].as_str()),
        });
        beginning.collect()
    }

    /// Each pair of modules with one parent, of which the first or a part of it uses the second.
    pub fn between_siblings(&self) -> BTreeSet<(String, String)> {
        let mut pairs = BTreeSet::new();
        for (module, scan) in &self.modules {
            for home in scan.paths.iter().filter_map(|path| self.home(module, path)) {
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
