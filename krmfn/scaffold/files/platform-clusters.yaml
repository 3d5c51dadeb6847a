  # A namespace goes to the clusters that it names, or else to all. After a change, run `krmfn init`.
  clusters:
    {{clusters}}
