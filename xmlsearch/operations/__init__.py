"""What running a site needs besides its pages: a server, a first admin, limits, a health check."""
