tosca_definitions_version: tosca_2_0
description: Each comment marks one mistake, which must give one diagnostic.

node_types:
  Worker:
    properties:
      threads: {type: integer, default: 1, validation: {$less_or_equal: [$value, 8]}}
      queue: {type: string, default: jobs, constraints: [min_length: 1]}  # 1.x's keyname

service_template:
  node_templates:
    greedy:
      type: Worker
      properties: {threads: 32}  # fails its validation
    echo:
      type: Worker
      properties:
        threads: {$get_property: [SELF, threads]}  # needs itself
    typo:
      type: Worker
      properties:
        queue: {$conact: [slow, -jobs]}  # misspelt function
