"""Marks text for the message catalogues, in any layer."""


def translatable(message: str) -> str:
    """Marks a message in a table for the catalogues. `say(message)` translates it later."""
    return message
