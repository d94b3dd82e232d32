tosca_definitions_version: tosca_simple_yaml_1_3
imports: [types.yaml]

topology_template:
  substitution_mappings:
    node_type: mail.Queue
    substitution_filter:
      properties:
        - flavour: {equal: single}
    properties:
      capacity: [messages]
    attributes:
      endpoint: [address]
  inputs:
    messages: {type: integer}
  node_templates:
    broker:
      type: mail.Broker
      properties: {capacity: {get_input: messages}}
  outputs:
    address: {value: {get_attribute: [broker, address]}}
