import pytest

from sayso.runtime.database import Database
from sayso.runtime.schema import migrate
from sayso.settings import Settings


@pytest.fixture
async def db(database_url):
    """The service's schema, with no process at work on it."""
    settings = Settings(database_url=database_url, kafka=None)
    await migrate(settings, ["conversations"])
    db = Database(settings, "conversations")
    yield db
    await db.close()
