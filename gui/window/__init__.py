"""The frame round the workspaces: menus, run controls, tabs and files."""
