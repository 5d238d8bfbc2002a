"""Toolroll in other protocols, for clients that already speak them."""
