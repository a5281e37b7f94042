//! A hApp for the controls, small enough to be written in WebAssembly's text. So every build of
//! `dance` has it, for its own Holochain.

use serde::Serialize;
use sweet_stage::holochain::holochain_wasmer_host::prelude::{WasmError, WasmErrorInner};
use sweet_stage::holochain::prelude::{
    AppSignal, ChainTopOrdering, CreateLinkInput, EntryHash, ExternIO, LinkQuery, LinkTag,
    LinkTypeFilter, ValidateCallbackResult,
};
use sweet_stage::{BoxError, Happ};

const MANIFEST: &str = "manifest_version: '0'
name: control
integrity: {zomes: [{name: rules, path: rules.wasm}]}
coordinator: {zomes: [{name: control, path: control.wasm, dependencies: [{name: rules}]}]}";

/// `validate` refuses any op that has these eight bytes in it.
const FORBIDDEN: [u8; 8] = *b"Spam!Eel";

/// A result is `{Ok: BYTES}`, and the host's answer is `{Ok: VALUE}`.
const FUNCTIONS: &str = r#"
  (global $free (mut i32) (i32.const 4096))
  (func $allocate (export "__hc__allocate_1") (param $length i32) (result i32)
    global.get $free
    (global.set $free (i32.add (global.get $free) (local.get $length))))
  (func (export "__hc__deallocate_1") (param i32 i32))
  (func (export "__num_link_types") (result i32) i32.const 1)
  (func $pass_on (param $answer i64) (result i64) (local $at i32) (local $length i32)
    (local.set $length (i32.sub (i32.wrap_i64 (local.get $answer)) (i32.const 4)))
    (local.set $at (call $allocate (i32.add (local.get $length) (i32.const 6))))
    (i32.store (local.get $at) (i32.const 0x6b4fa281))
    (i32.store16 offset=4 (local.get $at) (i32.or (i32.const 0xc4) (i32.shl (local.get $length) (i32.const 8))))
    (memory.copy (i32.add (local.get $at) (i32.const 6))
      (i32.add (i32.wrap_i64 (i64.shr_u (local.get $answer) (i64.const 32))) (i32.const 4)) (local.get $length))
    (i64.or (i64.shl (i64.extend_i32_u (local.get $at)) (i64.const 32))
      (i64.extend_i32_u (i32.add (local.get $length) (i32.const 6)))))
  (func (export "validate") (param $at i32) (param $left i32) (result i64)
    (loop $each
      (if (i64.eq (i64.load (local.get $at)) (i64.const FORBIDDEN)) (then (return (call $invalid))))
      (local.set $at (i32.add (local.get $at) (i32.const 1)))
      (br_if $each (local.tee $left (i32.sub (local.get $left) (i32.const 1)))))
    call $valid)
  (func (export "link") (param i32 i32) (result i64) (call $pass_on (call $create_link (call $honest))))
  (func (export "spam") (param i32 i32) (result i64) (call $pass_on (call $create_link (call $spam))))
  (func (export "count") (param i32 i32) (result i64) (call $pass_on (call $count_links (call $query))))
  (func (export "ring") (param i32 i32) (result i64) (call $pass_on (call $emit_signal (call $signal))))
  (func (export "refuse") (param i32 i32) (result i64) call $error)
  (func (export "trap") (param i32 i32) (result i64) unreachable)
  (func (export "hang") (param i32 i32) (result i64) (loop $ever br $ever) unreachable)
"#;

pub fn happ() -> Result<Happ, BoxError> {
    let base = EntryHash::from_raw_32(vec![7; 32]);
    let link = |tag: &[u8]| {
        let (base, tag) = (base.clone(), LinkTag(tag.into()));
        CreateLinkInput::new(
            base.clone().into(),
            base.into(),
            0.into(),
            0.into(),
            tag,
            ChainTopOrdering::Strict,
        )
    };
    let result = |value| ExternIO::encode(value).map(Ok::<_, WasmError>);
    let error = WasmError {
        module_path: "control".into(),
        line: 1,
        error: WasmErrorInner::Guest("on purpose".into()),
    };
    let mut module = Module::default();
    module.input("honest", link(b"fair"))?;
    module.input("spam", link(&FORBIDDEN))?;
    module.input(
        "query",
        LinkQuery::new(base.clone(), LinkTypeFilter::single_dep(0.into())),
    )?;
    module.input("signal", AppSignal::new(ExternIO::encode("ding")?))?;
    module.output("valid", result(ValidateCallbackResult::Valid)?)?;
    module.output(
        "invalid",
        result(ValidateCallbackResult::Invalid("no spam".into()))?,
    )?;
    module.output("error", Err::<(), _>(error))?;

    let imports = ["create_link", "count_links", "emit_signal"].map(|name| {
        format!(r#"(import "env" "__hc__{name}_1" (func ${name} (param i32 i32) (result i64)))"#)
    });
    let functions = FUNCTIONS.replace("FORBIDDEN", &i64::from_le_bytes(FORBIDDEN).to_string());
    let text = format!(
        r#"(module {} (memory (export "memory") 16) {} {functions})"#,
        imports.concat(),
        module.text
    );
    let wasm = wat::parse_str(text)?;
    Ok(Happ::from_dna_manifest(
        MANIFEST,
        &[("rules.wasm", &wasm), ("control.wasm", &wasm)],
    )?)
}

/// Constants in a module's memory, each with a function that says where it is.
#[derive(Default)]
struct Module {
    text: String,
    used: u64,
}

impl Module {
    fn input(&mut self, name: &str, value: impl Serialize) -> Result<(), BoxError> {
        let (at, length) = self.constant(value)?;
        self.text += &format!("(func ${name} (result i32 i32) i32.const {at} i32.const {length})");
        Ok(())
    }

    fn output(&mut self, name: &str, value: impl Serialize) -> Result<(), BoxError> {
        let (at, length) = self.constant(value)?;
        self.text += &format!(
            "(func ${name} (result i64) i64.const {})",
            (at << 32) | length
        );
        Ok(())
    }

    fn constant(&mut self, value: impl Serialize) -> Result<(u64, u64), BoxError> {
        let (bytes, at) = (rmp_serde::to_vec_named(&value)?, self.used);
        let escaped: String = bytes.iter().map(|byte| format!("\\{byte:02x}")).collect();
        self.text += &format!(r#"(data (i32.const {at}) "{escaped}")"#);
        self.used += bytes.len() as u64;
        Ok((at, bytes.len() as u64))
    }
}
