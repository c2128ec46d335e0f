"""The frame of the window: its menus, sidebar, tabs and status bar."""
