version: 1
cases:
  - name: an agent is found by its nickname
    rows:
      as it is: {asked: Ada}
      in other letters: {asked: ADA}
      among spaces: {asked: " ada "}
    steps:
      - {call: create_profile, input: {nickname: Ada}}
      - {call: find_agent, input: $asked, returns: $alice}

  - name: an agent has no profile at first
    steps:
      - {call: get_profile, input: $alice, returns: null}

  - name: an agent has one profile
    steps:
      - {call: create_profile, input: {nickname: Ada, bio: Counts things}}
      - {call: create_profile, input: {nickname: Countess}, fails_saying: a profile already}
      - {call: get_profile, input: $alice, returns: {entry: {$exactly: {nickname: Ada, bio: Counts things}}}}

  - name: a nickname is never blank
    steps:
      - {call: create_profile, input: {nickname: " "}, rejected: a nickname has, writes: []}

  - name: a nickname that is taken is refused
    agents: [alice, bob]
    steps:
      - {call: create_profile, input: {nickname: Ada}}
      - await_agreement
      - {call: create_profile, by: bob, input: {nickname: ada}, fails_saying: is taken}

  - name: of two who claim a nickname apart, the earlier keeps it
    agents: [alice, bob]
    steps:
      - {call: create_profile, by: bob, input: {nickname: Ada}}
      - {call: create_profile, input: {nickname: Ada}}
      - {call: find_agent, input: Ada, returns: $alice}
      - await_agreement
      - {call: find_agent, input: Ada, returns: $bob}
