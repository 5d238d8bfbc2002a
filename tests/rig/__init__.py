"""What the tests stand on. Only the model provider is scripted; everything else is the real thing."""
