"""Results, figures and templates as finished documents."""
