"""The local page, on which staff review tests, and approve and send reports."""
