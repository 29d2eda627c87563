"""Frozen dataclasses that tidy what they are given."""


def settle(instance: object, **values: object) -> None:
    """Store checked values in a frozen dataclass, while it is being made."""
    for name, value in values.items():
        object.__setattr__(instance, name, value)
