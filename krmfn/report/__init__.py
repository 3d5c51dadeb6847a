"""Every output format. A format is a module whose `render` turns a Report into text.

In each format, text that came from a user stays text: it cannot become markup, a terminal
escape or a command to a CI runner.
"""
