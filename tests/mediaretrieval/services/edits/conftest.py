import pytest


@pytest.fixture
def who(django_user_model):
    return django_user_model.objects.create_user("curator", is_staff=True)
