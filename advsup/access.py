"""Keeping what holds a user's texts no more readable than the data was."""

import os
import stat
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Access:
    """The files and folders that some texts came from. With none, the texts are public.

    Texts that were only ever in memory are `private`: nobody else could read them.
    """

    sources: tuple[Path, ...] = ()
    private: bool = False

    @classmethod
    def of(cls, *sources: str | Path) -> Self:
        return cls(tuple(Path(source).expanduser().absolute() for source in sources))

    def restrict(self, path: Path) -> None:
        """Close `path`, and all under it, to those who cannot read every source."""
        if closed := self._closed_to(path.resolve()):
            for one in (path, *path.rglob("*")):
                if not one.is_symlink() and (mode := one.stat().st_mode) & closed:
                    one.chmod(stat.S_IMODE(mode) & ~closed)

    def _closed_to(self, target: Path) -> int:
        if self.private:
            return stat.S_IRWXG | stat.S_IRWXO
        closed, group = 0, target.stat().st_gid
        for status, needed in self._on_the_way(target):
            if not status.st_mode & needed:
                closed |= stat.S_IRWXO
                if status.st_gid != group or not status.st_mode & needed << 3:
                    closed |= stat.S_IRWXG
        return closed

    def _on_the_way(self, target: Path) -> Iterator[tuple[os.stat_result, int]]:
        """Each file and folder that a stranger must get past, with the permission that it takes."""
        for source in self.sources:
            # A folder that holds the target as well guards both alike.
            above = (one for one in source.resolve().parents if not target.is_relative_to(one))
            for path in (*above, source, *source.rglob("[!.]*")):
                if path.exists():
                    yield path.stat(), stat.S_IXOTH if path.is_dir() else stat.S_IROTH


PUBLIC = Access()
