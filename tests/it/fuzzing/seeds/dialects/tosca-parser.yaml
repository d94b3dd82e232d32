tosca_definitions_version: tosca_simple_profile_for_nfv_1_0_0  # dialect: tosca-parser
data_types:
  Shape:
    properties:
      cores: {type: integer, default: 1}
  Port:
    type: integer
node_types:
  Unit:
    derived_from: tosca.nodes.nfv.VDU
    capabilities:
      shape: {type: Shape}
    properties:
      port: {type: Port}
      user_data: {type: string, required: false}
    requirements:
      - store: {capability: tosca.capabilities.Endpoint, occurrences: 1}
topology_template:
  inputs:
    port: {type: string, default: '80'}
    image: {type: string, default: web}
  node_templates:
    unit:
      type: Unit
      properties:
        port: {get_input: port}
        user_data: {str_replace: {template: echo $w, params: {$w: {get_input: image}}}}
      capabilities:
        shape:
          properties:
            cores: '2'
      artifacts:
        image: {type: tosca.artifacts.File, file: {get_input: image}}
    point:
      type: tosca.nodes.nfv.CP
      requirements:
        - virtualBinding: unit
  policies:
    - watch:
        type: tosca.policies.Monitoring
        reservation: {start_actions: [grow]}
        triggers:
          hot: {event_type: {type: load}, metric: cpu, condition: {threshold: 50}, action: [grow]}
