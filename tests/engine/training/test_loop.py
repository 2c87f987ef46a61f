import errno
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from limner.engine.errors import LimnerError
from limner.engine.training import checkpoint, pipeline
from limner.engine.training.machine import choose_device
from limner.engine.training.pipeline import Data, Job
from tests.engine.training.toy import ToyTask, counting
from tests.engine.training.two_processes import last_weights

pytestmark = pytest.mark.usefixtures("own_cache")

TASK = ToyTask()
SMOKE = TASK.presets["smoke"]


def train(preset=SMOKE, data=None, progress=lambda message, share: None, **options):
    job = Job(TASK, preset, **options)
    return pipeline.train(job, pipeline.prepare(job, data or counting()), progress=progress)


def stop_at(share):
    def progress(message, done):
        if done >= share:
            raise KeyboardInterrupt

    return progress


def test_the_loss_falls_and_is_logged():
    trainer = train()
    assert trainer.state.step == 20
    assert trainer.validate() == pytest.approx(trainer.state.best_loss)
    assert trainer.state.best_loss < trainer.state.curve[0][2] / 2
    logged = EventAccumulator(str(trainer.run)).Reload().Scalars("loss/validation")
    assert [event.step for event in logged] == list(range(2, 21, 2))


def test_a_stopped_run_resumes_to_the_same_weights():
    preset = replace(SMOKE, average=3)
    whole = train(preset)
    with pytest.raises(KeyboardInterrupt):
        train(preset, progress=stop_at(0.55), restart=True)
    shares = []
    resumed = train(preset, progress=lambda message, share: shares.append(share))
    assert shares[0] == 0.55
    assert resumed.state.curve == whole.state.curve
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict(), rtol=0, atol=0)


@pytest.mark.parametrize("limit", [{"minutes": 0.002}, {"cpu_minutes": 0.002}, {"epochs": 1.0}])
def test_each_budget_ends_the_run(limit):
    state = train(pipeline.with_budget(SMOKE, **limit)).state
    used = {"minutes": state.seconds / 60, "cpu_minutes": state.cpu_seconds / 60, "epochs": state.examples / 65}
    assert all(used[name] >= value for name, value in limit.items())
    assert state.curve[-1][0] == state.step


def test_training_stops_early_and_keeps_the_best_weights():
    def records(split):
        return [{"words": ["a", "b", "c"] if split == "train" else ["b", "a", "a"]}] * 16

    trainer = train(replace(SMOKE, steps=200, validations=100, patience=2), Data(records, "at odds"))
    assert trainer.stopped_early
    assert trainer.state.step < 200
    assert trainer.validate() == pytest.approx(min(loss for _, _, loss in trainer.state.curve))


def test_averaging_is_the_mean_of_floats_and_the_last_of_counters():
    snapshots = [{"w": torch.tensor([n, 2.0 * n]), "n": torch.tensor(n)} for n in (1, 2, 6)]
    torch.testing.assert_close(checkpoint.average(snapshots), {"w": torch.tensor([3.0, 6.0]), "n": torch.tensor(6)})


def test_two_processes_make_the_update_of_one(tmp_path):
    command = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    command += ["--nproc-per-node", "2", "-m", "tests.engine.training.two_processes", str(tmp_path)]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[3], env={**os.environ, "OMP_NUM_THREADS": "1"})
    _, alone = last_weights()
    for rank in (0, 1):
        torch.testing.assert_close(torch.load(tmp_path / f"{rank}-of-2.pt"), alone)


def test_a_full_disk_is_named_and_the_checkpoint_survives(monkeypatch):
    run = train().run
    before = (run / checkpoint.FILE).read_bytes()
    write = Path.write_bytes

    def fill_up(path, content):
        write(path, content[:100])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(LimnerError, match="Free some space"):
        train(replace(SMOKE, steps=40))
    assert (run / checkpoint.FILE).read_bytes() == before


def test_a_damaged_checkpoint_says_how_to_go_on():
    path = train().run / checkpoint.FILE
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(LimnerError, match="--restart"):
        train()
    assert train(restart=True).state.step == 20


def test_an_absent_device_names_those_present(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(LimnerError, match=r"no cuda device.*cpu"):
        choose_device("cuda")


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"wdith": 1}, "Choose from.*width"), ({"width": "x"}, "wrong value"), ({"batch_size": 0}, "must be positive")],
)
def test_a_wrong_setting_is_named(settings, message):
    with pytest.raises(LimnerError, match=message):
        pipeline.with_settings(SMOKE, settings)
