"""The frame around the panels: navigation, docks and the status bar."""
