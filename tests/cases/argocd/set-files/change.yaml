teams/a/config.json: |
  {"team": {"name": "velo"}, "size": 4}
