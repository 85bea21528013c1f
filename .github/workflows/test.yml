name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  PIP_CONSTRAINT: ${{ github.workspace }}/.ci/pins.txt

jobs:
  lint:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install -e ".[test,lint]"
      - run: ruff check . scripts/folder.spec
      - run: ruff format --check . scripts/folder.spec
      - run: mypy companion run.py scripts
      - run: mypy --platform win32 companion run.py scripts
      - run: lint-imports

  standin:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: sudo apt-get update && sudo apt-get install -y --no-install-recommends gcc-mingw-w64-i686
      - run: python -m pip install -e ".[test]"
      - run: python -c "from tests.standin.harness import build; build()"
      - uses: actions/upload-artifact@v7
        with:
          name: standin
          path: build/standin/edge.exe
      - name: Hand the GNU licences to Windows, which has none
        uses: actions/upload-artifact@v7
        with:
          name: licences
          path: |
            /usr/share/common-licenses/GPL-3
            /usr/share/common-licenses/LGPL-3
          if-no-files-found: error

  test:
    needs: standin
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, ubuntu-24.04, macos-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Take the stand-in
        if: runner.os == 'Windows'
        uses: actions/download-artifact@v8
        with:
          name: standin
          path: build/standin
      - name: Give offscreen Qt the system's fonts
        if: runner.os == 'Windows'
        shell: pwsh
        run: '"QT_QPA_FONTDIR=$env:SystemRoot\Fonts" >> $env:GITHUB_ENV'
      - name: Install Wine and Qt's libraries
        if: runner.os == 'Linux'
        uses: ./.github/actions/linux-packages
      - run: python run.py test
        env:
          EDGE_COMPANION_REQUIRE_STANDIN: ${{ runner.os == 'macOS' && '0' || '1' }}

  windows-folder:
    needs: standin
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v8
        with:
          name: standin
          path: build/standin
      - uses: actions/download-artifact@v8
        with:
          name: licences
          path: build/licences
      - run: python -m pip install -e ".[test]" pyinstaller
      - run: python scripts/build_folder.py --licences build/licences
      - run: python -m pytest tests/packaging/test_folder.py tests/packaging/test_folder_windows.py
        env:
          EDGE_COMPANION_PACKAGING: "1"
          EDGE_COMPANION_REQUIRE_STANDIN: "1"
      - uses: actions/upload-artifact@v7
        with:
          name: windows-folder
          path: dist/*.zip
          if-no-files-found: error

  linux-folder:
    runs-on: ubuntu-24.04
    container: # the folder needs a C library as new as the one that it was built with, and a Deck's is newer than this
      image: debian:12
      options: --init --cap-add SYS_PTRACE # the tests start the recorder beside the stand-in, not as its ancestor
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - name: Install Python, Wine and Qt's libraries
        run: |
          dpkg --add-architecture i386
          apt-get update
          sed 's/#.*//' .ci/packages.txt | xargs apt-get install -y --no-install-recommends
          python3 -m venv /opt/tools
          echo /opt/tools/bin >> "$GITHUB_PATH"
          # Inside a container the workspace has another path, and Wine refuses a home that is not root's own.
          echo "PIP_CONSTRAINT=$PWD/.ci/pins.txt" >> "$GITHUB_ENV"
          echo WINEPREFIX=/opt/wine >> "$GITHUB_ENV"
      - run: python -m pip install -e ".[test]" pyinstaller
      - run: python scripts/build_folder.py
      - run: xvfb-run --auto-servernum python -m pytest tests/packaging/test_folder.py tests/packaging/test_folder_linux.py
        env:
          EDGE_COMPANION_PACKAGING: "1"
          EDGE_COMPANION_REQUIRE_STANDIN: "1"
      - uses: actions/upload-artifact@v7
        with:
          name: linux-folder
          path: dist/*.tar.gz
          if-no-files-found: error

  lowest-versions:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: ./.github/actions/linux-packages
      - run: python -m pip install uv
      - run: uv pip install --system --resolution lowest-direct --editable ".[test]"
      - run: python -m pytest -m "not realtime" --numprocesses=auto
