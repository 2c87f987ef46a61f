import threading

import pytest

from limner.server.lanes import Lane


class Blocker:
    """Work that runs until its budget is cancelled."""

    def __init__(self):
        self.started, self.stopped = threading.Event(), threading.Event()

    def __call__(self, budget):
        self.started.set()
        assert budget.cancelled.wait(60)
        self.stopped.set()
        return "too late"


def running(lane, **options):
    answer = lane.submit(blocker := Blocker(), **options)
    assert blocker.started.wait(60)
    return answer, blocker


def test_the_newest_job_with_a_key_wins_and_stops_the_older():
    lane = Lane("test")
    old, blocker = running(lane, key="a")
    other = lane.submit(lambda budget: "other", key="b")
    new = lane.submit(lambda budget: "new", key="a")
    assert [answer.result(60) for answer in (old, other, new)] == [None, "other", "new"]
    assert blocker.stopped.is_set()


def test_cancelling_answers_at_once_and_stops_the_work():
    answer, blocker = running(Lane("test"))
    assert answer.cancel()
    assert blocker.stopped.wait(60)


def test_background_work_yields():
    lane = Lane("test")
    background, _ = running(lane, background=True)
    assert lane.submit(lambda budget: 1).result(60) == 1
    assert background.result() is None


def test_work_that_overruns_is_answered_for():
    assert Lane("test").submit(Blocker(), give_up=(0.01, "nothing yet")).result(60) == "nothing yet"


def test_a_delayed_job_holds_up_no_other_and_can_be_dropped():
    lane = Lane("test")
    delayed = lane.submit(lambda budget: "ran", key="late", delay=3600)
    assert lane.submit(lambda budget: 1).result(60) == 1
    lane.drop(lambda key: key == "late")
    assert delayed.result(60) is None


def test_a_fault_is_the_answer_and_the_lane_goes_on():
    lane = Lane("test")
    with pytest.raises(ZeroDivisionError):
        lane.submit(lambda budget: 1 / 0).result(60)
    assert lane.submit(lambda budget: 1).result(60) == 1
