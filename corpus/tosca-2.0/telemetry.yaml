tosca_definitions_version: tosca_2_0
description: Counted sensors that find their collector by a filter, with types and units from a profile.

imports:
  - profile: org.example.fleet:1.0
    namespace: fleet

service_template:
  inputs:
    racks: {type: integer, default: 4}
    region: {type: string, default: north}

  node_templates:
    north:
      type: fleet:Collector
      properties: {region: north, uplink: 20 Mbps}
      capabilities:
        intake: {properties: {port: 4317}}

    south:
      type: fleet:Collector
      properties: {region: south, uplink: 1500 kbps}
      capabilities:
        intake: {properties: {port: {$sum: [4317, 1]}}}

    sensor:
      type: fleet:Sensor
      count: {$product: [{$get_input: racks}, 3]}
      properties:
        label: {$concat: [{$get_input: region}, -rack]}
      requirements:
        - collector:
            node: fleet:Collector
            node_filter:
              $equal: [{$get_property: [SELF, TARGET, region]}, {$get_input: region}]

  outputs:
    uplink:
      type: fleet:Bandwidth
      value: {$get_property: [north, uplink]}
