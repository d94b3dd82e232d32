heat_template_version: wallaby
parameters:
  servers: {type: number}
  key: {type: string, hidden: true}
conditions:
  several: {not: {equals: [{get_param: servers}, 1]}}
resources:
  net: {type: OS::Neutron::Net}
  shared: {type: OS::Neutron::Net, external_id: n-1}
  spare: {type: OS::Neutron::Net, condition: several, deletion_policy: Retain}
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: net}
      cidr: {if: [several, 10.0.0.0/16, 10.0.0.0/24]}
      name: {get_attr: [shared, name]}
  web:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: servers}
      resource_def:
        type: part.yaml
        properties: {name: web-%index%, subnet: {get_resource: subnet}, login: {get_param: key}}
  summary:
    type: OS::Heat::Value
    properties: {value: {list_join: [',', {get_attr: [web, state]}]}}
  watch:
    type: OS::Neutron::Router
    properties: {name: {str_split: [' ', {get_attr: [summary, value]}, 1]}}
outputs:
  states: {value: {get_attr: [summary, value]}}
  login: {value: [{get_resource: net}, {get_param: key}]}
#file part.yaml
heat_template_version: wallaby
parameters:
  name: {type: string}
  subnet: {type: string}
  login: {type: string, hidden: true}
resources:
  port:
    type: OS::Neutron::Port
    properties: {network: private, fixed_ips: [subnet: {get_param: subnet}]}
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: debian
      flavor: small
      networks: [port: {get_resource: port}]
      user_data: {list_join: [' ', [{get_param: login}, {get_attr: [port, mac_address]}]]}
outputs:
  state: {value: {get_attr: [server, first_address]}}
