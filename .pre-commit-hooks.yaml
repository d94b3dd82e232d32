- id: toscac
  name: toscac check
  description: Check the TOSCA and HOT templates of a repository.
  # A changed file may be imported, nested or an environment, so the whole tree is checked, each file through its parents.
  entry: toscac check --format short
  args: [.]
  pass_filenames: false
  language: rust
  files: '(\.(ya?ml|json|template|csar|zip|tar|tgz|gz|meta|mf)|(^|/)toscac\.toml)$'
