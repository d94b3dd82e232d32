tosca_definitions_version: tosca_2_0
description: A page whose cache is large enough to be substituted by a sharded one.
imports:
  - url: types.yaml
  - url: sharded-cache.yaml

service_template:
  node_templates:
    sessions:
      type: Cache
      directives: [substitute]
      properties: {megabytes: 2048}
    home:
      type: Page
      properties:
        cache: {$get_attribute: [sessions, url]}
