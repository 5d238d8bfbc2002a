"""The deployment, rehearsed without AWS. `make rehearse` builds what these tests need and runs them."""
