"""The routes on which customers' messages arrive. Each channel has a Lambda of its own."""
