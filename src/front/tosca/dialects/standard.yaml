# The normative types of TOSCA Simple Profile in YAML (1.3 sections 5 and 8.5).
# A line that ends in a span of versions, such as 1.0-1.1, belongs to those versions only.
# Where a definition contradicts its own table of properties or its examples, the more accepting reading stands.
data_types:
  tosca.datatypes.Root: {}
  tosca.datatypes.json: {derived_from: string} # 1.2-1.3
  tosca.datatypes.xml: {derived_from: string} # 1.2-1.3
  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, required: false}
      token_type: {type: string, default: password}
      token: {type: string}
      keys: {type: map, entry_schema: {type: string}, required: false}
      user: {type: string, required: false}
  tosca.datatypes.TimeInterval: # 1.1-1.3
    derived_from: tosca.datatypes.Root # 1.1-1.3
    properties: {start_time: {type: timestamp}, end_time: {type: timestamp}} # 1.1-1.3
  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    properties:
      network_name: {type: string, required: false}
      network_id: {type: string, required: false}
      addresses: {type: list, entry_schema: {type: string}, required: false}
  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    properties:
      port_name: {type: string, required: false}
      port_id: {type: string, required: false}
      network_id: {type: string, required: false}
      mac_address: {type: string, required: false}
      addresses: {type: list, entry_schema: {type: string}, required: false}
  tosca.datatypes.network.PortDef: {derived_from: integer, constraints: [in_range: [1, 65535]]}
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, default: tcp, constraints: [valid_values: [udp, tcp, igmp]]}
      source: {type: tosca.datatypes.network.PortDef, required: false}
      source_range: {type: range, required: false, constraints: [in_range: [1, 65535]]}
      target: {type: tosca.datatypes.network.PortDef, required: false}
      target_range: {type: range, required: false, constraints: [in_range: [1, 65535]]}
artifact_types:
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment.Image: {derived_from: tosca.artifacts.Deployment}
  tosca.artifacts.Deployment.Image.VM: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Implementation: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Implementation.Bash:
    {derived_from: tosca.artifacts.Implementation, mime_type: application/x-sh, file_ext: [sh]}
  tosca.artifacts.Implementation.Python:
    {derived_from: tosca.artifacts.Implementation, mime_type: application/x-python, file_ext: [py]}
  tosca.artifacts.template: {derived_from: tosca.artifacts.Root} # 1.2-1.3
capability_types:
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: tosca.capabilities.Root}
  # Container and Compute traded places twice. The properties below belong to whichever stands just above them.
  tosca.capabilities.Container: {derived_from: tosca.capabilities.Compute} # 1.1-1.1
  tosca.capabilities.Compute: {derived_from: tosca.capabilities.Container} # 1.2-1.2
  tosca.capabilities.Container: {derived_from: tosca.capabilities.Root} # 1.3-1.3
  tosca.capabilities.Container: # 1.0-1.0
  tosca.capabilities.Compute: # 1.1-1.1
  tosca.capabilities.Container: # 1.2-1.2
  tosca.capabilities.Compute: # 1.3-1.3
    derived_from: tosca.capabilities.Root # 1.0-1.2
    derived_from: tosca.capabilities.Container # 1.3-1.3
    properties:
      name: {type: string, required: false} # 1.1-1.3
      num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
      disk_size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
      mem_size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
  tosca.capabilities.Network: {derived_from: tosca.capabilities.Root, properties: {name: {type: string, required: false}}} # 1.1-1.3
  tosca.capabilities.Storage: {derived_from: tosca.capabilities.Root, properties: {name: {type: string, required: false}}} # 1.1-1.3
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    properties:
      protocol: {type: string, default: tcp}
      port: {type: tosca.datatypes.network.PortDef, required: false}
      secure: {type: boolean, required: false, default: false}
      url_path: {type: string, required: false}
      port_name: {type: string, required: false}
      network_name: {type: string, required: false, default: PRIVATE}
      initiator: {type: string, required: false, default: source, constraints: [valid_values: [source, target, peer]]}
      ports: {type: map, entry_schema: {type: tosca.datatypes.network.PortSpec}, required: false, constraints: [min_length: 1]}
    attributes: {ip_address: {type: string}}
  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    properties:
      network_name: {type: string, default: PUBLIC, constraints: [equal: PUBLIC]}
      floating: {type: boolean, default: false}
      dns_name: {type: string, required: false}
  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    properties: {secure: {type: boolean, default: true, constraints: [equal: true]}}
  tosca.capabilities.Endpoint.Database: {derived_from: tosca.capabilities.Endpoint}
  tosca.capabilities.Attachment: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.OperatingSystem:
    derived_from: tosca.capabilities.Root
    properties:
      architecture: {type: string, required: false}
      type: {type: string, required: false}
      distribution: {type: string, required: false}
      version: {type: version, required: false}
  tosca.capabilities.Scalable:
    derived_from: tosca.capabilities.Root
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: {type: integer, required: false}
  tosca.capabilities.network.Bindable: {derived_from: tosca.capabilities.Node}
  tosca.capabilities.network.Linkable: {derived_from: tosca.capabilities.Node}
interface_types:
  tosca.interfaces.Root: {}
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: tosca.interfaces.Root
    create: {} # 1.0-1.2
    configure: {} # 1.0-1.2
    start: {} # 1.0-1.2
    stop: {} # 1.0-1.2
    delete: {} # 1.0-1.2
    operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}} # 1.3-1.3
  tosca.interfaces.relationship.Configure:
    derived_from: tosca.interfaces.Root
    pre_configure_source: {} # 1.0-1.2
    pre_configure_target: {} # 1.0-1.2
    post_configure_source: {} # 1.0-1.2
    post_configure_target: {} # 1.0-1.2
    add_target: {} # 1.0-1.2
    add_source: {} # 1.0-1.2
    target_changed: {} # 1.0-1.2
    remove_target: {} # 1.0-1.2
    remove_source: {} # 1.0-1.2
    operations: {pre_configure_source: {}, pre_configure_target: {}, post_configure_source: {}, post_configure_target: {}, add_target: {}, add_source: {}, target_changed: {}, remove_target: {}, remove_source: {}} # 1.3-1.3
relationship_types:
  tosca.relationships.Root:
    attributes: {tosca_id: {type: string}, tosca_name: {type: string}, state: {type: string, default: initial}}
    interfaces: {Configure: {type: tosca.interfaces.relationship.Configure}}
  tosca.relationships.DependsOn: {derived_from: tosca.relationships.Root, valid_target_types: [tosca.capabilities.Node]}
  tosca.relationships.HostedOn: {derived_from: tosca.relationships.Root, valid_target_types: [tosca.capabilities.Container]}
  tosca.relationships.ConnectsTo:
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Endpoint]
    properties: {credential: {type: tosca.datatypes.Credential, required: false}}
  tosca.relationships.AttachesTo:
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Attachment]
    properties: {location: {type: string, constraints: [min_length: 1]}, device: {type: string, required: false}}
    attributes: {device: {type: string}}
  tosca.relationships.RoutesTo:
    {derived_from: tosca.relationships.ConnectsTo, valid_target_types: [tosca.capabilities.Endpoint]}
  tosca.relationships.network.LinksTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Linkable]}
  tosca.relationships.network.BindsTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Bindable]}
node_types:
  tosca.nodes.Root:
    attributes: {tosca_id: {type: string}, tosca_name: {type: string}, state: {type: string, default: initial}}
    capabilities: {feature: {type: tosca.capabilities.Node}}
    requirements:
    - dependency: {capability: tosca.capabilities.Node, node: tosca.nodes.Root, relationship: tosca.relationships.DependsOn, occurrences: [0, UNBOUNDED]}
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}
  tosca.nodes.Abstract.Compute: {derived_from: tosca.nodes.Root, capabilities: {host: {type: tosca.capabilities.Compute}}} # 1.2-1.3
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Root # 1.0-1.1
    derived_from: tosca.nodes.Abstract.Compute # 1.2-1.3
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: {type: tosca.datatypes.network.NetworkInfo}}
      ports: {type: map, entry_schema: {type: tosca.datatypes.network.PortInfo}}
    capabilities:
      host: {type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.SoftwareComponent]} # 1.0-1.1
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.SoftwareComponent]} # 1.2-1.3
      endpoint: {type: tosca.capabilities.Endpoint.Admin}
      os: {type: tosca.capabilities.OperatingSystem}
      scalable: {type: tosca.capabilities.Scalable}
      binding: {type: tosca.capabilities.network.Bindable}
    requirements:
    - local_storage:
        capability: tosca.capabilities.Attachment
        node: tosca.nodes.BlockStorage # 1.0-1.0
        node: tosca.nodes.Storage.BlockStorage # 1.1-1.3
        relationship: tosca.relationships.AttachesTo
        occurrences: [0, UNBOUNDED]
  tosca.nodes.SoftwareComponent:
    derived_from: tosca.nodes.Root
    properties:
      component_version: {type: version, required: false}
      admin_credential: {type: tosca.datatypes.Credential, required: false}
    requirements:
    - host: {capability: tosca.capabilities.Container, node: tosca.nodes.Compute, relationship: tosca.relationships.HostedOn} # 1.0-1.1
    - host: {capability: tosca.capabilities.Compute, node: tosca.nodes.Compute, relationship: tosca.relationships.HostedOn} # 1.2-1.3
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      data_endpoint: {type: tosca.capabilities.Endpoint}
      admin_endpoint: {type: tosca.capabilities.Endpoint.Admin}
      host: {type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.WebApplication]} # 1.0-1.1
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.WebApplication]} # 1.2-1.3
  tosca.nodes.WebApplication:
    derived_from: tosca.nodes.Root
    properties: {context_root: {type: string, required: false}}
    capabilities: {app_endpoint: {type: tosca.capabilities.Endpoint}}
    requirements:
    - host: {capability: tosca.capabilities.Container, node: tosca.nodes.WebServer, relationship: tosca.relationships.HostedOn} # 1.0-1.1
    - host: {capability: tosca.capabilities.Compute, node: tosca.nodes.WebServer, relationship: tosca.relationships.HostedOn} # 1.2-1.3
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    properties: {root_password: {type: string, required: false}, port: {type: integer, required: false}}
    capabilities:
      host: {type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.Database]} # 1.0-1.1
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Database]} # 1.2-1.3
  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string}
      port: {type: integer, required: false}
      user: {type: string, required: false}
      password: {type: string, required: false}
    capabilities: {database_endpoint: {type: tosca.capabilities.Endpoint.Database}}
    requirements:
    - host: {capability: tosca.capabilities.Container, node: tosca.nodes.DBMS, relationship: tosca.relationships.HostedOn} # 1.0-1.1
    - host: {capability: tosca.capabilities.Compute, node: tosca.nodes.DBMS, relationship: tosca.relationships.HostedOn} # 1.2-1.3
  tosca.nodes.Abstract.Storage: # 1.2-1.3
    derived_from: tosca.nodes.Root # 1.2-1.3
    properties: # 1.2-1.3
      name: {type: string, required: false} # 1.2-1.3
      size: {type: scalar-unit.size, default: 0 MB, constraints: [greater_or_equal: 0 MB]} # 1.2-1.3
  tosca.nodes.ObjectStorage: # 1.0-1.0
  tosca.nodes.Storage.ObjectStorage: # 1.1-1.3
    derived_from: tosca.nodes.Root # 1.0-1.1
    derived_from: tosca.nodes.Abstract.Storage # 1.2-1.3
    properties:
      name: {type: string, required: true}
      size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 GB]} # 1.0-1.1
      maxsize: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 GB]}
    capabilities: {storage_endpoint: {type: tosca.capabilities.Endpoint}}
  tosca.nodes.BlockStorage: # 1.0-1.0
  tosca.nodes.Storage.BlockStorage: # 1.1-1.3
    derived_from: tosca.nodes.Root # 1.0-1.1
    derived_from: tosca.nodes.Abstract.Storage # 1.2-1.3
    properties:
      size: {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 1 MB]} # 1.0-1.1
      volume_id: {type: string, required: false}
      snapshot_id: {type: string, required: false}
    capabilities: {attachment: {type: tosca.capabilities.Attachment}}
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: {type: tosca.capabilities.Container} # 1.0-1.1
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Container.Application]} # 1.2-1.3
      scalable: {type: tosca.capabilities.Scalable}
  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    requirements:
    - host: {capability: tosca.capabilities.Container, node: tosca.nodes.Container.Runtime, relationship: tosca.relationships.HostedOn} # 1.0-1.1
    - host: {capability: tosca.capabilities.Compute, node: tosca.nodes.Container.Runtime, relationship: tosca.relationships.HostedOn} # 1.2-1.3
    - storage: {capability: tosca.capabilities.Storage} # 1.1-1.3
    - network: {capability: tosca.capabilities.Endpoint} # 1.1-1.3
  tosca.nodes.LoadBalancer:
    derived_from: tosca.nodes.Root
    properties: {algorithm: {type: string, required: false}}
    capabilities: {client: {type: tosca.capabilities.Endpoint.Public, occurrences: [0, UNBOUNDED]}}
    requirements:
    - application: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.RoutesTo, occurrences: [0, UNBOUNDED]}
  tosca.nodes.network.Network:
    derived_from: tosca.nodes.Root
    properties:
      ip_version: {type: integer, required: false, default: 4, constraints: [valid_values: [4, 6]]}
      cidr: {type: string, required: false}
      start_ip: {type: string, required: false}
      end_ip: {type: string, required: false}
      gateway_ip: {type: string, required: false}
      network_name: {type: string, required: false}
      network_id: {type: string, required: false}
      segmentation_id: {type: string, required: false}
      network_type: {type: string, required: false}
      physical_network: {type: string, required: false}
      dhcp_enabled: {type: boolean, required: false, default: true}
    attributes: {segmentation_id: {type: string}}
    capabilities: {link: {type: tosca.capabilities.network.Linkable}}
  tosca.nodes.network.Port:
    derived_from: tosca.nodes.Root
    properties:
      ip_address: {type: string, required: false}
      order: {type: integer, required: false, default: 0, constraints: [greater_or_equal: 0]}
      is_default: {type: boolean, required: false, default: false}
      ip_range_start: {type: string, required: false}
      ip_range_end: {type: string, required: false}
    attributes: {ip_address: {type: string}}
    requirements:
    - link: {capability: tosca.capabilities.network.Linkable, relationship: tosca.relationships.network.LinksTo}
    - binding: {capability: tosca.capabilities.network.Bindable, relationship: tosca.relationships.network.BindsTo}
group_types:
  tosca.groups.Root: {interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}} # 1.0-1.2
  tosca.groups.Root: {} # 1.3-1.3
policy_types:
  tosca.policies.Root: {}
  tosca.policies.Placement: {derived_from: tosca.policies.Root}
  tosca.policies.Scaling: {derived_from: tosca.policies.Root}
  tosca.policies.Update: {derived_from: tosca.policies.Root}
  tosca.policies.Performance: {derived_from: tosca.policies.Root}
