from functools import partial

import pytest

from tests.mediaretrieval.admin.pages import Form


@pytest.fixture
def visit(client, django_user_model):
    """Opens an admin page as a curator who has staff status and nothing more."""
    client.force_login(django_user_model.objects.create_user("staff", is_staff=True))
    return partial(Form.at, client)
