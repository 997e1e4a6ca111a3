"""Running a site: the server, its jobs, its health and its backups."""
