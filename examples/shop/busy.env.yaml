parameters:
  servers: 1
parameter_defaults:
  workers: 8
