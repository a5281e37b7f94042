//! Where the program of each release is kept, and how a missing one is installed.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use dance_engine::paths::resolved;
use happ_release::Release;

use super::source::{Source, own_file, prebuilt_folder};
use crate::exit::Error;
use crate::terminal::{self, shell_path};
use crate::{child, interrupt};

const FOLDER_VARIABLE: &str = "DANCE_PROGRAMS";
/// Of the folder of programs that are built without optimisation, as their `dance` was.
const DEBUG_SUFFIX: &str = "-debug";
/// A hApp's shell sets these for its zomes, and Holochain would not build with them.
const FOR_ZOMES: [&str; 4] = [
    "RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET",
];

pub struct Programs {
    this: PathBuf,
    folder: PathBuf,
    /// None if the programs came built or the user has named their folder, into which nothing is then installed.
    source: Option<Source>,
}

impl Programs {
    pub fn locate() -> Result<Self, Error> {
        let this = own_file()?;
        let named = env::var_os(FOLDER_VARIABLE).filter(|it| !it.is_empty());
        if let Some(folder) = named.map(PathBuf::from).or_else(|| prebuilt_folder(&this)) {
            return Ok(Self {
                this,
                folder,
                source: None,
            });
        }
        let source = Source::of(&this)?;
        // Never a shared folder such as the system's temporary one, where anybody could put a program.
        let data = dirs::data_local_dir().unwrap_or_else(|| this.with_file_name(""));
        let all = resolved(&data.join("dance-test"));
        // A program that `dance` installed keeps to the folder that `dance` chose.
        let own = this
            .ancestors()
            .nth(2)
            .filter(|it| it.parent() == Some(&all));
        let profile = if cfg!(debug_assertions) {
            DEBUG_SUFFIX
        } else {
            ""
        };
        let root = own.map_or_else(|| all.join(source.key() + profile), Path::to_owned);
        Ok(Self {
            this,
            folder: root.join("bin"),
            source: Some(source),
        })
    }

    pub fn path_of(&self, release: Release) -> PathBuf {
        self.folder.join(release.program())
    }

    /// A clone has no one commit, so a program from it lasts until `dance` is built again.
    pub fn has(&self, release: Release) -> bool {
        let (path, built) = (self.path_of(release), |it: &Path| {
            fs::metadata(it).ok()?.modified().ok()
        });
        let can_be_stale = matches!(self.source, Some(Source::Folder(_)))
            && !self.this.starts_with(resolved(&self.folder));
        path.is_file() && !(can_be_stale && built(&path) < built(&self.this))
    }

    /// The program of this release, installed first if need be.
    pub fn obtain(&self, release: Release) -> Result<PathBuf, Error> {
        let path = self.path_of(release);
        if resolved(&path) == resolved(&self.this) {
            let path = path.display();
            return Err(Error::Usage(format!(
                "{path} does not have Holochain {release}; remove it"
            )));
        }
        match &self.source {
            _ if self.has(release) => Ok(path),
            Some(source) => self.install(release, source).map(|()| path),
            None => Err(Error::Usage(format!(
                "this needs Holochain {release}, and {} is not there; nothing is installed by a \
                 `dance` that came built, or while {FOLDER_VARIABLE} is set",
                path.display()
            ))),
        }
    }

    fn install(&self, release: Release, source: &Source) -> Result<(), Error> {
        let (root, mut cargo) = (self.folder.with_file_name(""), Command::new("cargo"));
        cargo.args(["install", "--locked", "--force"]);
        match source {
            Source::Git { url, commit } => {
                cargo.args(["--git", url, "--rev", commit, &release.program()])
            }
            Source::Folder(clone) if clone.join(release.folder()).is_dir() => {
                cargo.arg("--path").arg(clone.join(release.folder()))
            }
            Source::Folder(clone) => {
                return Err(Error::Usage(format!(
                    "this needs Holochain {release}, which is built from the sources of this `dance`, \
                     and {} no longer has them; install `dance` again",
                    clone.display()
                )));
            }
        };
        // It is kept, so that an interrupted build goes on, and later ones share most of it.
        let own = env::var_os("CARGO_TARGET_DIR")
            .map(PathBuf::from)
            .filter(|it| it.is_absolute());
        let target = own.unwrap_or_else(|| {
            dirs::cache_dir()
                .unwrap_or(root.clone())
                .join("dance-test/build")
        });
        let is_debug = root
            .file_name()
            .is_some_and(|it| it.to_string_lossy().ends_with(DEBUG_SUFFIX));
        cargo.args(is_debug.then_some("--debug"));
        cargo
            .arg("--root")
            .arg(&root)
            .arg("--target-dir")
            .arg(&target);
        // Or Cargo would advise the user to put it there.
        let usual = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths(env::split_paths(&usual).chain([self.folder.clone()]));
        cargo.env("PATH", path.unwrap_or(usual));
        FOR_ZOMES.iter().for_each(|name| _ = cargo.env_remove(name));

        terminal::note(&format!(
            "installing Holochain {release} for this `dance`, into {}. That is done once, and takes \
             about 20 minutes on two cores. The build's files are in {}.",
            shell_path(&self.folder),
            shell_path(&target)
        ));
        let path = root.clone();
        fs::create_dir_all(&root).map_err(|source| Error::Write { path, source })?;
        interrupt::listen()?;
        // Away from the project, whose files may choose another toolchain.
        let status = child::run(cargo.current_dir(&root));
        let program = "cargo".into();
        match status
            .map_err(|source| Error::Run { program, source })?
            .success()
        {
            true => Ok(()),
            false if dance_engine::interrupt::is_requested() => Err(Error::Usage(format!(
                "the build of Holochain {release} was interrupted; the next one goes on from here"
            ))),
            false => Err(Error::Usage(format!(
                "Holochain {release} was not installed, since Cargo failed; it needs the network, \
                 Rust {}, a C compiler, `make` and `perl`",
                env!("CARGO_PKG_RUST_VERSION")
            ))),
        }
    }
}
