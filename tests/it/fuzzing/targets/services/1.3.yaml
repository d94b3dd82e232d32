tosca_definitions_version: tosca_simple_yaml_1_3
imports: [queue.yaml]
topology_template:
  inputs:
    servers: {type: integer}
    key: {type: string}
  node_templates:
    host:
      type: Compute
      capabilities: {host: {properties: {num_cpus: {get_input: servers}}}}
    db:
      type: SoftwareComponent
      requirements: [host: host]
      interfaces:
        Standard:
          create: {implementation: install, inputs: {login: {get_input: key}, at: {get_attribute: [HOST, private_address]}}}
          start: {implementation: start, inputs: {at: {get_operation_output: [SELF, Standard, create, address]}}}
          stop: stop
    outbox: {type: Queue, directives: [substitute], properties: {depth: {get_input: servers}}}
    app:
      type: SoftwareComponent
      requirements:
        - host: host
        - dependency:
            node: db
            relationship:
              type: DependsOn
              interfaces: {Configure: {add_target: {implementation: join, inputs: {to: {get_attribute: [TARGET, tosca_id]}}}}}
      interfaces:
        Standard:
          configure: {implementation: configure, inputs: {queue: {token: [{get_attribute: [outbox, address]}, ' ', 1]}}}
  groups:
    software: {type: tosca.groups.Root, members: [db, app]}
  workflows:
    save:
      preconditions: [{target: db, condition: [assert: [state: [equal: started]]]}]
      steps:
        halt:
          target: db
          activities: [call_operation: Standard.stop, set_state: configured]
          on_success: [resume]
          on_failure: [resume]
        resume: {target: db, activities: [call_operation: Standard.start, set_state: started]}
    heal:
      steps:
        again:
          target: app
          filter: [assert: [state: [equal: started]]]
          activities: [inline: save, call_operation: Standard.configure]
  outputs:
    queue: {value: {get_attribute: [outbox, address]}}
    db: {value: {get_operation_output: [db, Standard, create, address]}}
#file queue.yaml
tosca_definitions_version: tosca_simple_yaml_1_3
node_types:
  Queue:
    derived_from: tosca.nodes.Root
    properties: {depth: {type: integer}}
    attributes: {address: {type: string}}
topology_template:
  substitution_mappings: {node_type: Queue, properties: {depth: [depth]}, attributes: {address: [address]}}
  inputs: {depth: {type: integer}}
  node_templates:
    broker: {type: Compute, capabilities: {host: {properties: {num_cpus: {get_input: depth}}}}}
  outputs:
    address: {value: {get_attribute: [broker, public_address]}}
