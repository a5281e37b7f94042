# yaml-language-server: $schema=.case-file.schema.json
version: 1
cases:
  - name: an author sees her book
    steps:
      - stage: Ada
        type: Person.HolonType
      - stage: Notes
        type: Book.HolonType
        with: {Title: Notes on the Engine}
        relate: {AuthoredBy: Ada}
      - commit
      - expect: Notes
        has: {Title: Notes on the Engine}
      - expect: Ada
        related: {AuthorOf: [Notes]}

  - name: a book needs a title
    steps:
      - stage: Untitled
        type: Book.HolonType
      - commit: Rejected
        rejects: {Untitled: RequiredPropertyPresence}
