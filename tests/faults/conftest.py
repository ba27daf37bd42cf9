from tests.mediaretrieval.conftest import farm  # noqa: F401
from tests.mediaretrieval.tasks.test_stages import models  # noqa: F401
from tests.rdfsearch.conftest import dataset  # noqa: F401
