"""What surrounds the checker: clocks, the console, files and streams. It checks no bound."""
