version: 1
cases:
  - name: a message is kept by its receiver alone
    agents: [alice, bob]
    steps:
      - {call: send_message, input: {to: $bob, text: Psst}, writes: [create]}
      - expect_signals: bob
        received: [{type: MessageReceived, from: $alice, text: Psst}]
      - {call: list_my_messages, by: bob, returns: [{from: $alice, text: Psst}]}
      - {call: list_my_messages, returns: []}

  - name: nobody reads another's messages, and none crosses a partition
    agents: [alice, bob]
    steps:
      - {call: list_my_messages, by: bob, on: alice, unauthorized: true}
      - partition: [[alice], [bob]]
      - {call: send_message, input: {to: $bob, text: Psst}, fails_saying: did not arrive}
      - {call: list_my_messages, by: bob, returns: []}

  - name: a message is for another agent
    steps:
      - {call: send_message, input: {to: $alice, text: Psst}, fails_saying: for another agent}

  - name: an agent has no messages at first
    steps:
      - {call: list_my_messages, returns: []}
