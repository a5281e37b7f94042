# The author gives the remote signal a named form, to make room for other notices, and takes care
# to accept the old form too. Peers who have not upgraded cannot read the new form, so they are no
# longer told when an upgraded agent comments on their posts.
edits:
  - file: coordinator/forum/src/signals.rs
    replace: |-
      #[hdk_extern(infallible)]
    with: |-
      /// What one peer tells another.
      #[derive(Debug, Serialize, Deserialize)]
      #[serde(untagged)]
      enum Notice {
          Comment {
              commented_on: ActionHash,
          },
          /// What earlier releases send.
          Bare(ActionHash),
      }

      #[hdk_extern(infallible)]
  - file: coordinator/forum/src/signals.rs
    replace: |-
      fn recv_remote_signal(post: ActionHash) -> ExternResult<()> {
    with: |-
      fn recv_remote_signal(notice: Notice) -> ExternResult<()> {
          let (Notice::Comment { commented_on: post } | Notice::Bare(post)) = notice;
  - file: coordinator/forum/src/signals.rs
    replace: |-
      author => send_remote_signal(comment.post, vec![author]),
    with: |-
      author => {
                      let commented_on = comment.post;
                      send_remote_signal(Notice::Comment { commented_on }, vec![author])
                  }
