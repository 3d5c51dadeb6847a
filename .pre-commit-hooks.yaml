- id: krmfn-build
  name: krmfn build
  description: Renders and validates the platform repo.
  entry: sh -c 'krmfn build "$@" > /dev/null' --
  language: python
  files: \.(ya?ml|json|k)$
  pass_filenames: false
- id: krmfn-validate
  name: krmfn validate
  description: Checks the changed manifests as the API server would.
  entry: krmfn validate
  language: python
  files: \.ya?ml$
  require_serial: true
