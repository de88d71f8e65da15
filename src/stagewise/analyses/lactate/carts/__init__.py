"""The exports of metabolic carts, and their way into step tests."""
