"""Setting up an object that cannot change afterwards."""


def settle(instance: object, **values: object) -> None:
    """Store tidied values in a frozen dataclass."""
    for name, value in values.items():
        object.__setattr__(instance, name, value)
