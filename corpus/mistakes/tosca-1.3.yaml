tosca_definitions_version: tosca_simple_yaml_1_3
description: Each comment marks one mistake, which must give one diagnostic.

topology_template:
  inputs:
    port: {type: integer, default: 5432}
    replicas: {type: integer, default: 0, constraints: [greater_than: 0]}  # breaks its constraint

  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            mem_size: 4096  # lacks its unit
    cache:
      type: tosca.nodes.SoftwareComponnt  # misspelt type
    dbms:
      type: tosca.nodes.DBMS
      properties:
        port: {get_input: prot}  # misspelt input
      requirements:
        - host: sever  # misspelt node
    orders:
      type: tosca.nodes.Database  # lacks `name`
      requirements:
        - host: dbms
