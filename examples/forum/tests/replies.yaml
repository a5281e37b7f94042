version: 1
# Played once. Each case starts from what it leaves.
setup:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post, signals: [{type: Posted}]}
  - await_agreement
  - act_as: bob
cases:
  - name: a comment is signalled to the post's author
    agents: &both [alice, bob]
    steps:
      - {call: create_comment, input: {post: $post.hash, text: Welcome}, as: comment}
      - expect_signals: alice
        received: [{type: Commented, post: $post.hash, by: $bob}]
      - await_agreement
      - {call: list_comments, by: alice, input: $post.hash, returns: [$comment]}

  - name: an author who is offline misses the signal, but not the comment
    agents: *both
    steps:
      - go_offline: alice
      - {call: create_comment, input: {post: $post.hash, text: Welcome}}
      - go_online: alice
      - await_agreement
      - {expect_signals: alice, received: []}
      - {call: list_comments, by: alice, input: $post.hash, returns: [{entry: {text: Welcome}}]}

  - name: only its author deletes a comment
    agents: *both
    steps:
      - {call: create_comment, input: {post: $post.hash, text: Welcome}, as: comment}
      - await_agreement
      - {call: delete_comment, by: alice, input: $comment.hash, rejected: only its author}
      - {call: delete_comment, input: $comment.hash}
      - {call: list_comments, input: $post.hash, returns: []}

  - name: an empty comment is refused, and nobody is told
    agents: *both
    steps:
      - {call: create_comment, input: {post: $post.hash, text: " "}, rejected: never empty}
      - {expect_signals: alice, received: []}

  - name: each agent likes a post once, and takes back only its own like
    agents: *both
    steps:
      - {call: like_post, input: $post.hash, writes: [create_link]}
      - {call: like_post, input: $post.hash, writes: []}
      - {call: like_post, by: alice, input: $post.hash}
      - await_agreement
      - {call: list_likers, input: $post.hash, returns: {$any_order: [$alice, $bob]}}
      - {call: unlike_post, input: $post.hash, writes: [delete_link]}
      - {call: list_likers, input: $post.hash, returns: [$alice]}

  - name: only the moderator hides a post
    agents: *both
    steps:
      - {call: create_post, input: {title: Spam, author: $bob}, as: spam}
      - {call: hide_post, input: $post.hash, rejected: only the moderator}
      - await_agreement
      - {call: hide_post, by: alice, input: $spam.hash}
      - {deliver: alice, to: bob}
      - {call: list_posts, returns: [$post.hash]}
