version: 1
setup:
  - {stage: Ann, type: Actor.HolonType}
  - {stage: Storm, type: Scene.HolonType, relate: {Casts: Ann}}
  - {stage: Lear, type: Show.HolonType, relate: {Runs: Storm}}
  - {stage: Stalls, type: Ticket.HolonType, relate: {Admits: Lear}}
  - commit
  - begin
cases:
  - name: Allow leaves the members
    steps:
      - {delete: Stalls}
      - {expect: Lear, related: {SoldAs: [], Runs: [Storm]}}
      - expect_saved

  - name: Cascade goes both ways, past a Block that ends with it
    steps:
      - {delete: Lear}
      - {expect: Storm, gone: true}
      - {expect: Stalls, gone: true}
      - {expect: Ann, related: {CastIn: []}}
      - expect_saved

  - name: Block on a relationship holds its source, and not its member
    steps:
      - {stage: Globe, type: Hall.HolonType}
      - {update: Lear, relate: {Books: Globe}}
      - commit
      - begin
      - {delete: Lear, fails_with: DeletionNotAllowed}
      - expect_saved
      - {delete: Globe}
      - {delete: Lear}

  - name: Block on an inverse holds every version, until the source gives it up
    steps:
      - {update: Ann, as: older, with: {Blurb: older}}
      - commit
      - begin
      - {delete: older, fails_with: DeletionNotAllowed}
      - {update: Storm, unrelate: {Casts: Ann}}
      - commit
      - begin
      - {delete: older}
      - expect_saved

  - name: a Block further on stops the whole cascade
    steps:
      - {stage: Bo, type: Actor.HolonType}
      - {stage: Cy, type: Actor.HolonType, relate: {Brings: [Bo, Ann]}}
      - commit
      - begin
      - {delete: Cy, fails_with: DeletionNotAllowed}
      - {expect: Cy, related: {Brings: [Bo, Ann]}}
      - expect_saved

  - name: a cascade ends on a cycle
    steps:
      - {stage: Bo, type: Actor.HolonType}
      - {stage: Cy, type: Actor.HolonType, relate: {Brings: Bo}}
      - {edit: Bo, relate: {Brings: [Bo, Cy]}}
      - commit
      - begin
      - {delete: Bo}
      - {expect: Cy, gone: true}
      - expect_saved

  - name: a cascade spares what only an earlier version had
    steps:
      - {stage: Faust, type: Show.HolonType, relate: {Runs: Storm}}
      - {update: Lear, with: {Blurb: cut}, unrelate: {Runs: Storm}}
      - commit
      - begin
      - {delete: Lear}
      - {expect: Storm, related: {SceneOf: [Faust]}}
      - {expect: Stalls, gone: true}
