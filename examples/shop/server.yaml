heat_template_version: 2021-04-16
description: One application server of the shop.

parameters:
  name: {type: string}
  image: {type: string}
  subnet: {type: string}
  db_host: {type: string}
  db_password: {type: string, hidden: true}
  workers: {type: number, default: 4}

resources:
  settings:
    type: OS::Heat::Value
    properties:
      value:
        workers: {get_param: workers}
        database:
          host: {get_param: db_host}
          user: shop
          password: {get_param: db_password}
  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: {get_param: image}
      flavor: m1.small
      networks: [{subnet: {get_param: subnet}}]
      user_data:
        str_replace:
          template: shop-configure 'SETTINGS'
          params: {SETTINGS: {get_attr: [settings, value]}}

outputs:
  settings:
    value: {get_attr: [settings, value]}
