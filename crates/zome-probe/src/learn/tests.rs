//! The learner on native types. Hashes and real modules are in the tests of `dance describe`.
#![allow(dead_code, reason = "the types are only ever decoded")]

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZero;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::*;

fn shape_of<T: DeserializeOwned>() -> Shape {
    learn(&mut |input| {
        Some(
            rmp_serde::from_slice::<T>(input)
                .err()
                .map(|it| it.to_string()),
        )
    })
}

#[track_caller]
fn learnt<T: DeserializeOwned>(expected: &str) {
    let shape = shape_of::<T>();
    assert_eq!(shape.to_string(), expected);
    assert_eq!(shape.is_complete(), !expected.contains("unknown"));
}

#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
enum Mood {
    Glad,
    Sad,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Post {
    reply_to: Option<u32>,
    is_draft: bool,
    #[serde(default)]
    tags: Vec<String>,
    title: String,
}

#[test]
fn plain_values_and_collections() {
    #[derive(Deserialize)]
    struct Seconds(i64);
    #[derive(Deserialize)]
    struct Pair(u8, Option<bool>);

    learnt::<()>("nothing");
    learnt::<Seconds>("i64");
    learnt::<NonZero<u16>>("u16");
    learnt::<Option<f32>>("float | null");
    learnt::<serde_bytes::ByteBuf>("bytes");
    learnt::<serde_json::Value>("anything");
    learnt::<Result<u8, bool>>("{Ok: u8} | {Err: bool}");
    learnt::<[u8; 32]>("[u8; 32]");
    learnt::<BTreeSet<char>>("[text, ..]");
    learnt::<(Pair, (bool, bool), String)>("[[u8, bool | null], [bool, bool], text]");
    learnt::<BTreeMap<Mood, BTreeMap<u8, f64>>>("map of Glad | Sad to map of u8 to float");
}

#[test]
fn fields_that_may_be_left_out_are_found_too() {
    #[derive(Deserialize)]
    struct Page<T> {
        content: T,
        limit: Option<usize>,
    }
    #[derive(Deserialize)]
    struct Empty {}
    let post = "{replyTo?: u32, isDraft: bool, tags?: [text, ..], title: text}";

    learnt::<Post>(post);
    learnt::<Empty>("{}");
    learnt::<Page<Vec<(Post, u8)>>>(&format!("{{content: [[{post}, u8], ..], limit?: usize}}"));
}

#[test]
fn enums_of_every_tagging() {
    macro_rules! tagged {
        ($($how:tt)*) => {{
            #[derive(Deserialize)]
            #[serde($($how)*)]
            enum Event {
                Quit,
                Moved { to: Option<String>, mood: Mood },
                Posted(Post),
            }
            shape_of::<Vec<Event>>().to_string().replace(
                "replyTo?: u32, isDraft: bool, tags?: [text, ..], title: text",
                "POST",
            )
        }};
    }
    assert_eq!(
        tagged!(rename_all = "lowercase"),
        "[quit | {moved: {to?: text, mood: Glad | Sad}} | {posted: {POST}}, ..]"
    );
    assert_eq!(
        tagged!(tag = "type"),
        "[{type: Quit} | {type: Moved, to?: text, mood: Glad | Sad} | {type: Posted, POST}, ..]"
    );
    assert_eq!(
        tagged!(tag = "t", content = "c"),
        "[{t: Quit} | {t: Moved, c: {to?: text, mood: Glad | Sad}} | {t: Posted, c: {POST}}, ..]"
    );
}

#[test]
fn a_type_within_itself_is_named() {
    #[derive(Deserialize)]
    struct Tree {
        children: Vec<Tree>,
        next: Option<Box<Tree>>,
    }
    #[derive(Deserialize)]
    enum Sum {
        One(u8),
        Both(Box<Sum>, Box<Sum>),
    }
    learnt::<Tree>("{children: [Tree, ..], next?: Tree}");
    learnt::<Sum>("{One: u8} | {Both: [One|Both, One|Both]}");
}

#[test]
fn what_cannot_be_learnt_is_named_as_unknown() {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Either {
        Number(u8),
        Text(String),
    }
    #[derive(Deserialize)]
    struct Flat {
        own: u8,
        #[serde(flatten)]
        rest: Named,
    }
    #[derive(Deserialize)]
    struct Named {
        id: Either,
        name: String,
        note: Option<String>,
    }
    let id = "id: unknown (data did not match any variant of untagged enum Either)";
    learnt::<Named>(&format!("{{{id}, name: text, note?: text}}"));
    learnt::<Flat>(&format!("{{own: u8, {id}, name: text, unknown others}}"));
}

#[test]
fn a_type_that_was_cut_short_is_never_called_complete() {
    type Input = (Vec<Post>, Mood);
    for mut left in 0..200 {
        let shape = learn(&mut |input| {
            left = usize::checked_sub(left, 1)?;
            Some(
                rmp_serde::from_slice::<Input>(input)
                    .err()
                    .map(|it| it.to_string()),
            )
        });
        assert!(
            !shape.is_complete() || shape == shape_of::<Input>(),
            "{shape}"
        );
    }
}
