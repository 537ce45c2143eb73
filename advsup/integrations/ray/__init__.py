"""Works on a run's chunks with a pool of Ray actors."""

from advsup.errors import import_extra

import_extra("ray", "ray")

from advsup.integrations.ray.executor import RayExecutor  # noqa: E402

__all__ = ["RayExecutor"]
