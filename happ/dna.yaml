manifest_version: "0"
name: holons
integrity:
  network_seed: null
  properties: null
  zomes:
    - name: holons_integrity
      path: holons_integrity.wasm
coordinator:
  zomes:
    - name: holons
      path: holons.wasm
      dependencies:
        - name: holons_integrity
