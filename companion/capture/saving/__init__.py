"""Getting what was captured onto a disk, whatever the disk or another companion does."""
