"""`kind: lactate`. Step tests: curves, thresholds, zones and each athlete's history."""
