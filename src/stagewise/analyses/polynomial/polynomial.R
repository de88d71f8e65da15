# ---- Polynomial regression ----

redo_polynomial <- power_curve
