parameters:
  stage: production
  servers: 2
parameter_defaults:
  domain: example.org
  flavor: large
