from sayso.runtime.service import Service
from sayso.settings import Settings


def build(settings: Settings, own_url: str) -> Service:
    return Service()
