"""The only code that knows DynamoDB, S3, the state machine and the parameter store."""
