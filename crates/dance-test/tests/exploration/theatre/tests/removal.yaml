version: 1
setup:
  - {stage: Bath, type: Hall.HolonType}
  - {stage: Hull, type: Hall.HolonType}
  - {stage: Heath, type: Scene.HolonType}
  - {stage: Storm, type: Scene.HolonType}
  - {stage: Lear, type: Show.HolonType, relate: {Runs: [Storm, Heath], Books: Bath, Tours: [Bath, Hull]}}
  - commit
  - begin
  - {update: Storm, as: louder, with: {Blurb: louder}}
  - {update: Bath, as: rebuilt, with: {Blurb: rebuilt}}
  - commit
  - begin
cases:
  - name: an edited member moves to another source, and out of the first one's cascade
    steps:
      - {update: Lear, unrelate: {Runs: louder, Books: rebuilt}}
      - {stage: Faust, type: Show.HolonType, relate: {Runs: louder}}
      - commit
      - {expect: Lear, related: {Runs: [Heath], Books: []}}
      - begin
      - {delete: Lear}
      - {expect: Heath, gone: true}
      - {expect: louder, related: {SceneOf: [Faust]}}
      - expect_saved

  - name: an edited member moves to the end
    steps:
      - {update: Lear, unrelate: {Runs: louder}}
      - {edit: Lear, relate: {Runs: louder}}
      - {commit: Complete, saves: {Lear: GraphOnly}}
      - {expect: Lear, related: {Runs: [Heath, louder]}}

  - name: a staged update names the version that is linked
    steps:
      - {update: Hull, as: painted, with: {Blurb: painted}}
      - {update: Lear, unrelate: {Tours: painted}}
      - commit
      - {expect: Lear, related: {Tours: [Bath]}}

  - name: an earlier version names a later one, saved or staged
    steps:
      - {update: Hull, as: painted, with: {Blurb: painted}}
      - {stage: Faust, type: Show.HolonType, relate: {Tours: [rebuilt, painted]}}
      - {edit: Faust, unrelate: {Tours: [Bath, Hull]}}
      - commit
      - {expect: Faust, related: {Tours: []}}

  - name: a member goes alone, and another version takes them all
    rows:
      the first: {out: [Bath], left: [Hull, rebuilt]}
      the second: {out: [rebuilt], left: [Bath, Hull]}
      a third: {out: [painted], left: [Hull]}
    steps:
      - {update: rebuilt, as: painted, with: {Blurb: painted}}
      - {update: Lear, relate: {Tours: rebuilt}}
      - {edit: Lear, unrelate: {Tours: $out}}
      - commit
      - {expect: Lear, related: {Tours: $left}}

  - name: a holon of another lineage takes nothing
    allow: no_effect
    steps:
      - {update: Lear, unrelate: {Books: Hull, Tours: louder}}
      - {commit: Complete, saves: {Lear: NoAction}}

  - name: an update may repeat a value while it changes another
    rows:
      the same: {blurb: louder}
      another: {blurb: softer}
    steps:
      - {stage: Ann, type: Actor.HolonType}
      - {update: louder, with: {Blurb: $blurb}, relate: {Casts: Ann}}
      - commit
      - {expect: louder, has: {Blurb: $blurb}}
