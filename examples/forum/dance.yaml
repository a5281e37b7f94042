version: 1
happ: workdir/happ.yaml
properties:
  forum: {moderator: $alice}
