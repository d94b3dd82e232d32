tosca_definitions_version: tosca_simple_yaml_1_3

description: A site that fetches its greeting from a store. Both listen on loopback.

node_types:
  greeter.Folder:
    derived_from: tosca.nodes.Root
    attributes:
      path: {type: string}
    interfaces:
      Standard:
        operations:
          create:
            implementation: scripts/make_folder.py
            outputs:
              path: [SELF, path]
          delete:
            implementation: scripts/remove_folder.py
            inputs:
              path: {type: string, default: {get_attribute: [SELF, path]}}

  greeter.Server:
    derived_from: tosca.nodes.Root
    attributes:
      pid: {type: integer}
    capabilities:
      endpoint: tosca.capabilities.Endpoint
    interfaces:
      Standard:
        operations:
          stop:
            implementation: {primary: scripts/stop.py, timeout: 30}
            inputs:
              pid: {type: integer, default: {get_attribute: [SELF, pid]}}
              port: {type: integer, default: {get_attribute: [SELF, endpoint, port]}}

  greeter.Site:
    derived_from: greeter.Server
    requirements:
      - store: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo}

topology_template:
  inputs:
    greeting:
      type: string
      default: Hello
      constraints:
        - min_length: 1
    port:
      description: The site's port; with 0, any that is free.
      type: integer
      default: 0
      constraints:
        - in_range: [0, 65535]

  node_templates:
    folder:
      type: greeter.Folder

    store:
      type: greeter.Server
      interfaces:
        Standard:
          operations:
            start:
              implementation: {primary: scripts/start_store.py, dependencies: [scripts/server.py], timeout: 30}
              inputs:
                greeting: {get_input: greeting}
              outputs:
                pid: [SELF, pid]
                port: [SELF, endpoint, port]

    site:
      type: greeter.Site
      requirements:
        - dependency: folder
        - store:
            node: store
            relationship:
              type: tosca.relationships.ConnectsTo
              interfaces:
                Configure:
                  operations:
                    pre_configure_source:
                      implementation: scripts/connect.py
                      inputs:
                        folder: {get_attribute: [folder, path]}
                        port: {get_attribute: [TARGET, endpoint, port]}
      interfaces:
        Standard:
          operations:
            start:
              implementation: {primary: scripts/start_site.py, dependencies: [scripts/server.py], timeout: 30}
              inputs:
                folder: {get_attribute: [folder, path]}
                port: {get_input: port}
              outputs:
                pid: [SELF, pid]
                port: [SELF, endpoint, port]

  outputs:
    url:
      value: {concat: ["http://127.0.0.1:", {get_attribute: [site, endpoint, port]}, /]}
