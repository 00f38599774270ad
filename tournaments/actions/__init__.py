"""What people do to a tournament: creating, entering, ruling and the organiser's acts."""
