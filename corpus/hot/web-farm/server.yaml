heat_template_version: 2021-04-16

parameters:
  name: {type: string}
  password: {type: string, hidden: true}
  flavor: {type: string, default: small}
  domain: {type: string}

resources:
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: debian-12
      flavor: {get_param: flavor}
      admin_pass: {get_param: password}
      networks: [{network: private}]
      user_data:
        str_replace:
          template: {get_file: boot.sh}
          params:
            $NAME: {get_param: name}

outputs:
  host_name:
    value: {list_join: [., [{get_param: name}, {get_param: domain}]]}
