"""Go's text/template with the common functions of Sprig, as an ApplicationSet uses them.

No maintained Python library has it, and helm, which has, must not be needed for an ApplicationSet.
"""
