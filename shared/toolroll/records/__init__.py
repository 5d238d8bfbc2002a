"""Operations, as plain functions of a Caller."""
