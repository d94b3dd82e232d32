heat_template_version: 2021-04-16
description: A web shop on a private network, with one database and a group of application servers.

parameters:
  servers:
    type: number
    default: 1
  image:
    type: string
    default: debian-12
  db_password:
    type: string
    hidden: true

resources:
  network:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.0.0.0/24
  database:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: m1.large
      networks: [{network: {get_resource: network}}]
  uploads:
    type: OS::Swift::Container
  web:
    type: OS::Heat::ResourceGroup
    depends_on: uploads
    properties:
      count: {get_param: servers}
      resource_def:
        type: server.yaml
        properties:
          name: web-%index%
          image: {get_param: image}
          subnet: {get_resource: subnet}
          db_host: {get_attr: [database, first_address]}
          db_password: {get_param: db_password}

outputs:
  settings:
    value: {get_attr: [web, resource.0.settings]}
