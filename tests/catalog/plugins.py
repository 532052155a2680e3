"""What an operator registers, for the catalog's tests."""

import sayso


@sayso.action
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@sayso.skill_filter
def licensed(skills, purpose, run):
    return [skill for skill in skills if skill.name != f"not-for-{purpose}"]
