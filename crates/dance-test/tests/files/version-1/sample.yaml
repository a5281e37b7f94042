# Format version 1, with every step and field. Every release must read this file: never edit it.
version: 1
setup:
  - load_core
cases:
  - name: values
    description: Every kind of value is saved.
    deadline: 1.5m
    seed: 18446744073709551615
    steps:
      - stage: 007
        with: {text: "no", Count: -7, Flag: true, Colour: {enum: Red}, Raw: {bytes: 00ff}, =odd: 1}
      - transient: null
        as: draft
        with: {Spare: 1}
        without: Spare
      - stage_from: draft
      - clone: 007
        key: Copy
      - abandon: Copy
      - commit: Complete
        saves: {007: NewRoot}
      - expect: 007
        has: {Text: "no", Count: -7, Flag: true, Colour: {enum: Red}, Raw: {bytes: "00 FF"}, =odd: 1}
        lacks: [Spare]
        listed: true
      - expect_count: 3
      - expect_saved
      - print_saved
      - call: holon_storage_get
        zome: holons
        input: {$holon: 007}
      - call: holon_storage_get_many
        zome: holons
        input: []
        returns: []
      - begin
      - dance: get_holon_by_key
        acts_on: Standalone
        body: {Key: Nobody}
        fails_with: HolonNotFound
      - custom: count holons
        payload: {count: 1}
        holons: ["007"]

  - name: links
    rows:
      few: {portions: 1}
      many: {portions: 100}
    steps:
      - load: {file: leek.json, json: '{"holons": [{"key": "Leek", "type": "Ingredient.HolonType"}]}'}
        status: Complete
        saves: {holons: 1, links: 1}
      - begin
      - stage: Soup
        type: Recipe.HolonType
        relate: {Needs: [Leek]}
      - commit: Rejected
        rejects: {Soup: {rule: RequiredPropertyPresence, property: Portions}}
      - edit: Soup
        with: {Portions: $portions}
      - commit
      - expect: Soup
        related: {Needs: {key: Leek}}
        links_to: {Needs: "#Leek"}
        includes: {Needs: Leek}
      - query: Soup
        follow: Needs
        returns: [Leek]
      - begin
      - update: Soup
        as: Broth
        unrelate: {Needs: Leek}
      - commit
      - lookup: Soup
        as: head
      - expect: head
        is: Broth
        is_not: Soup
        does_not_link_to: {Needs: Leek}
      - begin
      - delete: Soup
      - expect: Soup
        gone: true

  - name: refusals
    steps:
      - load: {file: bad.json, json: '{"holons": [{"key": "Pie", "type": "Pastry"}]}'}
        errors: [{kind: HolonNotFound, key: Pie, file: bad.json, mentions: Pastry}]
      - begin
      - stage: A
      - stage: B
        relate: {Knows: A}
      - commit: Incomplete

  - name: types
    steps:
      - expect_type: Recipe.HolonType
        properties: [Portions]
        value_types: {Portions: MapIntegerValueType.IntegerValueType}
        targets: {Needs: {type: Ingredient.HolonType, inverse: NeededFor}}
        definitional: {Needs: true}
        abstract: false
        allows_additional: {properties: false, relationships: false}

  - name: unplayed
    skip: it only spells out the other fields
    steps:
      - stage: A
      - stage: B
      - commit:
        cannot_save: {A: PvlViolation}
        cannot_link: {B: [MissingDescribedBy]}
      - expect_type: Recipe.HolonType
        relationships: [Needs]
        variants: {Course: [Starter, Main]}
      - call: cook
        zome: kitchen
        input: {heat: 0.5, tin: {$bytes: "01"}}
        fails_saying: too hot

  - name: agents
    needs_conductor: true
    agents: [alice, bob]
    without_self_validation: [bob]
    steps:
      - go_offline: bob
      - go_online: bob
      - restart: bob
      - await_agreement
      - act_as: bob
      - expect_refusals: 0
