# yaml-language-server: $schema=../../../../crates/holon-cases/case-file.schema.json
version: 1
setup:
  - load: data/dishes.json
  - begin
cases:
  - name: a recipe knows its menus
    steps:
      - stage: Sunday lunch
        type: Menu.HolonType
        relate: {Offers: [Soup, Tart]}
      - commit
      - expect: Tart
        related: {OfferedOn: Sunday lunch}

  - name: a menu offers something
    steps:
      - stage: Fast
        type: Menu.HolonType
      - commit: Rejected
        rejects: {Fast: {rule: RelationshipCardinality, at: Offers}}
