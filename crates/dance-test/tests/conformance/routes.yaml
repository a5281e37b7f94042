# Each way in which one agent reaches another. The steps expect nothing, since the live network says
# what is right.
version: 1
cases:
  - name: calls and signals
    agents: [alice, bob]
    steps:
      - {call: ask, input: [$bob, caller, null]}
      - {call: ask, input: [$alice, caller, null]}
      - {call: ask, input: [$bob, call_back, null]}
      - {call: ask, input: [$bob, texts, null]}
      - {call: ask, input: [$bob, add, ""]}
      - {call: ask, input: [$bob, crash, null]}
      - {call: ask, input: [$bob, no_such, null]}
      - {call: tell, input: [[$bob, $bob, $alice], [twice]]}
      - {call: tell, input: [[$bob], [write]]}
      - {call: tell, input: [[$bob], [write relaxed, write relaxed]]}
      - {call: tell, input: [[$bob], [fail]]}
      - {call: add, input: signal after}
      - {call: add, input: write after}
      - {call: add, input: panic after}
      - {call: add_for, input: $bob}
      - {call: texts}

  - name: an agent that stores nothing
    agents: [alice, phone]
    steps:
      - {call: add, input: one, as: one, writes_as: written}
      - {call: add, input: two, as: two}
      - {call: edit, input: [$one, uno], as: uno}
      - {call: remove, input: $two}
      - {call: add_secret, input: mine, as: secret}
      - {call: demand, by: phone, input: $uno}
      - {call: demand_valid, by: phone, input: $one}
      - {call: demand_chain, by: phone, input: [$alice, $uno]}
      - {call: record, by: phone, input: $secret}
      - {call: record, by: phone, input: $written.0.entry_hash}
      - {call: details, by: phone, input: $one}
      - {call: details, by: phone, input: $two}
      - {call: count, by: phone}
      - {call: links, by: phone}
      - {call: link_history, by: phone}
      - {call: standing, by: phone, input: $alice}
      - {call: add_about, by: phone, input: [$one, from a phone]}
      - {call: texts}

  - name: a cheat is warranted and blocked
    agents: [alice, mallory, phone]
    without_self_validation: [mallory]
    steps:
      - {call: add, input: good}
      - {call: add_relaxed, by: mallory, input: spam, as: spam}
      - {go_offline: mallory}
      - {call: standing, input: $mallory}
      - {call: texts}
      - {call: demand_valid, input: $spam}
      - {call: texts, by: phone}
      - {call: standing, by: phone, input: $mallory}
      - await_agreement

  - name: an agent goes away and comes back
    agents: [alice, bob]
    steps:
      - {call: add, by: bob, input: before}
      - {go_offline: bob}
      - {call: add, input: meanwhile, as: meanwhile}
      - {call: record, by: bob, input: $meanwhile}
      - {call: demand, by: bob, input: $meanwhile}
      - {call: add, by: bob, input: apart}
      - {go_online: bob}
      - {call: texts}
      - {call: texts, by: bob}
