tosca_definitions_version: tosca_2_0
interface_types:
  Standard: {operations: {create: {}, delete: {}}}
  Configure: {operations: {add_target: {}, remove_target: {}}}
  Care: {operations: {pause: {}, backup: {}}}
capability_types:
  Service: {}
relationship_types:
  Leases:
    attributes: {lease: {type: string}}
    interfaces:
      Configure:
        type: Configure
        operations:
          add_target: {implementation: lease, outputs: {got: [SELF, lease]}}
          remove_target:
            implementation: release
            inputs: {lease: {type: string, value: {$get_attribute: [SELF, lease]}}}
node_types:
  Store:
    attributes: {size: {type: integer}}
    capabilities: {service: Service}
    interfaces:
      Care: {type: Care, operations: {pause: pause, backup: backup}}
  Site:
    requirements: [store: {capability: Service, relationship: Leases}]
service_template:
  node_templates:
    "db: main": {type: Store}
    web: {type: Site, count: 2, requirements: [store: "db: main"]}
  workflows:
    save:
      steps:
        dump: {target: "db: main", activities: [call_operation: Care.pause, call_operation: Care.backup]}
    copy:
      inputs: {to: {type: string}}
      steps:
        dump: {target: "db: main", activities: [call_operation: Care.backup]}
  outputs:
    size: {value: {$get_attribute: ["db: main", size]}}
