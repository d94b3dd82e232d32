tosca_definitions_version: tosca_2_0
capability_types:
  Port: {attributes: {number: {type: integer}}}
relationship_types:
  Uses: {}
node_types:
  Store: {capabilities: {port: Port}}
  App:
    attributes: {address: {type: string}}
    capabilities: {port: Port}
    requirements:
      - store: {capability: Port, relationship: Uses, count_range: [0, UNBOUNDED]}
      - log: {capability: Port, relationship: Uses, count_range: [0, UNBOUNDED]}
service_template:
  substitution_mappings:
    node_type: App
    capabilities: {port: [web, port]}
    requirements:
      - store: [web, store]
      - [store, 2]: [main, spare]
      - [store, UNBOUNDED]: [[web, log], main]
      - log: spare
  node_templates:
    web: {type: App}
    main: {type: Store, directives: [select]}
    spare: {type: Store, directives: [select]}
  workflows:
    probe:
      steps:
        ask:
          target: web
          filter: [{$equal: [{$get_attribute: [web, address]}, here]}]
          activities: [{set_state: probed}]
      outputs:
        address: [web, address]
        port: {type: integer, mapping: [web, CAPABILITY, port, number]}
