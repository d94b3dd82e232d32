heat_template_version: 2021-04-16
parameters:
  net: {type: string, default: private}
resources:
  port:
    type: OS::Neutron::Port
    properties: &port
      "network_id": {get_param: net}
      fixed_ips:
        - subnet_id: inner
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network_id: private  # the former name
      cidr: 10.0.0.0/24
  address: {type: OS::Neutron::FloatingIP, properties: {floating_network_id: public, port_id: {get_resource: port}}}
  parts:
    type: OS::Heat::ResourceGroup
    properties:
      resource_def:
        type: part.yaml
#file part.yaml
heat_template_version: 2016-10-14
resources:
  link:
    type: OS::Neutron::RouterInterface
    properties:
      router_id: edge
      subnet_id: inner
  server:
    type: OS::Nova::Server
    properties:
      image: debian
      flavor: small
      networks:
        - uuid: private
