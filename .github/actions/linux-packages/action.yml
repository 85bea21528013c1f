name: Linux packages
description: Installs Wine, a virtual screen and Qt's libraries

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        sudo dpkg --add-architecture i386
        sudo apt-get update
        sed 's/#.*//' .ci/packages.txt | xargs sudo apt-get install -y --no-install-recommends
        sudo localedef --inputfile=de_DE --charmap=UTF-8 de_DE.UTF-8
        # The tests start the recorder beside the stand-in, not as its ancestor.
        sudo sysctl kernel.yama.ptrace_scope=0
