"""Where input comes from: a tree of files, and the manifests in it."""
