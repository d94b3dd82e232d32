heat_template_version: 2018-08-31
description: A routed network whose parameters are left open.

parameters:
  cidr: {type: string, default: 10.0.0.0/24}
  public_network: {type: string, default: ""}

conditions:
  is_public: {not: {equals: [{get_param: public_network}, ""]}}

resources:
  network:
    type: OS::Neutron::Net
  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: {get_param: cidr}
      dns_nameservers: [192.0.2.53]
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
  address:
    type: OS::Neutron::FloatingIP
    condition: is_public
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: port}

outputs:
  address:
    condition: is_public
    value: {get_attr: [address, floating_ip_address]}
