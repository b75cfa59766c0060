"""Live plots that the workspaces share."""
