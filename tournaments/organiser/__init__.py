"""The organiser's pages. They read, and write only by calling the services."""
