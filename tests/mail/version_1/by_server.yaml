# What staff decided, approved and sent, oldest first. stagewise adds to this file.
# Keep it with the spec, and back it up: it is the only record of which mails have gone.
version: 1
entries:
- {"n": 1, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "lt2", "analysis": "lactate", "subject": "A1", "test": "2026-03-25", "load": "251", "samples": "100 1.1 112, 140 1.2 125, 180 1.6 138, 220 2.4 151, 260 4.3 164, 300 9 177"}
- {"n": 2, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "lt2", "analysis": "lactate", "subject": "A1", "test": "2026-03-25", "load": "240", "samples": "100 1.1 112, 140 1.2 125, 180 1.6 138, 220 2.4 151, 260 4.3 164, 300 9 177"}
- {"n": 3, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "undo", "entry": 2}
- {"n": 4, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "comment", "analysis": "lactate", "subject": "A1", "test": "2026-03-25", "text": "Gut gemacht, Jürgen", "samples": "100 1.1 112, 140 1.2 125, 180 1.6 138, 220 2.4 151, 260 4.3 164, 300 9 177"}
- {"n": 5, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "approve", "subject": "A1", "report": "athletes/A1.pdf", "words": "06fc1fb20c489e97fa570303", "recipe": "c049055451d3dd2cb5c75db8", "files": ["tests/A1-2026-03-25.csv"]}
- {"n": 6, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "approve", "subject": "B2", "report": "athletes/B2.pdf", "words": "8e71fa5ec9e9324742ec9614", "recipe": "1e4dcea5c614260dcdbfcf84", "files": ["tests/B2-2026-03-25.csv"]}
- {"n": 7, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "sending", "subject": "A1", "report": "athletes/A1.pdf", "words": "06fc1fb20c489e97fa570303", "address": "ann@example.org"}
- {"n": 8, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "sent", "subject": "A1", "report": "athletes/A1.pdf", "words": "06fc1fb20c489e97fa570303", "address": "ann@example.org"}
- {"n": 9, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "sending", "subject": "B2", "report": "athletes/B2.pdf", "words": "8e71fa5ec9e9324742ec9614", "address": "bob@example.org"}
- {"n": 10, "when": "2026-04-01 09:30:00+00:00", "by": "kim", "did": "approve", "subject": "C3", "report": "athletes/C3.pdf", "words": "0800e188eccc9132bda46566", "recipe": "5ee0c972ef3d126b0aefa19e", "files": ["tests/C3-2026-03-25.csv"]}
