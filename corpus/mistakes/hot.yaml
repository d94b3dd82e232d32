heat_template_version: 2021-04-16
description: Each comment marks one mistake, which must give one diagnostic.

parameters:
  pin:
    type: string
    hidden: true
    default: "123"  # too short, and not to be quoted
    constraints:
      - length: {min: 4}

resources:
  first:
    type: OS::Heat::None
    depends_on: second  # closes a cycle
  second:
    type: OS::Heat::None
    depends_on: first
  volume:
    type: OS::Cinder::Volume
    properties:
      size: 10
      descripton: data  # misspelt property
  part:
    type: parts/absent.yaml  # no such file

outputs:
  size:
    value: {get_attr: [volume, sise]}  # misspelt attribute
