"""Multiple imputation of thresholds that lay past the tested range."""
