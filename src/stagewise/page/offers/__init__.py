"""What a spec reads of its folder, and what is offered when the folder changes."""
