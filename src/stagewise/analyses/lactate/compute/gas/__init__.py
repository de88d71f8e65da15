"""Gas exchange: VO2max, the share of it at the thresholds, economy, efficiency and fuel."""
