version: 1
cases:
  - name: the manifest's Core and dependency are in place
    steps:
      - lookup: Mark.HolonType
      - lookup: Book.HolonType
  - name: the manifest's coordinator needs a conductor
    steps:
      - call: probe_create_nodes
        zome: till
        input: []
  - name: a case that fails
    steps:
      - lookup: Jane
      - stage: Emma
        type: Book.HolonType
        with: {Title: Emma}
        relate: {AuthoredBy: [Jane]}
      - commit
      - expect: Jane
        related: {AuthorOf: []}
  - name: a case that is skipped
    skip: the shop is closed
    steps:
      - expect_count: 1
