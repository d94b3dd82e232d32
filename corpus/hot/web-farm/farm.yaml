heat_template_version: 2021-04-16
description: A group of web servers, with a volume for backups in production.

parameters:
  stage:
    type: string
    default: staging
    constraints:
      - allowed_values: [staging, production]
  servers: {type: number, default: 1}
  admin_password: {type: string, hidden: true}

conditions:
  is_production: {equals: [{get_param: stage}, production]}

resources:
  web:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: servers}
      resource_def:
        type: Farm::Server
        properties:
          name: {list_join: ["-", [{get_param: stage}, web, "%index%"]]}
          password: {get_param: admin_password}

  backups:
    type: OS::Cinder::Volume
    condition: is_production
    depends_on: web
    properties: {size: 100}

outputs:
  host_names:
    value: {get_attr: [web, host_name]}
  backups:
    value: {if: [is_production, {get_resource: backups}, none]}
