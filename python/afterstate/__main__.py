"""The `afterstate` command."""

import sys

from . import _native


def main() -> int:
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
