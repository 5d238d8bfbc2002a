"""The only code that knows DynamoDB, S3, the queue, SES, the state machine and the parameter store."""
