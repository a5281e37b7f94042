//! The set-up files that `setup_from` names, in the order in which they are played.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use dance_source::yaml::{Fields, Kind, Node, Reader, shown};
use dance_source::{Diagnostic, yaml};

const SETUP_FIELDS: &[&str] = &["version", "setup_from", "setup"];
/// For one case file, however they name each other. Each is open while its cases are read.
const MAX_SETUP_FILES: usize = 32;

/// A file's `setup`, with the reader that knows its lines.
#[derive(Clone, Copy)]
pub(super) struct Setup<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) steps: &'a Node,
}

pub(super) struct SetupFile {
    pub(super) path: PathBuf,
    /// The same however the file is named.
    pub(super) identity: PathBuf,
    pub(super) errors: Vec<Diagnostic>,
}

/// Those of one case file.
#[derive(Default)]
pub(super) struct SetupFiles {
    /// Each comes after those that it names.
    pub(super) files: Vec<SetupFile>,
    /// The identities of the files whose `setup_from` is being followed.
    trail: Vec<PathBuf>,
}

impl SetupFiles {
    /// Follows a file's `setup_from`. Tells whether every file in it can be played.
    pub(super) fn gather(&mut self, reader: &Reader<'_>, file: &Fields<'_>) -> bool {
        let (faults, mut named) = (reader.faults(), HashSet::new());
        for node in file.items("setup_from") {
            let Some((path, identity)) = locate(reader, node) else {
                continue;
            };
            let name = shown(&path.to_string_lossy());
            if !named.insert(identity.clone()) {
                let help = "a set-up file is played once; take one of the two away";
                reader.advise::<()>(node, format!("{name} is named twice"), help);
            } else if self.trail.contains(&identity) {
                let message = format!("`setup_from` leads in a circle, back to {name}");
                reader.advise::<()>(node, message, "take one `setup_from` of the circle away");
            } else if self.files.iter().all(|it| it.identity != identity) {
                if self.files.len() + self.trail.len() == MAX_SETUP_FILES {
                    let message = format!(
                        "past the limit of {MAX_SETUP_FILES} set-up files for one case file"
                    );
                    reader.error(node, message);
                    break;
                }
                self.add(reader, node, path, identity);
            }
        }
        reader.faults() == faults && self.files.iter().all(|it| it.errors.is_empty())
    }

    fn add(&mut self, user: &Reader<'_>, node: &Node, path: PathBuf, identity: PathBuf) {
        self.trail.push(identity.clone());
        let has_cases = yaml::read_file(&path, |reader, root| {
            let has_cases = member(root, "cases").is_some();
            if !has_cases {
                self.gather(reader, &setup_fields(reader, root)?);
            }
            Some(has_cases)
        });
        self.trail.pop();
        if has_cases == Ok(true) {
            let name = shown(&path.to_string_lossy());
            let help = "move its `setup` to a file with no `cases`, and name that in both files";
            user.advise::<()>(
                node,
                format!("{name} has cases, so it is no set-up file"),
                help,
            );
            return;
        }
        self.files.push(SetupFile {
            path,
            identity,
            errors: has_cases.err().unwrap_or_default(),
        });
    }

    /// Gives `read` the steps of all the files. What it reports to their readers is kept with them.
    pub(super) fn open<T>(&mut self, read: &dyn Fn(&[Setup<'_>]) -> Option<T>) -> Option<T> {
        open_each(&mut self.files, &[], read)
    }
}

fn open_each<T>(
    files: &mut [SetupFile],
    earlier: &[Setup<'_>],
    read: &dyn Fn(&[Setup<'_>]) -> Option<T>,
) -> Option<T> {
    let Some((file, later)) = files.split_first_mut() else {
        return read(earlier);
    };
    let result = yaml::read_file(&file.path, |reader, root| {
        let own = setup_fields(reader, root)?.get("setup");
        let own = own.map(|steps| Setup { reader, steps });
        open_each(later, &[earlier, own.as_slice()].concat(), read)
    });
    result.map_err(|errors| file.errors = errors).ok()
}

/// Whether a document has set-up and nothing else. With `cases` misspelt or indented too far, it is
/// still a case file.
pub(super) fn is_setup_file(root: &Node) -> bool {
    let Kind::Map(pairs) = &root.kind else {
        return false;
    };
    let keys = || pairs.iter().map(|it| it.0.text().unwrap_or_default());
    let mut parts = pairs.iter().flat_map(|it| it.1.items());
    keys().all(|it| SETUP_FIELDS.contains(&it))
        && keys().any(|it| it != "version")
        && parts.all(|it| member(it, "cases").is_none())
}

pub(super) fn setup_fields<'a>(reader: &'a Reader<'a>, root: &'a Node) -> Option<Fields<'a>> {
    let faults = reader.faults();
    let fields = reader.versioned(root, SETUP_FIELDS)?;
    let has_steps = |name| fields.items(name).iter().any(|it| !it.is_blank());
    if !has_steps("setup") && !has_steps("setup_from") && reader.faults() == faults {
        return reader.advise(
            root,
            "the set-up file has no steps",
            "list them under `setup`",
        );
    }
    Some(fields)
}

fn member<'n>(node: &'n Node, name: &str) -> Option<&'n Node> {
    let Kind::Map(pairs) = &node.kind else {
        return None;
    };
    let found = pairs.iter().find(|it| it.0.text() == Some(name));
    found.map(|it| &it.1)
}

/// The path and the identity of the file that `node` names.
fn locate(reader: &Reader<'_>, node: &Node) -> Option<(PathBuf, PathBuf)> {
    let path = reader.path(node)?;
    let help = "a path starts at the folder of the file that it is written in";
    let refuse = |why: &str| reader.advise(node, format!("{}: {why}", path.display()), help);
    match path.canonicalize() {
        Ok(identity) if identity.is_file() => Some((shortened(&path), identity)),
        Ok(_) => refuse("this is not a file, where a set-up file is expected"),
        Err(error) => refuse(&format!("the set-up file cannot be read: {error}")),
    }
}

/// Without `folder/..`, so that a report names a file as its author would.
fn shortened(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir && short.file_name().is_some() && !short.is_symlink() {
            short.pop();
        } else {
            short.push(part);
        }
    }
    short
}
