tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]

topology_template:
  substitution_mappings:
    node_type: mail.Queue
    substitution_filter:
      properties:
        - flavour: {equal: mirrored}
    properties:
      capacity: [messages]
    attributes:
      endpoint: [url]
  inputs:
    messages: {type: integer}
    host: {type: string, default: queue.internal}
  node_templates:
    leader:
      type: mail.Broker
      properties: {capacity: {get_input: messages}}
    mirror:
      type: mail.Broker
      properties: {capacity: {get_property: [leader, capacity]}, follows: leader}
  outputs:
    url: {value: {concat: ["amqp://", {get_input: host}]}}
