"""Each bout's verdict, each series' bracket, and the step test to set beside it."""
