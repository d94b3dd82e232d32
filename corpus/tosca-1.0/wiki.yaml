tosca_definitions_version: tosca_simple_yaml_1_0
description: A wiki and its database on one machine, built from the normative types alone.

topology_template:
  inputs:
    cpus:
      type: integer
      constraints:
        - valid_values: [1, 2, 4]
    db_password:
      type: string
      default: change-me
    db_port:
      type: integer
      default: 5432

  node_templates:
    machine:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            num_cpus: {get_input: cpus}
            mem_size: 4 GiB
            disk_size: 40 GB
        os:
          properties: {type: linux, distribution: debian, version: 12.10}

    postgres:
      type: tosca.nodes.DBMS
      properties:
        port: {get_input: db_port}
      requirements:
        - host: machine

    pages:
      type: tosca.nodes.Database
      properties:
        name: wiki
        user: wiki
        password: {get_input: db_password}
        port: {get_property: [postgres, port]}
      requirements:
        - host: postgres

  outputs:
    database:
      value: {concat: ["wiki@localhost:", {get_property: [pages, port]}]}
    address:
      value: {get_attribute: [machine, private_address]}
