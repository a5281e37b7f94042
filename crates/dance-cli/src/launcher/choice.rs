//! Which release of Holochain a command needs.

use std::path::PathBuf;

use happ_paths::zomes_at;
use happ_release::{BuiltWith, Release};

use crate::exit::Error;

const PIN_VARIABLE: &str = "DANCE_HOLOCHAIN";

/// What a command wants of Holochain.
#[derive(Debug, PartialEq, Eq)]
pub enum Need {
    Nothing,
    /// It does more if a release is at hand, and is not worth installing one for.
    Any,
    /// Conductors for hApps that clients bring. The first of them decides, if it is known.
    Conductors(Option<PathBuf>),
    /// Our own zomes.
    Holons,
    /// These hApps, each as `--happ` takes it. The first decides.
    Happs(Vec<PathBuf>),
}

impl Need {
    pub fn of_happs(happs: impl IntoIterator<Item = PathBuf>) -> Self {
        let happs = Vec::from_iter(happs);
        if happs.is_empty() {
            Self::Nothing
        } else {
            Self::Happs(happs)
        }
    }
}

/// The release that the user has chosen for every hApp.
pub fn pinned() -> Result<Option<Release>, Error> {
    let text = std::env::var_os(PIN_VARIABLE).unwrap_or_default();
    match text.to_string_lossy().trim() {
        "" => Ok(None),
        text => Release::named(text).map(Some).ok_or_else(|| {
            Error::Usage(format!(
                "{PIN_VARIABLE} is {text:?}; it takes {}",
                Release::choices()
            ))
        }),
    }
}

/// `at_hand` is a release that needs no installing.
pub fn release_for(
    need: &Need,
    pinned: Option<Release>,
    at_hand: Option<Release>,
) -> Result<Option<Release>, Error> {
    let happs = match (need, pinned) {
        (Need::Nothing, _) => return Ok(None),
        (Need::Holons, _) => return Ok(Some(Release::MAIN)),
        (Need::Any | Need::Conductors(_) | Need::Happs(_), Some(_)) => return Ok(pinned),
        (Need::Conductors(None), None) => return Ok(at_hand.or(Some(Release::MAIN))),
        (Need::Conductors(Some(happ)), None) => std::slice::from_ref(happ),
        (Need::Any, None) => return Ok(at_hand),
        (Need::Happs(happs), None) => happs,
    };
    match happs
        .iter()
        .map(|it| zomes_at(it))
        .find(|it| !it.is_empty())
    {
        Some(zomes) => release_of(zomes).map(Some),
        // Any release can say what is wrong with it.
        None if at_hand.is_some() => Ok(at_hand),
        None => Err(Error::Usage(format!(
            "{}: no zome is found from there, so no Holochain was installed for it; name a bundle, a \
             manifest or a project's folder, or run `dance install {}` and then this again to learn more",
            happs.first().map_or("".into(), |it| it.to_string_lossy()),
            Release::MAIN
        ))),
    }
}

/// The newest hdk decides, and the hdi only where there is no hdk. One zome that no release can run is an error.
fn release_of(zomes: Vec<(String, Option<BuiltWith>)>) -> Result<Release, Error> {
    let known = zomes.into_iter().filter_map(|(name, it)| Some((it?, name)));
    let is_refused = |it: &BuiltWith| Release::nearest(&it.holochain()).is_none();
    let Some((built_with, zome)) = known.max_by_key(|it| (is_refused(&it.0), it.0.clone())) else {
        return Ok(Release::MAIN);
    };
    let wanted = built_with.holochain();
    Release::nearest(&wanted).ok_or_else(|| {
        Error::Usage(format!(
            "the zome {zome:?} was built with {built_with}, so it wants Holochain {wanted}, which \
             `dance` does not have; build it with hdk {}",
            Release::choices()
        ))
    })
}

#[cfg(test)]
mod tests {
    use happ_release::Library::{self, Hdi, Hdk};

    use super::*;

    fn of(zomes: &[(Library, &str)]) -> Result<String, Error> {
        let zome = |(library, version): &(Library, &str)| {
            let (library, version) = (*library, version.parse().unwrap());
            ("posts".to_owned(), Some(BuiltWith { library, version }))
        };
        let nameless = ("from git".to_owned(), None);
        release_of(zomes.iter().map(zome).chain([nameless]).collect()).map(|it| it.to_string())
    }

    #[test]
    fn the_newest_hdk_decides() {
        assert_eq!(of(&[(Hdi, "0.8.1"), (Hdk, "0.7.0")]).unwrap(), "0.7.0");
        assert_eq!(of(&[(Hdk, "0.7.1"), (Hdk, "0.7.0")]).unwrap(), "0.7.1");
        assert_eq!(of(&[(Hdi, "0.8.0")]).unwrap(), "0.7.0");
        assert_eq!(of(&[]).unwrap(), Release::MAIN.to_string());
        let refusal = of(&[(Hdk, "0.6.1"), (Hdk, "0.7.0")])
            .unwrap_err()
            .to_string();
        assert!(refusal.contains("wants Holochain 0.6.1"), "{refusal}");
    }

    #[test]
    fn nothing_is_installed_for_a_self_test_or_for_what_is_no_happ() {
        let (old, lost) = (
            Release::named("0.7.0"),
            Need::Happs(vec!["Cargo.toml".into()]),
        );
        assert_eq!(release_for(&Need::Any, None, None).unwrap(), None);
        assert_eq!(release_for(&lost, None, old).unwrap(), old);
        assert!(release_for(&lost, None, None).is_err());
    }

    #[test]
    fn a_pin_holds_for_happs_and_not_for_holons() {
        let (old, main) = (Release::named("0.7.0"), Some(Release::MAIN));
        assert_eq!(
            release_for(&Need::Happs(Vec::new()), old, main).unwrap(),
            old
        );
        assert_eq!(release_for(&Need::Holons, old, old).unwrap(), main);
        assert_eq!(release_for(&Need::Nothing, old, old).unwrap(), None);
    }
}
