"""Claims such as `C <= 3*n`: their grammar, and how bounds decide them."""
