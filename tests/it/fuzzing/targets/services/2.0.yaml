tosca_definitions_version: tosca_2_0
interface_types:
  Standard: {operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}}
  Configure: {operations: {add_target: {}, remove_target: {}}}
  Care: {operations: {pause: {}, backup: {}, resume: {}}}
capability_types:
  Service: {attributes: {door: {type: string}}}
relationship_types:
  Leases:
    attributes: {lease: {type: string}}
    interfaces:
      Configure:
        type: Configure
        operations:
          add_target:
            implementation: lease
            inputs: {peer: {type: string, value: {$get_attribute: [SELF, TARGET, address]}}}
            outputs: {address: [SELF, lease]}
          remove_target:
            implementation: release
            inputs: {lease: {type: string, value: {$get_attribute: [SELF, lease]}}}
group_types:
  Team: {}
node_types:
  Part:
    properties: {name: {type: string, required: false}}
    attributes: {size: {type: integer}, address: {type: string}}
    capabilities: {service: Service}
    requirements: [store: {capability: Service, relationship: Leases, count_range: [0, 1]}]
    interfaces:
      Standard: {type: Standard}
      Care: {type: Care, operations: {pause: pause, backup: backup, resume: resume}}
service_template:
  inputs:
    servers: {type: integer}
    key: {type: string}
  node_templates:
    rack: {type: Part, directives: [select]}
    db:
      type: Part
      properties: {name: {$get_property: [rack, name]}}
      interfaces:
        Standard:
          operations:
            start:
              implementation: start
              inputs: {login: {$get_input: key}, door: {$get_attribute: [rack, CAPABILITY, service, door]}}
              outputs: {address: [SELF, address]}
        Care: {operations: {backup: {inputs: {login: {$get_input: key}}}}}
    web:
      type: Part
      count: {$get_input: servers}
      requirements: [store: db]
      interfaces:
        Standard: {operations: {configure: {implementation: configure, inputs: {of: {$get_input: servers}}}}}
    worker:
      type: Part
      count: {$get_attribute: [db, size]}
      properties: {name: {$get_attribute: [web, 0, address]}}
  groups:
    front: {type: Team, members: [web, worker]}
  workflows:
    save:
      steps:
        halt: {target: front, activities: [call_operation: Care.pause], on_success: [dump], on_failure: [resume]}
        dump: {target: db, activities: [call_operation: Care.backup], on_success: [resume], on_failure: [mend]}
        mend: {target: db, activities: [call_operation: Care.resume]}
        resume: {target: front, activities: [call_operation: Care.resume]}
    heal:
      steps:
        large:
          target: db
          filter: [$greater_than: [$get_attribute: [db, size], 1]]
          activities: [inline: save, call_operation: Standard.start]
  outputs:
    db: {value: {$get_attribute: [db, address]}}
    workers: {value: {$get_attribute: [worker, ALL, address]}}
