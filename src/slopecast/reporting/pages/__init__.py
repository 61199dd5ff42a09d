"""All of a study's reports as linked HTML pages."""
