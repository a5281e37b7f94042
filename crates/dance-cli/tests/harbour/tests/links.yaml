version: 1
setup:
  - {stage: North, type: Quay.HolonType}
  - {stage: South, type: Quay.HolonType}
  - {stage: Tern, type: Boat.HolonType}
  - {stage: Round, type: Tour.HolonType, relate: {CallsAt: [North, South, North], SailedBy: Tern}}
  - commit
  - begin
cases:
  - name: an update that keeps the id adds a repeat
    steps:
      - {update: Round, as: longer, relate: {CallsAt: South}}
      - {commit: Complete, saves: {longer: GraphOnly}}
      - {expect: Round, related: {CallsAt: [North, South, North, South]}}
      - {expect: South, related: {CalledAtBy: [Round]}}

  - name: a removal takes every repeat
    steps:
      - {update: Round, as: shorter, relate: {CallsAt: South}, unrelate: {CallsAt: North}}
      - commit
      - {expect: Round, related: {CallsAt: [South, South]}}
      - {expect: North, related: {CalledAtBy: []}}

  - name: a new version keeps the repeats
    steps:
      - {stage: Skua, type: Boat.HolonType}
      - {update: Round, as: second, relate: {SailedBy: Skua}, unrelate: {SailedBy: Tern}}
      - {commit: Complete, saves: {second: NewVersion}}
      - {expect: second, related: {CallsAt: [North, South, North]}}

  - name: a load keeps repeats only where they are allowed
    steps:
      - load:
          file: tour.json
          json: >
            {"holons": [{"key": "Back", "type": "Tour.HolonType", "relationships": [
              {"name": "CallsAt", "target": ["South", "North", "South"]},
              {"name": "SailedBy", "target": ["Tern", "Tern"]}]}]}
        saves: {holons: 1, links: 5}
      - {expect: Back, related: {CallsAt: [South, North, South], SailedBy: [Tern]}}

  - name: a link that binds a lineage leads to its root
    steps:
      - {update: Tern, as: renamed, with: {CallSign: TRN}}
      - {stage: Tug, type: Boat.HolonType, relate: {Tows: renamed}}
      - {stage: Ferry, type: Tour.HolonType, relate: {CallsAt: [North, South], SailedBy: renamed}}
      - commit
      - {expect: Tug, related: {Tows: [Tern]}}
      - {expect: renamed, related: {TowedBy: [Tug]}}
      - {expect: Ferry, related: {SailedBy: [renamed]}}
      - begin
      - {update: Tug, as: free, unrelate: {Tows: Tern}}
      - commit
      - {expect: renamed, related: {TowedBy: []}}

  - name: an inverse that binds a lineage shows its root once, and counts its latest version
    steps:
      - {stage: Skua, type: Boat.HolonType, relate: {MooredAt: North}}
      - {stage: Gull, type: Boat.HolonType, relate: {MooredAt: North}}
      - commit
      - begin
      - {update: Skua, as: painted, with: {CallSign: SKU}}
      - commit
      - {expect: North, related: {Moors: [Skua, Gull]}}
      - begin
      - {update: Tern, as: third, relate: {MooredAt: North}}
      - {commit: Rejected, rejects: {third: RelationshipCardinality}}

  - name: a type forbids deletion, for its subtypes and through a cascade
    steps:
      - {stage: L2027, type: Licence.Record, with: {Year: 2027}}
      - {stage: L2027-B, type: Licence.Record, with: {Year: 2027, Series: B}}
      - {stage: Skua, type: Boat.HolonType, relate: {Holds: L2027-B}}
      - commit
      - begin
      - {delete: L2027, fails_with: DeletionNotAllowed}
      - {delete: Skua, fails_with: DeletionNotAllowed}
      - {delete: Tern}
      - {expect: Round, gone: true}
