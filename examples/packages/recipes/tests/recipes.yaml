# yaml-language-server: $schema=../../../../crates/holon-cases/case-file.schema.json
version: 1
setup:
  - stage: Leek
    type: Ingredient.HolonType
cases:
  - name: an ingredient knows its recipes
    steps:
      - stage: Soup
        type: Recipe.HolonType
        with: {Portions: 4}
        relate: {Needs: Leek}
      - commit
      - expect: Soup
        has: {Portions: 4}
      - expect: Leek
        related: {NeededFor: [Soup]}

  - name: portions are a number
    rows:
      left out: {portions: null, rule: RequiredPropertyPresence}
      in words: {portions: four, rule: BaseValueKindMatchesInteger}
    steps:
      - stage: Soup
        type: Recipe.HolonType
        with: {Portions: $portions}
      - commit: Rejected
        rejects: {Soup: $rule}
