# What staff decided, approved and sent, oldest first. stagewise adds to this file.
# Keep it with the spec, and back it up: it is the only record of which mails have gone.
version: 1
entries:
- {"n": 1, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "approve", "subject": "A1", "report": "athletes/A1/2026-01-10.pdf", "words": "cfd337ec20128fad0e58fc6f", "recipe": "c4c848f2cb4fd821f4871be9", "files": ["tests/A1-2026-01-10.csv"]}
- {"n": 2, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "approve", "subject": "A1", "report": "athletes/A1/2026-03-25.pdf", "words": "054ab19a8039bfb921afa8be", "recipe": "3d56988f9a4e98932662c6ca", "files": ["tests/A1-2026-01-10.csv", "tests/A1-2026-03-25.csv"]}
- {"n": 3, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "drafted", "subject": "A1", "report": "athletes/A1/2026-01-10.pdf", "words": "cfd337ec20128fad0e58fc6f", "address": "ann@example.org"}
- {"n": 4, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "drafted", "subject": "A1", "report": "athletes/A1/2026-03-25.pdf", "words": "054ab19a8039bfb921afa8be", "address": "ann@example.org"}
