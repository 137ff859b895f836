"""The window: it draws and takes input, and leaves all arithmetic to `learning`."""
