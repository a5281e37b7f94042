# What the checks on variants of the forum share. They source it after common.sh.

cargo build --quiet --workspace --bins --examples
root=$PWD forum=$cache/faulty-forum log=$cache/faulty-forum.log
# Cargo's own runner is a command, so an exploration can be stopped by its id.
dance=(${CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER:-} "$CARGO_TARGET_DIR/debug/dance")
apply=$CARGO_TARGET_DIR/debug/examples/apply_variant

# The forum as its author would build it, with none of its cases, and with the edits of a variant if one is named.
build() {
  mkdir -p "$forum"
  rm -rf "$forum"/{dnas,tests,dance-failures,dance-corpus}
  cp -r "$root"/examples/forum/{.cargo,Cargo.*,dance.yaml,dnas,workdir} "$forum"
  (($# == 0)) || "$apply" "$1" "$forum"
  (cd "$forum" && cargo build --quiet --locked --release --target wasm32-unknown-unknown --target-dir target)
}
