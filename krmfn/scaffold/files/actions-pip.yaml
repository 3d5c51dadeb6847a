- uses: actions/setup-python@v5
  with:
    python-version: "3.12"
# Before the checkout, so that no file of the pull request is used.
- name: Install krmfn
  run: pip install "${KRMFN_SOURCE:?set the variable KRMFN_INSTALL_FROM to a Git URL or wheel of krmfn}"
