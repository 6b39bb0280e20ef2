"""The product's own settings, on a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

for _name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "ORTOLAN_URL"):
    os.environ.pop(_name, None)
# No test may reach a service that the developer has named.
for _name in [_name for _name in os.environ if _name.startswith("ORTOLAN_JUDGE_")]:
    del os.environ[_name]
os.environ["ORTOLAN_DATA_DIR"] = tempfile.mkdtemp(prefix="ortolan-tests-")
atexit.register(shutil.rmtree, os.environ["ORTOLAN_DATA_DIR"], ignore_errors=True)

from ortolan.settings import *  # noqa: E402, F403
from ortolan.settings import DATA_DIR, DATABASES  # noqa: E402

# A file, because threads must meet each other's locks as they do in production.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "tests.sqlite3")}
DATABASES["default"]["CONN_MAX_AGE"] = 0
# It seeds who is given what, which must be the same in every run.
SECRET_KEY = "a sample key for tests, and for nothing else, of over fifty characters"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
PATIENCE_SECONDS = 0
