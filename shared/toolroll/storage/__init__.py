"""The only code that knows DynamoDB, S3 and the parameter store."""
