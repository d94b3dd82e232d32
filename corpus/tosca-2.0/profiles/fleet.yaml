tosca_definitions_version: tosca_2_0
profile: org.example.fleet:1.0

data_types:
  Bandwidth:
    derived_from: scalar
    data_type: integer
    units: {bps: 1}
    prefixes: {"": 1, k: 1000, M: 1000000}
  Port:
    derived_from: integer
    validation: {$and: [{$greater_than: [$value, 0]}, {$less_than: [$value, 65536]}]}

capability_types:
  Intake:
    properties:
      port: {type: Port}

relationship_types:
  ReportsTo:
    properties:
      batch: {type: integer, default: 100}

node_types:
  Collector:
    properties:
      region: {type: string}
      uplink: {type: Bandwidth, validation: {$greater_or_equal: [$value, 1 Mbps]}}
    capabilities:
      intake: Intake
  Sensor:
    properties:
      label: {type: string}
      rate: {type: Bandwidth, default: 64 kbps}
    requirements:
      - collector: {capability: Intake, relationship: ReportsTo, count_range: [1, 1]}
