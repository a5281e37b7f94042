# Each host function that Holochain implements is called here.
# The steps expect nothing, since the live network says what is right.
version: 1
cases:
  - name: entries and links
    agents: [alice, bob]
    steps:
      - {call: add, input: one, as: one, writes_as: written}
      - {call: add, by: bob, input: two, as: two}
      - {call: add, input: ""}
      - {call: add_secret, input: mine, as: secret}
      - {call: edit, by: bob, input: [$one, uno], as: uno}
      - {call: remove, input: $two}
      - {call: record, by: bob, input: $written.0.entry_hash}
      - {call: record, by: bob, input: $secret}
      - {call: record, input: $secret}
      - {call: details, input: $one}
      - {call: details, by: bob, input: $two}
      - {call: details, input: $written.0.entry_hash}
      - {call: links, by: bob}
      - {call: link_history}
      - {call: count}
      - {call: demand, input: $uno}
      - {call: demand_valid, input: $two}
      - {call: demand_chain, input: [$bob, $uno]}
      - {call: standing, input: $bob}
      - {call: own_chain}
      # Receipts for its own writes come whenever they do.
      - {call: receipts, input: $uno}
      - {call: ask, input: [$bob, add, three]}
      - {call: confide, input: [$bob, a text]}
      - {call: tell, input: [[$bob], [hello]]}

  - name: a cell by itself
    steps:
      - {call: about}
      - {call: init_properties}
      - {call: now}
      - {call: draw, input: 0}
      - {call: complain, input: a line of the log}
      - {call: count_aloud, input: 3}
      - {call: relay, input: [add, near]}
      - {call: relay, input: [no_such, null]}
      - {call: relay, input: [crash, null]}
      - {call: relay, input: [count_aloud, a text]}
      - {call: crash}
      - {call: sign_and_verify, input: a text}
      - {call: lock_and_unlock, input: a text}
      - {call: call_by_pointer}
      - {call: start, input: once}
      - {call: start, input: hourly}
      - {call: add, input: last, as: last}
      - {call: open, input: $last}
      - {call: close}
      - {call: add, input: too late}

  - name: clones
    steps:
      - {call: make_clone, input: a, as: first}
      - {call: make_clone, input: a}
      - {call: add, role: $first, input: in a clone}
      - {call: make_clone, input: b}
      - {call: change_clone, input: [$first.clone_id, disable]}
      - {call: change_clone, input: [$first.clone_id, enable]}
      - {call: texts, role: $first}
      - {call: change_clone, input: [$first.clone_id, disable]}
      - {call: change_clone, input: [$first.clone_id, delete]}
