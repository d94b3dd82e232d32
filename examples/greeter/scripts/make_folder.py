"""Makes a folder for the site's settings."""

import json
import tempfile

print(json.dumps({"path": tempfile.mkdtemp(prefix="greeter-")}))
