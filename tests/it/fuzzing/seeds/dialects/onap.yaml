tosca_definitions_version: tosca_simple_yaml_1_1_0  # dialect: onap
topology_template:
  inputs:
    password: {type: string, label: Password, hidden: true, default: sesame}
    level: {type: integer, default: '3', status: SUPPORTED}
    extra: {type: json, default: {a: [1]}}
  node_templates:
    Web Server-0.1:
      type: Compute
      version: 1.0.0
    db:
      type: DBMS
      properties:
        root_password: {get_input: password}
      requirements:
        - host: Web Server-0.1
  policies:
    watch:
      type: Watch
      type_version: 2.0.0
      name: watch
      properties:
        level: {get_input: level}
        extra: {get_input: extra}
  substitution_mappings:
    node_type: Compute
    capabilities:
      os: [webserver01, os]
#file catalogue.yaml
tosca_definitions_version: tosca_simple_yaml_1_1_0
policy_types:
  Watch:
    derived_from: tosca.policytypes.Root
    version: 2.0.0
    properties:
      level: {type: integer, default: 1}
      extra: {type: object}
      id: {type: string, required: true}
