"""One turn of a chat: the gate, routing, the model rule and the loop."""
