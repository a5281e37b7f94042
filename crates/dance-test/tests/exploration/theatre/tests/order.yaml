version: 1
setup:
  - {stage: Bath, type: Hall.HolonType}
  - {stage: Hull, type: Hall.HolonType}
  - {stage: York, type: Hall.HolonType}
  - {stage: Lear, type: Show.HolonType, relate: {Tours: [Bath, Hull, York]}}
  - commit
  - begin
cases:
  - name: members that are removed and added again come last
    rows:
      the first to the end: {out: [Bath], in: [Bath], order: [Hull, York, Bath]}
      the last to the front: {out: [Bath, Hull], in: [Bath, Hull], order: [York, Bath, Hull]}
      reversed: {out: [Bath, Hull], in: [Hull, Bath], order: [York, Hull, Bath]}
      as it was: {out: [York], in: [York], order: [Bath, Hull, York]}
      one moved and one gone: {out: [Bath, Hull], in: [Bath], order: [York, Bath]}
      repeats are kept: {out: [Bath], in: [Bath, Hull, Bath], order: [Hull, York, Bath, Hull, Bath]}
    steps:
      - {update: Lear, unrelate: {Tours: $out}}
      - {edit: Lear, relate: {Tours: $in}}
      - {commit: Complete, saves: {Lear: GraphOnly}}
      - {expect: Lear, related: {Tours: $order}}
      - {expect: Bath, related: {HostOf: [Lear]}}
      - expect_saved

  - name: a new member goes before old ones
    steps:
      - {stage: Rye, type: Hall.HolonType}
      - {update: Lear, unrelate: {Tours: [Hull, York]}}
      - {edit: Lear, relate: {Tours: [Rye, Hull, York]}}
      - commit
      - {expect: Lear, related: {Tours: [Bath, Rye, Hull, York]}}

  - name: the order lasts into a new version, which may change it again
    steps:
      - {update: Lear, unrelate: {Tours: Bath}}
      - {edit: Lear, relate: {Tours: Bath}}
      - commit
      - begin
      - {update: Lear, as: second, with: {Blurb: revived}, unrelate: {Tours: Hull}}
      - {edit: second, relate: {Tours: Hull}}
      - commit
      - {expect: second, related: {Tours: [York, Bath, Hull]}}
      - {expect: Lear, related: {Tours: [Hull, York, Bath]}}

  - name: a move does not bring back what another update removed
    steps:
      - {update: Lear, as: removal, unrelate: {Tours: Bath}}
      - {update: Lear, as: move, unrelate: {Tours: Bath}}
      - {edit: move, relate: {Tours: Bath}}
      - commit
      - {expect: Lear, related: {Tours: [Hull, York]}}
