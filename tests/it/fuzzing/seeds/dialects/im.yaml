tosca_definitions_version: tosca_simple_yaml_1_0  # dialect: im
metadata:
  parents: [base.yaml]
imports:
  - custom: custom.yaml
topology_template:
  inputs:
    cpus: {type: integer, default: 8}
  node_templates:
    tool:
      type: Tool
      properties:
        debug: yes
        level: {get_input: cpus}
      requirements:
        - host: host
  outputs:
    address: {value: {get_attribute: [host, public_address]}}
#file custom.yaml
node_types:
  Tool:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      debug: {type: boolean}
      level: {type: string}
#file base.yaml
tosca_definitions_version: tosca_simple_yaml_1_0
topology_template:
  inputs:
    cpus: {type: integer, default: 2, constraints: [less_than: 4]}
    memory: {type: scalar-unit.size, default: 2 gb}
  node_templates:
    host:
      type: Compute
      capabilities:
        host:
          properties:
            num_cpus: {get_input: cpus}
            mem_size: {get_input: memory}
    tool:
      type: SoftwareComponent
