import pytest

from limner.engine.java.index import TypeIndex
from limner.engine.java.jdk import jdk_classes


@pytest.fixture(scope="session")
def jdk_index(jdk):
    return TypeIndex([jdk_classes(jdk)])
