"""A miner for the tests, with every optional part."""

VERSION = 1


def mine(file, project):
    yield {"file": file.path.name}


def finish(records, project):
    return [{"project": project.name, "files": len(records)}]


def extra():
    yield {"project": "elsewhere"}
