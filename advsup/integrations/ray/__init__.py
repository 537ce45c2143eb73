"""Works on an experiment's chunks with Ray Data."""

from advsup.errors import import_extra

import_extra("ray.data", "ray")

from advsup.integrations.ray.executor import RayExecutor  # noqa: E402

__all__ = ["RayExecutor"]
