version: 1
cases:
  - name: "seed 3, case 1"
    description: "It needs dance_test::sample_schema()."
    seed: 3
    steps:
      - stage: B
      - commit: Complete
      - custom: nothing is saved
        payload: null
        holons: []
