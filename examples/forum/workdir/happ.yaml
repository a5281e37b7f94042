manifest_version: "0"
name: forum
description: Profiles, posts, comments, likes and private messages.
roles:
  - name: forum
    provisioning:
      strategy: create
      deferred: false
    dna:
      path: ../dnas/forum/workdir/forum.dna
      clone_limit: 0
