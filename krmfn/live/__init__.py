"""A live cluster: the client, and the verbs that read it and write to it."""
