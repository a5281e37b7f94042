//! A hApp that cannot be tested gets one message, with its cause and its cure, and exit code 2.

use std::io::Write;

use rstest::rstest;
use sweet_stage::Happ;

use crate::support::{Desk, forum_built_with};

const WASM: &str = "forum/target/wasm32-unknown-unknown/release/forum.wasm";
const DNA: &str = "forum/dnas/forum/workdir/dna.yaml";

fn remove(desk: &Desk, name: &str) {
    std::fs::remove_file(desk.path(name)).unwrap();
}

fn for_another_line(desk: &Desk) {
    desk.write(WASM, forum_built_with("0.5.1"));
}

fn cut_short(desk: &Desk) {
    desk.write(
        "a.happ",
        &Happ::from_path(desk.path("forum")).unwrap().to_bytes()[..100_000],
    );
}

fn too_large(desk: &Desk) {
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    (0..257).for_each(|_| packed.write_all(&vec![0; 1 << 20]).unwrap());
    desk.write("a.happ", packed.finish().unwrap());
}

#[rstest]
#[case::not_built("forum", |it: &_| remove(it, WASM), &["forum.wasm is not built", "cargo build --release"])]
#[case::half_built("forum", |it: &Desk| it.write(WASM, &test_happs::FORUM_WASMS[1].1[..9999]), &["cut short", "build it again"])]
#[case::no_dna("forum", |it: &_| remove(it, DNA), &["forum.dna is not there", "no dna.yaml"])]
#[case::one_manifest_for_two("forum", |it: &Desk| {
    let second = "roles:\n  - {name: second, dna: {path: ../dnas/forum/workdir/second.dna}}";
    it.edit("forum/workdir/happ.yaml", "roles:", second);
}, &["no dna.yaml of its own"])]
#[case::no_manifest("forum/dnas", |_: &_| {}, &["none of workdir/happ.yaml", "name a manifest"])]
#[case::an_old_manifest("forum", |it: &Desk| _ = it.edit(DNA, "\"0\"", "\"1\""), &["dna.yaml", "another version of Holochain", "0.7 has"])]
#[case::a_wrong_manifest("forum", |it: &Desk| _ = it.edit(DNA, "dependencies", "dependences"), &["dna.yaml", "unknown field `dependences`", "at line 13"])]
#[case::utf_16("forum", |it: &Desk| it.write(DNA, b"\xff\xfen\0"), &["dna.yaml", "UTF-8"])]
#[case::old_zomes("forum", for_another_line, &["wants Holochain 0.5.1", "build it with hdk 0.7"])]
#[case::cut("a.happ", cut_short, &["a.happ", "cut short", "Pack or copy it again"])]
#[case::no_bundle("a.happ", |it: &Desk| it.write("a.happ", "words"), &["a.happ", "no bundle"])]
#[case::too_large("a.happ", too_large, &["a.happ", "limit of 256 MiB", "--release"])]
#[case::nowhere("absent.happ", |_: &_| {}, &["absent.happ: no such file"])]
fn one_message(#[case] path: &str, #[case] spoil: fn(&Desk), #[case] texts: &[&str]) {
    let desk = Desk::with_forum();
    spoil(&desk);
    for command in [&["test"][..], &["describe"], &["new", "made"]] {
        let outcome = desk.dance(&[command, &["--happ", path]].concat()).exits(2);
        assert_eq!(
            (outcome.stdout.as_str(), outcome.stderr.lines().count()),
            ("", 1),
            "{outcome:?}"
        );
        texts
            .iter()
            .fold(outcome, |outcome, text| outcome.complains(text));
    }
    assert!(!desk.path("made").exists());
}
