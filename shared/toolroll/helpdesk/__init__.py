"""Customers' conversations: intake, state, answering, delivery, and the people behind them."""
