manifest_version: "0"
name: notes
integrity:
  zomes:
    - name: notes_integrity
      path: notes_integrity.wasm
coordinator:
  zomes:
    - name: notes
      path: notes.wasm
      dependencies:
        - name: notes_integrity
