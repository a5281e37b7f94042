//! Why two DNAs have different hashes.

use std::collections::BTreeSet;

use serde::Serialize;

use super::makeup::{IntegrityZome, Makeup};
use super::rebuilt::{edited_files, listed, of_build};
use crate::value::{Names, Value, is_same, key_text, show, unpack};

#[derive(Debug, Serialize)]
pub(super) struct Cause {
    kind: CauseKind,
    zome: Option<String>,
    pub sentence: String,
    pub details: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
enum CauseKind {
    Seed,
    Properties,
    ZomeAdded,
    ZomeRemoved,
    ZomeRenamed,
    ZomeOrder,
    Dependencies,
    Code,
    /// The sources are the same.
    Build,
}

impl CauseKind {
    fn saying(self, zome: Option<&str>, sentence: String) -> Cause {
        Cause {
            kind: self,
            zome: zome.map(str::to_owned),
            sentence,
            details: Vec::new(),
        }
    }
}

pub(super) fn causes(old: &Makeup, new: &Makeup) -> Vec<Cause> {
    let mut all = of_zomes(&old.zomes, &new.zomes);
    if old.seed != new.seed {
        let [old, new] = [&old.seed, &new.seed].map(|it| {
            if it.is_empty() {
                "none".to_owned()
            } else {
                format!("{it:?}")
            }
        });
        all.push(
            CauseKind::Seed.saying(None, format!("the network seed goes from {old} to {new}")),
        );
    }
    if old.properties != new.properties {
        let [old, new] =
            [&old.properties, &new.properties].map(|it| unpack(it).unwrap_or(Value::Nil));
        all.extend(
            of_properties(&old, &new)
                .into_iter()
                .map(|it| CauseKind::Properties.saying(None, it)),
        );
    }
    all
}

fn of_properties(old: &Value, new: &Value) -> Vec<String> {
    let shown =
        |it: Option<&Value>| it.map_or("nothing".to_owned(), |it| show(it, &Names::default()));
    let is_plain = |it: &Value| !it.is_map() && !it.is_nil();
    if is_plain(old) || is_plain(new) {
        return vec![format!(
            "the properties go from {} to {}",
            shown(Some(old)),
            shown(Some(new))
        )];
    }
    let fields = [old, new].map(|it| it.as_map().map_or(&[][..], |it| it));
    let keys = BTreeSet::from_iter(fields.into_iter().flatten().map(|it| key_text(&it.0)));
    let changed = Vec::from_iter(keys.into_iter().filter_map(|key| {
        let [old, new] =
            fields.map(|all| all.iter().find(|it| key_text(&it.0) == key).map(|it| &it.1));
        let is_kept = old.zip(new).is_some_and(|(old, new)| is_same(old, new));
        (!is_kept).then(|| {
            format!(
                "the property `{key}` goes from {} to {}",
                shown(old),
                shown(new)
            )
        })
    }));
    match changed.is_empty() {
        true => vec!["the properties have the same values, in another order or form".to_owned()],
        false => changed,
    }
}

fn of_zomes(old: &[IntegrityZome], new: &[IntegrityZome]) -> Vec<Cause> {
    let has = |all: &[IntegrityZome], name: &str| all.iter().any(|it| it.name == name);
    let (mut causes, mut places) = (Vec::new(), Vec::new());
    for before in old {
        let (name, zome) = (&before.name, Some(&*before.name));
        let renamed = || {
            new.iter()
                .position(|it| it.hash == before.hash && !has(old, &it.name))
        };
        let Some(place) = new.iter().position(|it| it.name == *name).or_else(renamed) else {
            causes.push(
                CauseKind::ZomeRemoved
                    .saying(zome, format!("the integrity zome {name} is removed")),
            );
            continue;
        };
        let after = &new[place];
        places.push(place);
        if after.name != *name {
            let sentence = format!("the integrity zome {name} is now called {}", after.name);
            causes.push(CauseKind::ZomeRenamed.saying(zome, sentence));
        }
        if after.dependencies != before.dependencies {
            let [old, new] = [before, after].map(|it| it.dependencies.join(", "));
            let sentence =
                format!("the dependencies of the integrity zome {name} go from [{old}] to [{new}]");
            causes.push(CauseKind::Dependencies.saying(zome, sentence));
        }
        causes.extend((after.hash != before.hash).then(|| of_code(before, after)));
    }
    for (_, it) in new.iter().enumerate().filter(|it| !places.contains(&it.0)) {
        causes.push(CauseKind::ZomeAdded.saying(
            Some(&it.name),
            format!("the integrity zome {} is new", it.name),
        ));
    }
    if !places.is_sorted() {
        let [old, new] =
            [old, new].map(|all| Vec::from_iter(all.iter().map(|it| &*it.name)).join(", "));
        let sentence = format!("the order of the integrity zomes goes from [{old}] to [{new}]");
        causes.push(CauseKind::ZomeOrder.saying(None, sentence));
    }
    causes
}

fn of_code(old: &IntegrityZome, new: &IntegrityZome) -> Cause {
    let (name, mut details) = (&old.name, of_build(&old.build, &new.build));
    let edited = edited_files(&old.sources, &new.sources);
    let has_the_same_sources = !old.sources.is_empty() && old.sources == new.sources;
    // The digest leaves out addresses, so it counts only beside paths that account for the new hash.
    let has_the_same_code = old.build.folders != new.build.folders
        && old.build.digest_without_paths == new.build.digest_without_paths;
    let (kind, sentence) = if !edited.is_empty() {
        (
            CauseKind::Code,
            format!(
                "the code of the integrity zome {name} differs, in {}",
                listed(edited)
            ),
        )
    } else if has_the_same_sources || has_the_same_code {
        let rest = "the compiler, the libraries' versions and the paths are the same, so look at features, flags and the profile";
        details.extend(details.is_empty().then(|| rest.to_owned()));
        let same = if has_the_same_sources {
            "sources"
        } else {
            "code, as far as the WASM shows"
        };
        (
            CauseKind::Build,
            format!("only the build of the integrity zome {name} differs, and not its {same}"),
        )
    } else {
        let doubt = "the sources of both are not at hand, so those may differ too";
        details.extend((!details.is_empty()).then(|| doubt.to_owned()));
        (
            CauseKind::Code,
            format!("the code of the integrity zome {name} differs"),
        )
    };
    Cause {
        details,
        ..kind.saying(Some(name), sentence)
    }
}

#[cfg(test)]
mod tests {
    use happ_release::BuildFacts;
    use rstest::rstest;

    use super::*;
    use crate::testing::value;
    use crate::value::pack;

    fn makeup() -> Makeup {
        let zome = |name: &str| IntegrityZome {
            name: name.to_owned(),
            hash: format!("hash of {name}"),
            sources: [("src/lib.rs".to_owned(), "text".to_owned())].into(),
            build: BuildFacts {
                compiler: Some("1.94.0".to_owned()),
                libraries: [("hdi".to_owned(), ["0.8.0".to_owned()].into())].into(),
                folders: ["/home/ann".to_owned()].into(),
                digest_without_paths: 1,
            },
            ..IntegrityZome::default()
        };
        Makeup {
            seed: String::new(),
            properties: pack(&value("{a: 1, b: 2}")),
            zomes: vec![zome("x"), zome("y")],
        }
    }

    fn rebuilt(it: &mut Makeup) -> &mut IntegrityZome {
        (it.zomes[0].hash, it.zomes[0].build.digest_without_paths) = ("other".to_owned(), 2);
        &mut it.zomes[0]
    }

    #[rstest]
    #[case(|_: &mut Makeup| (), "")]
    #[case(|it: &mut Makeup| it.seed = "s".into(), r#"the network seed goes from none to "s""#)]
    #[case(|it: &mut Makeup| it.properties = pack(&value("{a: 3, c: 2, b: 2}")),
        "the property `a` goes from 1 to 3 | the property `c` goes from nothing to 2")]
    #[case(|it: &mut Makeup| it.properties = pack(&value("{b: 2, a: 1}")),
        "the properties have the same values, in another order or form")]
    #[case(|it: &mut Makeup| it.properties = pack(&value("7")), "the properties go from {a: 1, b: 2} to 7")]
    #[case(|it: &mut Makeup| it.zomes.reverse(), "the order of the integrity zomes goes from [x, y] to [y, x]")]
    #[case(|it: &mut Makeup| it.zomes[0].name = "z".into(), "the integrity zome x is now called z")]
    #[case(|it: &mut Makeup| rebuilt(it).name = "z".into(), "the integrity zome x is removed | the integrity zome z is new")]
    #[case(|it: &mut Makeup| it.zomes[1].dependencies.push("x".into()),
        "the dependencies of the integrity zome y go from [] to [x]")]
    #[case(|it: &mut Makeup| _ = rebuilt(it).sources.insert("src/lib.rs".into(), "new".into()),
        "the code of the integrity zome x differs, in src/lib.rs")]
    #[case(|it: &mut Makeup| rebuilt(it).sources.clear(), "the code of the integrity zome x differs")]
    #[case(|it: &mut Makeup| rebuilt(it).build.compiler = Some("1.95.0".into()),
        "only the build of the integrity zome x differs, and not its sources | the compiler goes from rustc 1.94.0 to rustc 1.95.0")]
    #[case(|it: &mut Makeup| _ = rebuilt(it).build.libraries.insert("hdi".into(), ["0.8.1".into()].into()),
        "only the build of the integrity zome x differs, and not its sources | the library hdi goes from 0.8.0 to 0.8.1")]
    #[case(|it: &mut Makeup| { rebuilt(it).sources.clear(); it.zomes[0].build.folders.clear() },
        "the code of the integrity zome x differs | the paths built into the WASM go from /home/ann to none | the sources of both are not at hand, so those may differ too")]
    fn each_cause_is_named(#[case] change: fn(&mut Makeup), #[case] expected: &str) {
        let mut new = makeup();
        change(&mut new);
        let lines = causes(&makeup(), &new)
            .into_iter()
            .flat_map(|it| [vec![it.sentence], it.details].concat());
        assert_eq!(Vec::from_iter(lines).join(" | "), expected);
    }
}
