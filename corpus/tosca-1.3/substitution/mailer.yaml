tosca_definitions_version: tosca_simple_yaml_1_3
description: An abstract queue, for which a filter chooses one of two services.
imports: [types.yaml, single.yaml, mirrored.yaml]

topology_template:
  node_templates:
    outbox:
      type: mail.Queue
      directives: [substitute]
      properties: {flavour: mirrored, capacity: 5000}
  outputs:
    queue: {value: {get_attribute: [outbox, endpoint]}}
