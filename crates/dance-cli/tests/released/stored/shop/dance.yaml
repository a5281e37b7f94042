version: 1
core: ../core
depends_on: [../books]
coordinators:
  till: till.wasm
