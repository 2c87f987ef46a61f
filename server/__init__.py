"""The two ways in: the language server and the command line."""


def version() -> str:
    from importlib import metadata

    return metadata.version("limner")
