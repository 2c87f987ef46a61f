"""The `gpu` presets, which no machine without a GPU trains."""

from limner.engine.decoding.vocabulary import Vocabulary
from limner.engine.sketch import paths
from limner.engine.training import plugins
from limner.server.commands.train import SHIPPED

ROOM = 27_000_000  # of data/'s 30 MB; the cookbook, the graphs and completion's weights take the rest


def full_vocabularies(config):
    def numbered(count, pattern="word{}"):
        return [pattern.format(number) for number in range(count)]

    if "nodes" in config:
        nodes = [*paths.STRUCTURE, *numbered(config["nodes"], "a.B.call{}()")]
        labels = numbered(config["nodes"] + config["keywords"], "call:call{}")
        return {"nodes": Vocabulary(nodes), "labels": Vocabulary(labels)}
    return {name: Vocabulary(numbered(config[name])) for name in ("words", "units") if name in config}


def size(name, preset_name):
    task = plugins.load("tasks", name).TASK
    preset = task.presets[preset_name]
    model = task.model(full_vocabularies(preset.config), preset.config)
    count = sum(weight.numel() for weight in model.parameters())
    return count, count * {"int8": 1, "float16": 2}[preset.storage]


def test_the_gpu_presets_are_larger_and_fit_in_data_together():
    sizes = {name: size(name, "gpu") for name in SHIPPED}
    assert all(count > size(name, "cpu")[0] for name, (count, _) in sizes.items())
    assert sum(stored for _, stored in sizes.values()) < ROOM


def test_each_gpu_preset_stops_within_four_minutes():
    assert all(plugins.load("tasks", name).TASK.presets["gpu"].minutes < 4 for name in SHIPPED)
