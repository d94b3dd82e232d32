tosca_definitions_version: tosca_2_0

description: Sites that fetch their greeting from one store. All listen on loopback.

interface_types:
  Standard:
    operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}
  Configure:
    operations: {pre_configure_source: {}, remove_target: {}}

capability_types:
  greeter.Greetings: {}

relationship_types:
  greeter.FetchesFrom:
    interfaces:
      Configure:
        type: Configure
        inputs:
          name: {type: string, value: {$get_attribute: [SELF, SOURCE, tosca_id]}}
        operations:
          pre_configure_source:
            implementation: scripts/connect.py
            inputs:
              port: {type: integer, value: {$get_attribute: [SELF, TARGET, port]}}
          remove_target: scripts/disconnect.py

node_types:
  greeter.Server:
    attributes:
      tosca_id: {type: string, description: The path of the instance. It names its files.}
      port: {type: integer}
    interfaces:
      Standard:
        type: Standard
        operations:
          start:
            inputs:
              name: {type: string, value: {$get_attribute: [SELF, tosca_id]}}
            outputs:
              port: [SELF, port]
          stop:
            implementation: {primary: scripts/stop.py, dependencies: [scripts/server.py]}
            inputs:
              name: {type: string, value: {$get_attribute: [SELF, tosca_id]}}

  greeter.Store:
    derived_from: greeter.Server
    capabilities:
      greetings: greeter.Greetings

  greeter.Site:
    derived_from: greeter.Server
    requirements:
      - store: {capability: greeter.Greetings, relationship: greeter.FetchesFrom}

service_template:
  inputs:
    greeting:
      type: string
      default: Hello
      validation: {$greater_than: [{$length: [$value]}, 0]}
    ports:
      description: One for each site; with 0, any that is free.
      type: list
      entry_schema:
        type: integer
        validation: {$and: [{$greater_or_equal: [$value, 0]}, {$less_than: [$value, 65536]}]}
      default: [0, 0]

  node_templates:
    store:
      type: greeter.Store
      interfaces:
        Standard:
          operations:
            start:
              implementation: {primary: scripts/start_store.py, dependencies: [scripts/server.py]}
              inputs:
                greeting: {$get_input: greeting}

    site:
      type: greeter.Site
      count: {$length: [{$get_input: ports}]}
      requirements:
        - store: store
      interfaces:
        Standard:
          operations:
            start:
              implementation: {primary: scripts/start_site.py, dependencies: [scripts/server.py]}
              inputs:
                port: {$get_input: [ports, $node_index]}

  outputs:
    ports:
      value: {$get_attribute: [site, ALL, port]}
