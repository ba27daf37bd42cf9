"""Jobs that fan out as children."""

import pytest

from kxsite.jobs.models import Job
from kxsite.jobs.queue import enqueue, retry
from kxsite.jobs.recovery import recover_abandoned_jobs
from kxsite.jobs.runner import JobError, handler, run_queued


class Squares:
    """A parent that has each number squared by a child, and that has been run as far as its wait."""

    def __init__(self):
        self.numbers, self.refused, self.squared, self.gathered = [2, 3, 4], None, [], []
        handler("test.squares")(self._gather)
        handler("test.square")(self._square)
        self.job = enqueue("test.squares", "thing:1", "Squares", {})
        run_queued(self.job.pk, "test")
        self.children = list(self.job.children.order_by("pk"))

    def _gather(self, run):
        self.gathered.append(run.gather("test.square", [{"number": number} for number in self.numbers]))

    def _square(self, run):
        if (number := run.arguments["number"]) == self.refused:
            raise JobError(f"Not {number}.")
        self.squared.append(number)
        run.set_result(number**2)

    @property
    def row(self):
        return Job.objects.get(pk=self.job.pk)


@pytest.fixture
def squares(db):
    return Squares()


def test_the_last_child_queues_the_parent_which_gets_the_results_in_order(squares, run_jobs):
    for child in squares.children[:0:-1]:
        run_queued(child.pk, "test")
    assert (squares.row.state, squares.row.stage) == ("waiting", "2 of 3 parts done")
    run_jobs()
    assert (squares.row.state, squares.squared, squares.gathered) == ("done", [4, 3, 2], [[4, 9, 16]])


def test_children_run_side_by_side_but_after_other_jobs(squares):
    Job.objects.filter(pk=squares.children[0].pk).update(state="running")
    later = enqueue("test.other", "thing:1", "An edit", {})
    assert list(Job.objects.claimable()) == [later, *squares.children[1:]]


def test_a_failed_child_fails_the_parent_and_a_retry_keeps_what_was_done(squares, run_jobs):
    squares.refused = 3
    run_jobs()
    assert (squares.row.state, squares.row.error, squares.squared) == ("failed", "Not 3.", [2])
    squares.refused = None
    retry(squares.job.pk)
    run_jobs()
    assert (squares.squared, squares.gathered) == ([2, 3, 4], [[4, 9, 16]])


def test_results_for_other_arguments_are_not_used(squares, run_jobs):
    squares.numbers = [5, 6, 7]
    run_jobs()
    assert squares.gathered == [[25, 36, 49]]


def test_cancelling_the_parent_cancels_its_children(squares, curator):
    curator.post(f"/jobs/{squares.job.pk}/cancel/")
    assert list(Job.objects.values_list("state", flat=True)) == ["cancelled"] * 4


def test_the_sweep_wakes_a_parent_whose_last_child_died_before_telling_it(squares):
    squares.job.children.end(Job.State.DONE)
    recover_abandoned_jobs()
    assert squares.row.state == "queued"


def test_the_panel_shows_the_parent_alone(squares, curator):
    page = curator.get("/jobs/panel/", {"subject": "thing:1"}).text
    assert page.count("<article") == 1
    assert "0 of 3 parts done" in page
