"""The jobs that commands and servers run on a platform repo."""
