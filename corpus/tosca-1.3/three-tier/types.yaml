tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  shop.Pool:
    properties:
      size: {type: integer, default: 8, constraints: [in_range: [1, 64]]}
      idle: {type: scalar-unit.time, default: 5 m}

capability_types:
  shop.Port:
    derived_from: tosca.capabilities.Root
    properties:
      number: {type: integer}

node_types:
  shop.Tier:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      port: shop.Port
    requirements:
      - backend: {capability: shop.Port, relationship: tosca.relationships.DependsOn, occurrences: [0, 1]}
    interfaces:
      Standard:
        inputs:
          log_level: {type: string, default: info}

  shop.Api:
    derived_from: shop.Tier
    properties:
      pool: {type: shop.Pool}

  shop.Proxy:
    derived_from: shop.Tier
    properties:
      server_name: {type: string}

policy_types:
  shop.Scaling:
    derived_from: tosca.policies.Scaling
    properties:
      most: {type: integer}
      cooldown: {type: scalar-unit.time, default: 90 s}
