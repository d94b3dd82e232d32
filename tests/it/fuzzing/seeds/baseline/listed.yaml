heat_template_version: 2021-04-16
resources:
  net:
    type: OS::Neutron::Net
    properties:
      nmae: private
  part:
    type: parts/gone.yaml
outputs:
  id:
    value: {get_resource: nte}
#file main.env
parameter_defaults:
  unused: 1
#file known.json
{
  "toscac_baseline": 1,
  "faults": {
    "main.yaml": [
      {"in":"outputs.id","code":"unknown-node","message":"no resource is named `nte`"},
      {"in":"resources.part","code":"unreadable-file","message":"there is no file `gone.yaml`"}
    ]
  }
}
