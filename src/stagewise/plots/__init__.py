"""The drawing that kinds share: canvas, panels, colours and common marks."""
