"""The methods for the dimensions."""
