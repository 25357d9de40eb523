"""`python -m mlteach` is the `mlteach` command."""

from mlteach.cli import main

raise SystemExit(main())
