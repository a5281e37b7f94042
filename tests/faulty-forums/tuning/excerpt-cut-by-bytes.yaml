# The excerpt in a listing's tag is cut at a byte, which may lie inside a letter.
check: trap
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      let hash = create_entry(EntryTypes::Post(post))?;
          create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, ())?;
    with: |-
      let excerpt = LinkTag::new(&post.content[..post.content.len().min(40)]);
          let hash = create_entry(EntryTypes::Post(post))?;
          create_link(all_posts()?, hash.clone(), LinkTypes::AllPosts, excerpt)?;
shown_by:
  - {call: create_post, input: {title: Hello, content: 今日はとても良い天気ですね、散歩に行きましょう, author: $alice}}
