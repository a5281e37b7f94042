manifest_version: "0"
name: forum
integrity:
  network_seed: null
  properties: null
  zomes:
    - name: forum_integrity
      path: ../../../target/wasm32-unknown-unknown/release/forum_integrity.wasm
coordinator:
  zomes:
    - name: forum
      path: ../../../target/wasm32-unknown-unknown/release/forum.wasm
      dependencies:
        - name: forum_integrity
