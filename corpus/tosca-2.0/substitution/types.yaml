tosca_definitions_version: tosca_2_0

node_types:
  Cache:
    properties:
      megabytes: {type: integer}
    attributes:
      url: {type: string}
  Shard:
    properties:
      megabytes: {type: integer}
  Page:
    properties:
      cache: {type: string}
