"""The text and the JSON of each analysis, as a Report."""
