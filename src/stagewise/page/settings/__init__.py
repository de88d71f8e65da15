"""The screens on which the spec is changed."""
