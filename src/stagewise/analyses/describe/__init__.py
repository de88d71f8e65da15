"""`kind: describe`. A paper's Table 1: who took part."""
