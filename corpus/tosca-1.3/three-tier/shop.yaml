tosca_definitions_version: tosca_simple_yaml_1_3
description: A shop in three tiers, with a scaling policy and a workflow that restarts the front two.

imports:
  - types.yaml

topology_template:
  inputs:
    domain:
      type: string
      constraints:
        - pattern: '[a-z.]+'
    api_port: {type: integer, default: 8080}

  node_templates:
    server:
      type: tosca.nodes.Compute

    store:
      type: shop.Tier
      capabilities:
        port: {properties: {number: 5432}}
      requirements:
        - host: server

    api:
      type: shop.Api
      properties:
        pool: {size: 16}
      capabilities:
        port: {properties: {number: {get_input: api_port}}}
      requirements:
        - host: server
        - backend: store

    proxy:
      type: shop.Proxy
      properties:
        server_name: {join: [[www, {get_input: domain}], "."]}
      capabilities:
        port: {properties: {number: 443}}
      requirements:
        - host: server
        - backend: api
      interfaces:
        Standard:
          operations:
            configure:
              implementation: scripts/configure.sh
              inputs:
                port: {get_property: [SELF, port, number]}
                upstream: {get_property: [SELF, backend, number]}
                address: {get_attribute: [HOST, private_address]}

  groups:
    stateless:
      type: tosca.groups.Root
      members: [api, proxy]

  policies:
    - busy_hours:
        type: shop.Scaling
        targets: [stateless]
        properties: {most: 6}

  workflows:
    restart:
      steps:
        stop_proxy:
          target: proxy
          activities:
            - call_operation: Standard.stop
          on_success: [restart_api]
        restart_api:
          target: api
          activities:
            - call_operation: Standard.stop
            - call_operation: Standard.start
          on_success: [start_proxy]
        start_proxy:
          target: proxy
          activities:
            - call_operation: Standard.start
            - set_state: started

  outputs:
    url:
      value: {concat: ["https://", {get_property: [proxy, server_name]}]}
