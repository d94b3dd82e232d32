heat_template_version: 2021-04-16
parameters:
  size: {type: number, default: 2, constraints: [{range: {min: 1}}]}
  key: {type: string, hidden: true}
resources:
  port: {type: OS::Neutron::Port, properties: {network: private}}
  boot:
    type: OS::Heat::SoftwareConfig
    depends_on: port
    properties:
      config: |
        #!/bin/sh
        apt-get update
        apt-get install -y web
        mkdir /srv/web
        chown web /srv/web
        touch /srv/web/index.html
        systemctl enable web
        systemctl start web
  pool:
    type: OS::Heat::ResourceGroup
    properties: {count: 1, resource_def: {type: OS::Heat::None}}
outputs:
  size: {value: 0}
  size: {value: {get_param: size}}
