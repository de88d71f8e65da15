"""Files written safely, the exports and the run record."""
