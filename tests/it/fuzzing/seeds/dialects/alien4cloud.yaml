tosca_definitions_version: alien_dsl_2_0_0
imports:
  - tosca-normative-types:1.0.0-ALIEN20
  - store:1.0
relationship_types:
  Uses:
    derived_from: ConnectsTo
    properties:
      pool: {type: integer, default: 1}
node_types:
  App:
    derived_from: SoftwareComponent
    abstract: true
    tags: {icon: app.png}
    properties:
      component_version: {type: version, constraints: [greater_than: 1.8.0-131-b11]}
    attributes:
      url: {concat: ['http://', {get_attribute: [SELF, ip_address]}]}
    requirements:
      - store: tosca.capabilities.Endpoint
        type: ConnectsTo
        occurrences: [0, unbounded]
    artifacts:
      - war: {type: File}
    interfaces:
      tosca.interfaces.node.lifecycle.Standard:
        create:
          implementation: run
          inputs:
            SIZE: {get_property: [TARGET, store, size]}
            KEY: {get_secret: shop/key}
topology_template:
  inputs:
    release: {type: version, default: 2.0-ga}
    size: {type: string, default: '1'}
  input_artifacts:
    package: {type: File}
  node_templates:
    host:
      type: Compute
    one:
      type: Store
      properties:
        size: {get_input: size}
      requirements:
        - host: host
    app:
      type: App
      properties:
        component_version: {get_input: release}
      artifacts:
        war: {file: {get_input_artifact: package}}
      requirements:
        - onHost: {type_requirement: host, node: host}
        - first:
            type_requirement: store
            node: one
            relationship: Uses
            properties: {pool: '4'}
            interfaces:
              configure:
                add_target: {implementation: join, inputs: {PORT: {get_property: [TARGET, port]}}}
  workflows:
    install:
      steps:
        create: {node: app, activity: {call_operation: Standard.create}, on-success: join}
        join:
          target: app
          target_relationship: first
          activities:
            - call_operation: tosca.interfaces.relationship.Configure.add_target
#file lib/store.yml
tosca_definitions_version: alien_dsl_2_0_0
metadata: {template_name: store, template_version: 1.0}
node_types:
  Store:
    derived_from: SoftwareComponent
    properties:
      size: {type: integer, required: 'false', constraints: {valid_values: ['1', '2']}}
    capabilities:
      door: {type: Endpoint, properties: {port: 5432}}
