tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  mail.Queue:
    properties:
      flavour: {type: string}
      capacity: {type: integer}
    attributes:
      endpoint: {type: string}

  mail.Broker:
    properties:
      capacity: {type: integer}
      follows: {type: string, required: false}
    attributes:
      address: {type: string}
