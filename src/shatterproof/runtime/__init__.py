"""What any piece of work needs: budgets, bounds, threads, compiling and writing files."""
