import sys

from companion.cli import main

if __name__ == "__main__":  # a worker process may import this file again
    if getattr(sys, "frozen", False):
        from multiprocessing import freeze_support

        freeze_support()  # in the portable folder a worker is this same program, and never returns from here
    main()
