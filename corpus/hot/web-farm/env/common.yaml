resource_registry:
  Farm::Server: ../server.yaml
parameters:
  admin_password: not-in-any-snapshot
parameter_defaults:
  domain: test.example.org
