from sayso.runtime.service import Runtime, Service


def build(runtime: Runtime) -> Service:
    return Service()
