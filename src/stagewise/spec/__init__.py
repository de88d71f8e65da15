"""YAML in, validated and frozen settings out."""
