"""The gate that writes fights, and the sockets that show them."""
