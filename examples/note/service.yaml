tosca_definitions_version: tosca_2_0

interface_types:
  Standard:
    operations: {create: {}}

node_types:
  Note:
    attributes:
      path: {type: string}
    interfaces:
      Standard: {type: Standard}

service_template:
  inputs:
    text: {type: string, default: Hello}
  node_templates:
    note:
      type: Note
      interfaces:
        Standard:
          operations:
            create:
              implementation: write.py
              inputs: {text: {$get_input: text}}
              outputs: {written: [SELF, path]}
  outputs:
    url:
      value: {$concat: ["file://", {$get_attribute: [note, path]}]}
