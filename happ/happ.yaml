manifest_version: "0"
name: holons
description: A space of MAP holons.
roles:
  - name: holons
    provisioning:
      strategy: create
      deferred: false
    dna:
      path: holons.dna
      clone_limit: 0
