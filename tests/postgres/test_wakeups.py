"""Wake-ups between two replicas, through LISTEN/NOTIFY."""

import asyncio

from sayso_platform.postgres.connector import session_connector
from sayso_platform.postgres.wakeups import Wakeups
from sayso_platform.settings import Settings
from sayso_platform.tasks import Background


async def test_another_replica_hears_each_text_in_order_and_a_repeated_wakeup_once(database_url):
    connector = session_connector(Settings(database_url=database_url, secret=["s" * 32], kafka=None))
    here, there, carrying, heard = Wakeups("agent", connector), Wakeups("agent", connector), Background(), []
    for replica in (here, there):
        carrying.spawn(replica.carry())
    try:
        async with asyncio.timeout(60):
            with there.watch("listening") as listening:
                while not await listening.wait(0.1):
                    here.send("listening")
            with there.listening("run", heard.append), there.watch("end") as end:
                for text in ("one", "two"):
                    here.send("run", urgent=False)
                    here.broadcast("run", text)
                here.send("end")
                assert await end.wait(60)
    finally:
        await carrying.finish()

    assert heard == [None, "one", "two"]
