# yaml-language-server: $schema=.case-file.schema.json
version: 1
cases:
  - name: an author sees her book
    steps:
      - stage: Ada
        type: Person.HolonType
      - stage: Notes
        type: Book.HolonType
        with: {Title: Notes on the Engine, Rating: 5}
        relate: {AuthoredBy: Ada}
      - commit
      - expect: Notes
        has: {Title: Notes on the Engine, Rating: 5, Binding: Paperback}  # the default
      - expect: Ada
        related: {AuthorOf: [Notes]}

  - name: a book needs a title, a known binding, and a rating from 1 to 5
    steps:
      - stage: Untitled
        type: Book.HolonType
        with: {Binding: Hardback}
      - stage: Scroll
        type: Book.HolonType
        with: {Title: On Papyrus, Binding: Rolled}
      - stage: Panned
        type: Book.HolonType
        with: {Title: A Dull Tale, Rating: 0}
      - stage: Hyped
        type: Book.HolonType
        with: {Title: A Tall Tale, Rating: 6}
      - commit: Rejected
        rejects:
          Untitled: RequiredPropertyPresence
          Scroll: EnumTokenMembership
          Panned: IntegerRange
          Hyped: IntegerRange
