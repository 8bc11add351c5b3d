"""The certificate checker. Standard library only, and independent of the engines."""
