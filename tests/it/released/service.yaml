tosca_definitions_version: tosca_simple_yaml_1_3
topology_template:
  inputs:
    port: {type: integer, default: 80}
  node_templates:
    vm: {type: Compute}
    web:
      type: SoftwareComponent
      requirements: [{host: vm}]
      interfaces: {Standard: {operations: {create: {implementation: install, inputs: {port: {get_input: port}}}}}}
