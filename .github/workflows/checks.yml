name: Checks

on: [push, pull_request]

permissions:
  contents: read

jobs:
  pinned:
    runs-on: ubuntu-latest
    container: python:3.11 # Debian, whose Chromium is an ordinary package
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run
