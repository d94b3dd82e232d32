- id: toscac
  name: toscac check
  description: Check the TOSCA and HOT templates of a repository.
  # Any file that is changed or deleted may be imported, nested or read, so each commit checks the whole tree.
  entry: toscac check --format short
  args: [.]
  always_run: true
  pass_filenames: false
  # pip builds with the versions in Cargo.lock, which the `cargo install` of `language: rust` ignores.
  language: python
