tosca_definitions_version: tosca_simple_yaml_1_3
metadata:
  template_version: 1.0
data_types:
  Login:
    properties:
      pin: {type: string, default: 0123}
      locked: {type: boolean, default: off}
node_types:
  Store:
    derived_from: tosca.nodes.Root
    properties:
      name:
        type: string
        required: no
        constraints:
          - valid_values: [1.10, 2]
      release: {type: version, default: 1.10}
      login: {type: Login, default: {pin: 12, locked: True}}
      names:
        type: map
        entry_schema: {type: string}
        default: {1: 2.50}
    requirements:
      - door: {capability: Endpoint, occurences: [0, 1]}
    artifacts:
      image: {type: tosca.artifacts.File, file: image.img, version: 1.0}
topology_template:
  inputs:
    label: {type: string, default: 1e3, required: yes}
  node_templates:
    store:
      type: Store
      properties:
        name: 1.10
        release: 2.0
      interfaces:
        Standard:
          create:
            inputs:
              label: {get_input: label}
    host:
      type: Compute
      capabilities:
        os:
          properties:
            version: 14.10
        endpoint:
          properties:
            secure: yes
  outputs:
    name: {type: string, value: 7}
