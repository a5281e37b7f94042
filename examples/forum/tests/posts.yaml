version: 1
cases:
  - name: a post is saved, listed and announced
    steps:
      - call: create_post
        input: {title: Hello, content: My first post, author: $alice}
        as: post
        writes: [create, create_link]
        signals: [{type: Posted}]
      - call: list_posts
        returns: [$post.hash]
      - call: get_post
        input: $post.hash
        returns: {entry: {title: Hello, content: My first post}, author: $alice}

  - name: a post is refused
    rows:
      with no title: {title: "", reason: a title has 1 to 100 letters}
      with a blank title: {title: "  ", reason: a title has 1 to 100 letters}
      with a long title: {title: {$repeat: [x, 101]}, reason: a title has 1 to 100 letters}
    steps:
      - call: create_post
        input: {title: $title, author: $alice}
        rejected: $reason
        writes: []
        signals: []

  - name: an edit keeps what it does not change
    steps:
      - {call: create_post, input: {title: Helo, content: Text, author: $alice}, as: post}
      - call: update_post
        input: {original: $post.hash, title: Hello}
        writes: [update, create_link]
      - call: get_post
        input: $post.hash
        returns: {entry: {title: Hello, content: Text}}

  - name: an edit is held to the rules of a new post
    steps:
      - {call: create_post, input: {title: Hello, author: $alice}, as: post}
      - call: update_post
        input: {original: $post.hash, title: ""}
        rejected: a title has

  - name: a deleted post is gone
    steps:
      - {call: create_post, input: {title: Hello, author: $alice}, as: post}
      - {call: delete_post, input: $post.hash, writes: [delete, delete_link]}
      - {call: list_posts, returns: []}
      - {call: get_post, input: $post.hash, returns: null}
      - {call: delete_post, input: $post.hash, fails_saying: no such post}

  - name: only its author edits a post
    agents: [alice, bob]
    steps:
      - call: create_post
        input: {title: Hello, author: $alice}
        as: post
      - call: list_posts
        by: bob
        returns: []
      - await_agreement
      - call: get_post
        by: bob
        input: $post.hash
        returns: {entry: {title: Hello}, author: $alice}
      - call: update_post
        by: bob
        input: {original: $post.hash, title: Mine}
        rejected: only its author

  - name: only its author deletes a post
    agents: [alice, bob]
    steps:
      - {call: create_post, by: bob, input: {title: Hello, author: $bob}, as: post}
      - await_agreement
      - {call: delete_post, input: $post.hash, rejected: only its author deletes}

  - name: nobody posts in another's name
    agents: [alice, bob]
    steps:
      - call: create_post
        input: {title: Hello, author: $bob}
        rejected: its true author

  - name: posts that were written apart are listed alike
    agents: [alice, bob]
    steps:
      - partition: [[alice], [bob]]
      - {call: create_post, input: {title: Hers, author: $alice}, as: hers}
      - {call: create_post, by: bob, input: {title: His, author: $bob}, as: his}
      - await_agreement
      - {call: list_posts, returns: [$hers.hash]}
      - heal
      - await_agreement
      - {call: list_posts, returns: [$hers.hash, $his.hash]}
      - {call: list_posts, by: bob, returns: [$hers.hash, $his.hash]}

  - name: peers refuse a forged edit
    agents: [alice, mallory]
    without_self_validation: [mallory]
    steps:
      - {call: create_post, input: {title: Hello, author: $alice}, as: post}
      - await_agreement
      - {call: update_post, by: mallory, input: {original: $post.hash, title: Mine}}
      - await_agreement
      - expect_refusals: 2
      - {call: get_post, input: $post.hash, returns: {entry: {title: Hello}}}
