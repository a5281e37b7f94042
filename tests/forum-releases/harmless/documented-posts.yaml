# The author documents the functions for posts. Only the line numbers in the coordinator's errors
# move, and the integrity zome stays as it is.
edits:
  - file: coordinator/forum/src/posts.rs
    replace: |-
      #[hdk_extern]
      fn create_post(
    with: |-
      /// Writes the post and adds it to the list of all posts.
      ///
      /// The hash of the record that comes back names the post from then on.
      #[hdk_extern]
      fn create_post(
  - file: coordinator/forum/src/posts.rs
    replace: |-
      #[hdk_extern]
      fn update_post(
    with: |-
      /// For the post's author. An edit without content keeps the content of the latest version.
      #[hdk_extern]
      fn update_post(
