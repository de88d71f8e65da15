import os

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

# No test depends on the clock. One about days to come sets an earlier day.
os.environ["STAGEWISE_TODAY"] = "2098-12-31"
