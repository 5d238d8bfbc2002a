"""HTTP: FastAPI routers over the operations."""
