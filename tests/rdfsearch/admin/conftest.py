import pytest

from tests.rdfsearch.admin.pages import Pages


@pytest.fixture(autouse=True)
def no_networks(monkeypatch):
    """Every edit retrains, and these tests read only the first stage of a build."""
    monkeypatch.setattr("rdfsearch.jobs.TRAIN.enqueue", lambda dataset: None)


@pytest.fixture
def pages(curator, dataset, run_jobs):
    return Pages(curator, dataset, run_jobs)


@pytest.fixture
def colleague(client, django_user_model, dataset, run_jobs):
    """The same pages for a second curator, who is staff and no more."""
    client.force_login(django_user_model.objects.create_user("colleague", is_staff=True))
    return Pages(client, dataset, run_jobs)
