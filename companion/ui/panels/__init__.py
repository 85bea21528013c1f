"""The views beside the plots, and the runner's pages."""
