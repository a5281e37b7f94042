# Comments are fetched by entry hash, so of two equal comments each reader is given its own twice.
check: agents_disagree
edits:
  - file: coordinator/forum/src/comments.rs
    replace: |-
      let hash = create_entry(EntryTypes::Comment(comment))?;
          create_link(post, hash.clone(), LinkTypes::PostToComments, ())?;
    with: |-
      let tag = LinkTag::new(hash_entry(&comment)?.get_raw_39());
          let hash = create_entry(EntryTypes::Comment(comment))?;
          create_link(post, hash.clone(), LinkTypes::PostToComments, tag)?;
  - file: coordinator/forum/src/comments.rs
    replace: |-
      links.filter_map(|it| target_of(it).transpose()).collect()
    with: |-
      links
              .filter_map(|it| EntryHash::try_from_raw_39(it.tag.into_inner()).ok())
              .filter_map(|it| get(it, GetOptions::default()).transpose())
              .collect()
  - file: coordinator/forum/src/comments.rs
    replace: |-
      live, target_of, unlink
    with: |-
      live, unlink
shown_by:
  - {call: create_post, input: {title: Hello, author: $alice}, as: post}
  - {call: create_comment, input: {post: $post.hash, text: Welcome}, as: comment}
  - await_agreement
  - {call: create_comment, by: bob, input: {post: $post.hash, text: Welcome}}
  - await_agreement
  - {call: list_comments, input: $post.hash}
  - {call: list_comments, by: bob, input: $post.hash}
