"""The ways in which a member reaches past its namespace. `guards.overreach` runs most."""
