heat_template_version: 2021-04-16
description: Firewall rules that are worked out from a table of services.

parameters:
  services:
    type: json
    default:
      ssh: {port: 22, public: false}
      https: {port: 443, public: true}
      http: {port: 80, public: true}
  sources: {type: comma_delimited_list, default: "192.0.2.0/24,198.51.100.0/24"}

resources:
  public_ports:
    type: OS::Heat::Value
    properties:
      value:
        yaql:
          expression: $.data.values().where($.public).select(str($.port)).orderBy(int($))
          data: {get_param: services}

  group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        repeat:
          for_each:
            <port>: {get_attr: [public_ports, value]}
            <source>: {get_param: sources}
          template: {protocol: tcp, port_range_min: <port>, port_range_max: <port>, remote_ip_prefix: <source>}

outputs:
  closed:
    value:
      yaql:
        expression: $.data.items().where(not $[1].public).select($[0])
        data: {get_param: services}
  settings:
    value:
      map_merge:
        - {policy: drop, log: false}
        - {log: true, ssh_port: {get_param: [services, ssh, port]}}
