"""The compiled parts, in a folder of their own: any change in it compiles them anew."""
