version: 1
cases:
  - name: a value at its bound
    rows:
      shortest: {values: {CallSign: ab}}
      longest: {values: {CallSign: abcde}}
      five clusters of ten scalars: {values: {CallSign: "e\u0301e\u0301e\u0301e\u0301e\u0301"}}
      shortest inherited: {values: {Nickname: ab}}
      under an exclusive maximum: {values: {Nickname: abc}}
      over an exclusive minimum: {values: {Trim: -2}}
      greatest: {values: {Trim: 3}}
      fewest bytes: {values: {Seal: {bytes: "00"}}}
      most bytes: {values: {Seal: {bytes: "0000"}}}
    steps:
      - {stage: Tern, type: Boat.HolonType, with: $values}
      - commit

  - name: a value past its bound
    rows:
      too short: {values: {CallSign: a}, rule: StringLength}
      too long: {values: {CallSign: abcdef}, rule: StringLength}
      one cluster of two scalars: {values: {CallSign: "e\u0301"}, rule: StringLength}
      too short by inheritance: {values: {Nickname: a}, rule: StringLength}
      at an exclusive maximum: {values: {Nickname: abcd}, rule: StringLength}
      at an exclusive minimum: {values: {Trim: -3}, rule: IntegerRange}
      too great: {values: {Trim: 4}, rule: IntegerRange}
      no bytes: {values: {Seal: {bytes: ""}}, rule: BytesLength}
      too many bytes: {values: {Seal: {bytes: "000000"}}, rule: BytesLength}
      undeclared: {values: {Colour: red}, rule: NoUndescribedProperties}
    steps:
      - {stage: Tern, type: Boat.HolonType, with: $values}
      - {commit: Rejected, rejects: {Tern: $rule}}

  - name: members at a bound
    rows:
      fewest: {calls: [North, South]}
      most: {calls: [North, South, North, South]}
      one quay twice: {calls: [North, North]}
    steps:
      - {stage: North, type: Quay.HolonType}
      - {stage: South, type: Quay.HolonType}
      - {stage: Tern, type: Boat.HolonType}
      - {stage: Round, type: Tour.HolonType, relate: {CallsAt: $calls, SailedBy: Tern}}
      - commit
      - {expect: Round, related: {CallsAt: $calls}}
      - {expect: North, related: {CalledAtBy: [Round]}}

  - name: members past a bound
    rows:
      too few: {links: {CallsAt: North, SailedBy: Tern}, at: CallsAt}
      too many: {links: {CallsAt: [North, North, North, North, North], SailedBy: Tern}, at: CallsAt}
      none of exactly one: {links: {CallsAt: [North, North]}, at: SailedBy}
      two of exactly one: {links: {CallsAt: [North, North], SailedBy: [Tern, Skua]}, at: SailedBy}
    steps:
      - {stage: North, type: Quay.HolonType}
      - {stage: Tern, type: Boat.HolonType}
      - {stage: Skua, type: Boat.HolonType}
      - {stage: Round, type: Tour.HolonType, relate: $links}
      - {commit: Rejected, rejects: {Round: {rule: RelationshipCardinality, at: $at}}}

  - name: an inverse at its bound and past it
    steps:
      - {stage: North, type: Quay.HolonType}
      - {stage: Tern, type: Boat.HolonType, relate: {MooredAt: North}}
      - {stage: Skua, type: Boat.HolonType, relate: {MooredAt: North}}
      - commit
      - begin
      - {stage: Gull, type: Boat.HolonType, relate: {MooredAt: North}}
      - {commit: Rejected, rejects: {Gull: {rule: RelationshipCardinality, at: MooredAt}}}

  - name: a type shows its effective bounds
    steps:
      - expect_type: Boat.HolonType
        range: {Nickname: {min: 2, max: 3}, Trim: {min: -2, max: 3}, Seal: {min: 1, max: 2}}
        cardinality: {MooredAt: {max: 1}}
      - {expect_type: Quay.HolonType, cardinality: {Moors: {max: 2}}}
      - {expect_type: Licence.Record, range: {Series: {max: 16384}}}
