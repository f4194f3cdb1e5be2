"""Where the bundle's programs start."""

from fourfold.cli import run

run()
