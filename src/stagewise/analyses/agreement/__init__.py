"""`kind: agreement`. Methods against a criterion, or against each other."""
