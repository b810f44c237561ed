import os
import tempfile

from hypothesis import HealthCheck, settings

# The tests neither read nor fill the user's own cache of searches.
_cache = tempfile.TemporaryDirectory()
os.environ["DREIDEL_SIM_CACHE"] = _cache.name

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
