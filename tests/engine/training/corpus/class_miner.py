"""A miner for the tests: one record a class."""

from limner.engine.java.syntax import name_of, walk


def mine(file, project):
    for node in walk(file.root):
        if node.type == "class_declaration":
            yield {"class": name_of(node), "own": project.own}
    if "trouble" in file.text:
        raise RecursionError("too deep")
