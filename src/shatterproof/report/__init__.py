"""Results, and how they print: tables and plots."""
