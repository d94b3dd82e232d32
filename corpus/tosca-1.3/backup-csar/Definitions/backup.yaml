tosca_definitions_version: tosca_simple_yaml_1_3
description: A backup job, packaged with its script and that script's digest.

metadata:
  template_name: backup
  template_version: 1.2.0

node_types:
  backup.Job:
    derived_from: tosca.nodes.Root
    properties:
      schedule: {type: string, default: "0 3 * * *"}
      keep: {type: scalar-unit.time, constraints: [greater_or_equal: 1 d]}
      quota: {type: scalar-unit.size}
    interfaces:
      Standard:
        operations:
          create:
            implementation: ../Scripts/install.sh
            inputs:
              schedule: {type: string, default: {get_property: [SELF, schedule]}}
              keep: {type: scalar-unit.time, default: {get_property: [SELF, keep]}}

topology_template:
  node_templates:
    nightly:
      type: backup.Job
      properties: {keep: 14 d, quota: 1.5 TB}
