version: 1
setup:
  - {stage: Globe, type: Hall.HolonType}
  - {stage: Storm, type: Scene.HolonType}
  - {stage: Lear, type: Show.HolonType, relate: {Books: Globe, Runs: Storm}}
  - commit
  - begin
cases:
  - name: a new version of the member frees no place
    steps:
      - {update: Globe, as: rebuilt, with: {Blurb: rebuilt}}
      - {stage: Faust, type: Show.HolonType, relate: {Books: rebuilt}}
      - {commit: Rejected, rejects: {Faust: RelationshipCardinality}}
      - {abandon: Faust}
      - commit
      - begin
      - {stage: Medea, type: Show.HolonType, relate: {Books: rebuilt}}
      - {commit: Rejected, rejects: {Medea: RelationshipCardinality}}

  - name: a new version of the source keeps its place, until it gives the member up
    steps:
      - {update: Lear, as: revived, with: {Blurb: revived}}
      - commit
      - begin
      - {stage: Faust, type: Show.HolonType, relate: {Books: Globe}}
      - {commit: Rejected, rejects: {Faust: RelationshipCardinality}}
      - {update: revived, unrelate: {Books: Globe}}
      - commit

  - name: a new holon needs its sources
    steps:
      - {stage: Aria, type: Duet.HolonType}
      - {commit: Rejected, rejects: {Aria: {rule: RelationshipCardinality, at: SungBy}}}
      - {stage: Ann, type: Actor.HolonType, relate: {Sings: Aria}}
      - {commit: Rejected, rejects: {Aria: RelationshipCardinality}}
      - {stage: Bo, type: Actor.HolonType, relate: {Sings: Aria}}
      - commit

  - name: a new version has the sources of its lineage
    steps:
      - {update: Storm, with: {Blurb: louder}}
      - commit

  - name: the last source cannot give a member up, but can hand it on
    steps:
      - {update: Lear, as: cut, unrelate: {Runs: Storm}}
      - {commit: Rejected, rejects: {cut: {rule: RelationshipCardinality, at: Runs}}}
      - {edit: cut, with: {Blurb: now a new version}}
      - {commit: Rejected, rejects: {cut: {rule: RelationshipCardinality, at: Runs}}}
      - {stage: Faust, type: Show.HolonType, relate: {Runs: Storm}}
      - commit
