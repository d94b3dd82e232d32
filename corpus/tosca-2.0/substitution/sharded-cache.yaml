tosca_definitions_version: tosca_2_0
imports:
  - url: types.yaml

service_template:
  substitution_mappings:
    node_type: Cache
    substitution_filter:
      $greater_than: [{$get_property: [SELF, megabytes]}, 512]
    properties:
      megabytes: total
    attributes:
      url: address
  inputs:
    total: {type: integer}
  node_templates:
    hot:
      type: Shard
      properties: {megabytes: 512}
    warm:
      type: Shard
      properties:
        megabytes: {$difference: [{$get_input: total}, {$get_property: [hot, megabytes]}]}
  outputs:
    address: {type: string, value: "memcached://cache.internal"}
