AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Toolroll, a serverless platform for AI agents that you can audit by reading.

# This file is the whole deployment and the only routing table: `toolroll dev` reads it too.

Parameters:
  AdminKeySha256:
    Type: String
    AllowedPattern: "[0-9a-f]{64}"
    Description: The SHA-256 of the admin key, which manages projects. The key itself never reaches AWS.
  ProviderBaseUrl:
    Type: String
    Default: ""
    Description: A server with the Responses API. Empty means OpenAI.
  TextModel:
    Type: String
    Default: ""
    Description: Send every text code to this one provider id.
  HostedTools:
    Type: String
    Default: ""
    AllowedValues: ["", "true", "false"]
    Description: Whether the provider runs hosted tools. Empty means that only OpenAI does.
  AllowHosts:
    Type: String
    Default: ""
    Description: Comma-separated private hosts that tools may reach.
  MailDomain:
    Type: String
    Default: ""
    AllowedPattern: "[a-z0-9.-]*"
    Description: A domain whose mail SES receives, such as reply.example.com. Empty means no e-mail.
  ReceiptRuleSet:
    Type: String
    Default: ""
    Description: The account's active SES rule set, if it has one. Empty creates one, for you to activate.
  ConnectInstanceArn:
    Type: String
    Default: ""
    AllowedPattern: "(arn:aws[-a-z0-9]*:connect:[-a-z0-9]+:[0-9]{12}:instance/[-a-zA-Z0-9]+)?"
    Description: The Amazon Connect instance that takes calls. Empty means no phone channel.
  AlarmEmail:
    Type: String
    Default: ""
    Description: Who is told when an alarm goes off.
  WebAdapterLayer:
    Type: String
    Default: "753240598075:layer:LambdaAdapterLayerArm64:27"
    Description: The Lambda Web Adapter layer, from its account id on.

Conditions:
  HasMail: !Not [!Equals [!Ref MailDomain, ""]]
  NeedsRuleSet: !And [!Condition HasMail, !Equals [!Ref ReceiptRuleSet, ""]]
  HasPhone: !Not [!Equals [!Ref ConnectInstanceArn, ""]]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]

Globals:
  Function:
    Runtime: python3.13
    Architectures: [arm64]
    Handler: handler.handler
    MemorySize: 1024
    Timeout: 29
    Layers: [!Ref CoreLayer]
    LoggingConfig:
      LogGroup: !Ref Logs
    Environment:
      Variables:
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        TOOLROLL_TABLE: !Ref Table
        TOOLROLL_BUCKET: !Ref Bucket
        TOOLROLL_BUCKET_ORIGIN: !Sub https://${Bucket.RegionalDomainName}
        TOOLROLL_QUEUE: !Ref Replies
        TOOLROLL_MAIL_DOMAIN: !Ref MailDomain
        TOOLROLL_PARAMETERS: !Sub /toolroll/${AWS::StackName}
        TOOLROLL_ADMIN_KEY_SHA256: !Ref AdminKeySha256
        OPENAI_BASE_URL: !Ref ProviderBaseUrl
        TOOLROLL_TEXT_MODEL: !Ref TextModel
        TOOLROLL_HOSTED_TOOLS: !Ref HostedTools
        TOOLROLL_ALLOW_HOSTS: !Ref AllowHosts

Resources:
  # Data. It outlives the stack, and any moment of the last 35 days can be restored.

  Table:
    Type: AWS::DynamoDB::Table
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      TimeToLiveSpecification: {AttributeName: expires, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true
      NotificationConfiguration:
        EventBridgeConfiguration: {EventBridgeEnabled: true}
      CorsConfiguration: # The signature in the URL is the access check, whatever page it is used from.
        CorsRules:
          - {AllowedOrigins: ["*"], AllowedMethods: [GET, PUT], AllowedHeaders: ["*"]}
      VersioningConfiguration: {Status: Enabled}
      LifecycleConfiguration:
        Rules:
          - Status: Enabled
            NoncurrentVersionExpiration: {NoncurrentDays: 35}
            ExpiredObjectDeleteMarker: true
          - Status: Enabled
            Prefix: uploads/
            NoncurrentVersionExpiration: {NoncurrentDays: 1}
          - Status: Enabled
            Prefix: mail/
            NoncurrentVersionExpiration: {NoncurrentDays: 1}

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  # The reply queue, grouped by chat, and the alarms.

  Replies:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      VisibilityTimeout: 330 # more than the function's own timeout
      RedrivePolicy: {deadLetterTargetArn: !GetAtt DeadReplies.Arn, maxReceiveCount: 50}

  DeadReplies:
    Type: AWS::SQS::Queue
    Properties:
      FifoQueue: true
      MessageRetentionPeriod: 1209600

  Alarms:
    Type: AWS::SNS::Topic
    Properties:
      Subscription: !If [HasAlarmEmail, [{Protocol: email, Endpoint: !Ref AlarmEmail}], []]

  DeadRepliesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A customer's message has had all its tries. Fix the cause, then redrive the queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadReplies.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailedRunsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Runs are failing. GET /v1/runs says why; check the provider's key and quota.
      Namespace: Toolroll
      MetricName: FailedRuns
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 2
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  FailedDeliveriesAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: A mail or a webhook did not arrive. The inbox and the log say which.
      Namespace: Toolroll
      MetricName: FailedDeliveries
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  ServerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API is answering with server errors. The log has the cause.
      Namespace: AWS/ApiGateway
      MetricName: 5XXError
      Dimensions: [{Name: ApiName, Value: !Ref AWS::StackName}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 2
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # The front door. Only a regional REST API can stream a long turn.

  Api:
    Type: AWS::Serverless::Api
    Properties:
      Name: !Ref AWS::StackName
      StageName: live
      OpenApiVersion: 3.0.1
      EndpointConfiguration: {Type: REGIONAL}
      MethodSettings:
        - {ResourcePath: "/*", HttpMethod: "*", ThrottlingRateLimit: 200, ThrottlingBurstLimit: 400}
      GatewayResponses:
        MISSING_AUTHENTICATION_TOKEN: # the gateway's name for an unknown route
          StatusCode: "404"
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Not Found", "status": 404,
              "detail": "The API has no such route.", "remedy": "GET /openapi.json lists them all."}
        THROTTLED:
          ResponseTemplates:
            application/json: >-
              {"type": "about:blank", "title": "Too Many Requests", "status": 429,
              "detail": "The API is over its rate limit.", "remedy": "Send the request again in a moment."}

  # Layers. Each holds what its requirements.in names, at the versions in requirements.txt.

  CoreLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/core
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  AgentLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/agent
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  ParsersLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/parsers
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  SandboxLayer:
    Type: AWS::Serverless::LayerVersion
    Metadata: {BuildMethod: makefile, BuildArchitecture: arm64, ContextPath: layers}
    Properties:
      ContentUri: layers/sandbox
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64]

  # The three steps that follow the creation of an agent.

  Creation:
    Type: AWS::Serverless::StateMachine
    Properties:
      DefinitionUri: functions/creation/steps.asl.json
      DefinitionSubstitutions:
        Creation: !GetAtt CreationFunction.Arn
      Policies:
        - Statement:
            - Effect: Allow
              Action: [lambda:InvokeFunction]
              Resource: !GetAtt CreationFunction.Arn

  # Functions. A partition key starts with the kind of thing that it holds, so each role can say
  # which kinds its function may read and write.

  Authenticate:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [dynamodb:GetItem]
            Resource: !GetAtt Table.Arn
            Condition:
              ForAllValues:StringLike:
                dynamodb:LeadingKeys: ["credential#*"]

  ListFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/list
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "messages#*",
                     "profiles#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*"]
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/chats}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/apps}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/contacts}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/agents}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/profiles}}
        Messages: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/messages"}}
        HistoryOfChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/history"}}
        HistoryOfApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}/history"}}
        HistoryOfContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}/history"}}
        HistoryOfAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/history"}}
        HistoryOfProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}/history"}}

  GetFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/get
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem, dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}"}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}"}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}"}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}"}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}"}}

  CreateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/create
      Layers: [!Ref SandboxLayer]
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "profiles#*",
                     "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "agents#*", "apps#*", "files#*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/chats}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/apps}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/contacts}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/agents}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/profiles}}

  UpdateFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/update
      Layers: [!Ref SandboxLayer]
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "history#*", "listings",
                     "profiles#*", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "profiles#*", "projects"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["shares#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "apps#*", "chats#*", "contacts#*", "files#*",
                     "profiles#*"]
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        PatchChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/chats/{id}"}}
        PatchApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/apps/{id}"}}
        PatchContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/contacts/{id}"}}
        PatchAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/agents/{id}"}}
        PatchProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/profiles/{id}"}}
        PutChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/chats/{id}"}}
        PutApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/apps/{id}"}}
        PutContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/contacts/{id}"}}
        PutAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/agents/{id}"}}
        PutProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/profiles/{id}"}}
        RestoreChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/chats/{id}/restore"}}
        RestoreApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/apps/{id}/restore"}}
        RestoreContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/contacts/{id}/restore"}}
        RestoreAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/restore"}}
        RestoreProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/profiles/{id}/restore"}}
        RetryStep: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/steps/{name}/retry"}}

  DeleteFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/delete
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "profiles#*", "purges#*", "runs#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "plans#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "history#*", "messages#*", "purges#*", "runs#*", "shares#*",
                     "traces#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "purges#*", "runs#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "agents#*", "apps#*", "files#*", "purges#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "inbox#*",
                     "listings", "messages#*", "profiles#*", "purges#*", "runs#*", "shares#*",
                     "traces#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*", "messages#*", "shares#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*", !Sub "${Bucket.Arn}/runs/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Chats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/chats/{id}"}}
        Apps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/apps/{id}"}}
        Contacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/contacts/{id}"}}
        Agents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}"}}
        Profiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/profiles/{id}"}}

  ShareFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/share
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "projects",
                     "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["shares#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "profiles#*", "shares#*"]
      Events:
        ShareChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/chats/{id}/shares"}}
        ShareApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/apps/{id}/shares"}}
        ShareContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/contacts/{id}/shares"}}
        ShareAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/agents/{id}/shares"}}
        ShareProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/profiles/{id}/shares"}}
        ListChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/chats/{id}/shares"}}
        ListApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/apps/{id}/shares"}}
        ListContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/contacts/{id}/shares"}}
        ListAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/shares"}}
        ListProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/profiles/{id}/shares"}}
        RevokeChats: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/chats/{id}/shares/{project}"}}
        RevokeApps: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/apps/{id}/shares/{project}"}}
        RevokeContacts: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/contacts/{id}/shares/{project}"}}
        RevokeAgents: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}/shares/{project}"}}
        RevokeProfiles: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/profiles/{id}/shares/{project}"}}

  MarketplaceFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/marketplace
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "listings", "projects", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "apps#*", "files#*", "plans#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["listings"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["listings", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "listings", "shares#*"]
      Events:
        Publish: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/marketplace}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/marketplace}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/marketplace/{id}"}}
        Unpublish: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/marketplace/{id}"}}
        Install: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/marketplace/{id}/install"}}
        Uninstall: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/marketplace/{id}/install"}}
        GetConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/consent"}}
        GiveConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/agents/{id}/consent"}}
        RevokeConsent: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/agents/{id}/consent"}}

  RunFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/run
      Handler: run.sh
      Timeout: 900
      EphemeralStorage: {Size: 2048}
      Layers:
        - !Ref AgentLayer
        - !Ref SandboxLayer
        - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${WebAdapterLayer}
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /opt/bootstrap
          AWS_LWA_INVOKE_MODE: response_stream
          AWS_LWA_READINESS_CHECK_PROTOCOL: tcp
          PORT: "8080"
          TOOLROLL_CREATION: !Ref Creation # The assistant creates agents.
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "inbox#*",
                     "ledger#*", "listings", "messages#*", "plans#*", "profiles#*", "projects",
                     "receipt#*", "runs#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "plans#*", "profiles#*", "projects", "receipt#*", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "history#*",
                     "inbox#*", "ledger#*", "messages#*", "plans#*", "profiles#*", "runs#*",
                     "shares#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "chats#*", "contacts#*", "files#*", "history#*", "ledger#*",
                     "messages#*", "profiles#*", "receipt#*", "runs#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "chats#*", "contacts#*", "messages#*",
                     "profiles#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Run:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /v1/runs
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        Events:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /v1/runs/{id}/events
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        Provider:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /v1/provider
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000
        Preview:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /v1/runs/preview
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000

  DoorsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/doors
      Handler: run.sh
      Timeout: 900
      EphemeralStorage: {Size: 2048}
      Layers:
        - !Ref AgentLayer
        - !Ref SandboxLayer
        - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${WebAdapterLayer}
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /opt/bootstrap
          AWS_LWA_INVOKE_MODE: response_stream
          AWS_LWA_READINESS_CHECK_PROTOCOL: tcp
          PORT: "8080"
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "chats#*", "contacts#*", "files#*", "ledger#*", "runs#*",
                     "spend#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "contacts#*", "files#*", "projects", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "contacts#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "contacts#*", "files#*", "history#*", "ledger#*", "messages#*",
                     "runs#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "contacts#*", "messages#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
      Events:
        Models:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /openai/v1/models
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000
        Completions:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /openai/v1/chat/completions
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        Mcp:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /mcp
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        McpAgent:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /mcp/{agent}
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 900000
        McpListen:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /mcp
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000
        McpAgentListen:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /mcp/{agent}
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000

  FilesFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/files
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*", "purges#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*", "purges#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["files#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/files/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        Create: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/files}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/files}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/files/{id}"}}
        Replace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/files/{id}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/files/{id}"}}
        Download: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/files/{id}/content"}}
        AgentImage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/agents/{id}/image"}}

  UploadedFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/uploaded
      Timeout: 300
      Environment: {Variables: {TOOLROLL_CREATION: !Ref Creation}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/files/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/uploads/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [states:StartExecution]
              Resource: !Ref Creation
      Events:
        Upload:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.s3]
              detail-type: [Object Created]
              detail:
                bucket: {name: [!Ref Bucket]}
                object: {key: [{prefix: uploads/}]}

  CreationFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/creation
      Timeout: 840
      MemorySize: 2048
      EphemeralStorage: {Size: 4096}
      Layers: [!Ref AgentLayer, !Ref ParsersLayer]
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*", "ledger#*", "projects", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["spend#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "files#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject, s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/agents/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource: [!Sub "${Bucket.Arn}/files/*"]
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
      Events:
        ExecutionDied:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.states]
              detail-type: [Step Functions Execution Status Change]
              detail:
                stateMachineArn: [!Ref Creation]
                status: [FAILED, TIMED_OUT, ABORTED]

  PlansFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/plans
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "chats#*", "plans#*", "projects", "receipt#*",
                     "route#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem, dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*", "chats#*", "messages#*", "plans#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["history#*", "inbox#*", "messages#*", "plans#*", "purges#*", "shares#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["history#*", "inbox#*", "messages#*", "plans#*", "purges#*", "receipt#*",
                     "route#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "messages#*", "plans#*", "purges#*", "route#*"]
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["history#*", "shares#*"]
            - Effect: Allow
              Action: [s3:GetObject, s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [ssm:GetParameter, ssm:PutParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/signing-key"
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn
      Events:
        Create: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/plans}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/plans}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/plans/{id}"}}
        Update: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/plans/{id}"}}
        Replace: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/plans/{id}"}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/plans/{id}"}}
        History: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/plans/{id}/history"}}
        Secret: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/plans/{id}/secret"}}
        Inbox: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/inbox}}
        Unblock: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/blocked-addresses/{address}"}}
        Post: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/chats/{id}/messages"}}

  ChatFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/chat
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "claims#*", "contacts#*", "counts#*", "plans#*", "route#*",
                     "threads#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*", "messages#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "claims#*", "contacts#*", "counts#*", "history#*", "inbox#*",
                     "messages#*", "threads#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "chats#*", "counts#*"]
            - Effect: Allow
              Action: [s3:GetObject, s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn
      Events:
        Receive: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/channels/chat/{plan}"}}

  FormFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/form
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "claims#*", "contacts#*", "counts#*", "plans#*", "route#*",
                     "threads#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "claims#*", "contacts#*", "history#*", "inbox#*", "messages#*",
                     "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "counts#*"]
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn
      Events:
        Receive: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/channels/form/{plan}"}}
        Preflight: {Type: Api, Properties: {RestApiId: !Ref Api, Method: OPTIONS, Path: "/v1/channels/form/{plan}"}}

  WidgetFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/widget
      Handler: run.sh
      Timeout: 300
      EphemeralStorage: {Size: 2048}
      Layers:
        - !Ref AgentLayer
        - !Ref SandboxLayer
        - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${WebAdapterLayer}
      Environment:
        Variables:
          AWS_LAMBDA_EXEC_WRAPPER: /opt/bootstrap
          AWS_LWA_INVOKE_MODE: response_stream
          AWS_LWA_READINESS_CHECK_PROTOCOL: tcp
          PORT: "8080"
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "apps#*", "chats#*", "claims#*", "contacts#*",
                     "counts#*", "files#*", "ledger#*", "plans#*", "projects", "route#*", "runs#*",
                     "spend#*", "threads#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "projects", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "claims#*", "contacts#*", "files#*", "history#*", "inbox#*",
                     "ledger#*", "messages#*", "runs#*", "threads#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "chats#*", "contacts#*", "counts#*", "messages#*",
                     "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "runs#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/signing-key"
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn
      Events:
        Receive:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: POST
            Path: /v1/channels/widget/{plan}
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 300000
        Replies:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: GET
            Path: /v1/channels/widget/{plan}
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000
        Preflight:
          Type: Api
          Properties:
            RestApiId: !Ref Api
            Method: OPTIONS
            Path: /v1/channels/widget/{plan}
            ResponseTransferMode: RESPONSE_STREAM
            TimeoutInMillis: 29000

  EmailFunction:
    Type: AWS::Serverless::Function
    Condition: HasMail
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/email
      Timeout: 120
      Layers: [!Ref AgentLayer, !Ref ParsersLayer]
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*"]
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "claims#*", "contacts#*", "counts#*", "plans#*", "route#*",
                     "threads#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*", "messages#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "claims#*", "contacts#*", "counts#*", "files#*", "history#*",
                     "inbox#*", "messages#*", "threads#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["addresses#*", "chats#*", "counts#*", "messages#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/mail/*", !Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [s3:PutObject]
              Resource: [!Sub "${Bucket.Arn}/files/*", !Sub "${Bucket.Arn}/messages/*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/mail/*"
                - !Sub "${Bucket.Arn}/messages/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/signing-key"
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn
      Events:
        Bounce:
          Type: EventBridgeRule
          Properties:
            Pattern:
              source: [aws.ses]
              detail:
                eventType: [Bounce, Complaint, Reject]
                mail: {tags: {"ses:configuration-set": [!Ref MailEvents]}}

  PhoneFunction:
    Type: AWS::Serverless::Function
    Condition: HasPhone
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/phone
      Layers: [!Ref AgentLayer, !Ref SandboxLayer]
      EphemeralStorage: {Size: 2048}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "apps#*", "chats#*", "claims#*", "contacts#*",
                     "counts#*", "files#*", "ledger#*", "plans#*", "projects", "route#*", "runs#*",
                     "spend#*", "threads#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "projects", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "claims#*", "contacts#*", "files#*", "history#*", "inbox#*",
                     "ledger#*", "messages#*", "runs#*", "threads#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "chats#*", "contacts#*", "counts#*", "messages#*",
                     "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "runs#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
            - Effect: Allow
              Action: [sqs:SendMessage]
              Resource: !GetAtt Replies.Arn

  ReplyFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/reply
      Timeout: 300
      Layers: [!Ref AgentLayer, !Ref SandboxLayer]
      EphemeralStorage: {Size: 2048}
      Environment: {Variables: {TOOLROLL_MAIL_EVENTS: !If [HasMail, !Ref MailEvents, ""]}}
      Policies:
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["addresses#*", "agents#*", "apps#*", "contacts#*", "counts#*", "files#*",
                     "ledger#*", "plans#*", "projects", "runs#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["agents#*", "apps#*", "chats#*", "contacts#*", "files#*", "messages#*",
                     "projects", "secrets#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["spend#*"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["chats#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["counts#*", "files#*", "history#*", "inbox#*", "ledger#*", "messages#*",
                     "runs#*", "threads#*", "traces#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "contacts#*", "counts#*", "messages#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "runs#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:PutObject]
              Resource:
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
            - Effect: Allow
              Action: [ssm:GetParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/openai-api-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/signing-key"
            - Effect: Allow
              Action: [sqs:ChangeMessageVisibility]
              Resource: !GetAtt Replies.Arn
            - Effect: Allow
              Action: [ses:SendEmail, ses:SendRawEmail]
              Resource: # An identity's default configuration set counts too.
                - !Sub "arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*"
                - !Sub "arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*"
      Events:
        Queue:
          Type: SQS
          Properties:
            Queue: !GetAtt Replies.Arn
            BatchSize: 1
            FunctionResponseTypes: [ReportBatchItemFailures]

  ActivityFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/activity
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys:
                    ["chats#*", "ledger#*", "messages#*", "projects", "runs#*", "spend#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*", "runs#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["ledger#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["messages#*", "spend#*", "totals#*"]
            - Effect: Allow
              Action: [s3:GetObject]
              Resource: [!Sub "${Bucket.Arn}/runs/*"]
      Events:
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/runs}}
        Get: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/runs/{id}"}}
        Cancel: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: "/v1/runs/{id}/cancel"}}
        Usage: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/usage}}

  AccessFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/access
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "projects", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:BatchGetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["agents#*"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "projects"]
            - Effect: Allow
              Action: [dynamodb:ConditionCheckItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*"]
            - Effect: Allow
              Action: [dynamodb:PutItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["credential#*", "keys#*", "projects", "purges#*", "receipt#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["projects"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["credential#*", "keys#*"]
      Events:
        CreateProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/projects}}
        ListProjects: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/projects}}
        GetProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/v1/projects/{id}"}}
        UpdateProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PATCH, Path: "/v1/projects/{id}"}}
        Me: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/me}}
        CreateKey: {Type: Api, Properties: {RestApiId: !Ref Api, Method: POST, Path: /v1/keys}}
        ListKeys: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/keys}}
        RevokeKey: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/keys/{id}"}}

  RemovalFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/removal
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:GetItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "projects"]
            - Effect: Allow
              Action: [dynamodb:Query]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["keys#*", "plans#*"]
            - Effect: Allow
              Action: [dynamodb:UpdateItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["projects"]
            - Effect: Allow
              Action: [dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["credential#*", "keys#*", "projects"]
            - Effect: Allow # It sees what each item is and whose, and none of its content.
              Action: [dynamodb:Scan]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringEquals:
                  dynamodb:Attributes: [pk, sk, project, owner]
                StringEquals: {dynamodb:Select: SPECIFIC_ATTRIBUTES}
            - Effect: Allow
              Action: [dynamodb:BatchWriteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["*#project_*", "listings", "route#*"]
            - Effect: Allow
              Action: [s3:DeleteObject]
              Resource:
                - !Sub "${Bucket.Arn}/agents/*"
                - !Sub "${Bucket.Arn}/files/*"
                - !Sub "${Bucket.Arn}/messages/*"
                - !Sub "${Bucket.Arn}/runs/*"
                - !Sub "${Bucket.Arn}/uploads/*"
            - Effect: Allow
              Action: [s3:ListBucket]
              Resource: !GetAtt Bucket.Arn
      Events:
        DeleteProject: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/projects/{id}"}}

  SecretsFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/secrets
      Policies:
        - !Ref Authenticate
        - Statement:
            - Effect: Allow
              Action: [dynamodb:Query, dynamodb:PutItem, dynamodb:DeleteItem]
              Resource: !GetAtt Table.Arn
              Condition:
                ForAllValues:StringLike:
                  dynamodb:LeadingKeys: ["secrets#*"]
            - Effect: Allow
              Action: [ssm:GetParameter, ssm:PutParameter]
              Resource:
                - !Sub "arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/toolroll/${AWS::StackName}/secrets-key"
      Events:
        Put: {Type: Api, Properties: {RestApiId: !Ref Api, Method: PUT, Path: "/v1/secrets/{name}"}}
        List: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/secrets}}
        Delete: {Type: Api, Properties: {RestApiId: !Ref Api, Method: DELETE, Path: "/v1/secrets/{name}"}}

  AboutFunction:
    Type: AWS::Serverless::Function
    Metadata: {BuildMethod: makefile, ContextPath: functions}
    Properties:
      CodeUri: functions/about
      Layers: [!Ref AgentLayer] # for the run function's part of the OpenAPI document
      Events:
        Health: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /health}}
        Models: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /v1/models}}
        Widget: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /widget.js}}
        Console: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /console}}
        ConsoleFile: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: "/console/{name}"}}
        AgentSchema: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /schemas/agent.json}}
        OpenApi: {Type: Api, Properties: {RestApiId: !Ref Api, Method: GET, Path: /openapi.json}}

  # E-mail. SES stores each mail in the bucket, then calls the function.

  MailBucketPolicy:
    Type: AWS::S3::BucketPolicy
    Condition: HasMail
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: ses.amazonaws.com}
            Action: s3:PutObject
            Resource: !Sub ${Bucket.Arn}/mail/*
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}

  MailPermission:
    Type: AWS::Lambda::Permission
    Condition: HasMail
    Properties:
      FunctionName: !GetAtt EmailFunction.Arn
      Action: lambda:InvokeFunction
      Principal: ses.amazonaws.com
      SourceAccount: !Ref AWS::AccountId

  MailRuleSet:
    Type: AWS::SES::ReceiptRuleSet
    Condition: NeedsRuleSet
    Properties:
      RuleSetName: !Ref AWS::StackName

  MailRule:
    Type: AWS::SES::ReceiptRule
    Condition: HasMail
    DependsOn: [MailBucketPolicy, MailPermission]
    Properties:
      RuleSetName: !If [NeedsRuleSet, !Ref MailRuleSet, !Ref ReceiptRuleSet]
      Rule:
        Enabled: true
        ScanEnabled: true
        Recipients: [!Ref MailDomain]
        Actions:
          - S3Action: {BucketName: !Ref Bucket, ObjectKeyPrefix: mail/}
          - LambdaAction: {FunctionArn: !GetAtt EmailFunction.Arn, InvocationType: Event}

  MailEvents:
    Type: AWS::SES::ConfigurationSet
    Condition: HasMail
    Properties:
      Name: !Ref AWS::StackName

  MailEventsDestination:
    Type: AWS::SES::ConfigurationSetEventDestination
    Condition: HasMail
    Properties:
      ConfigurationSetName: !Ref MailEvents
      EventDestination:
        Enabled: true
        MatchingEventTypes: [bounce, complaint, reject]
        EventBridgeDestination:
          EventBusArn: !Sub arn:${AWS::Partition}:events:${AWS::Region}:${AWS::AccountId}:event-bus/default

  LostMailAlarm:
    Type: AWS::CloudWatch::Alarm
    Condition: HasMail
    Properties:
      AlarmDescription: A mail could not be taken in. It is still in the bucket, under mail/.
      Namespace: AWS/Lambda
      MetricName: AsyncEventsDropped
      Dimensions: [{Name: FunctionName, Value: !Ref EmailFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      Threshold: 0
      ComparisonOperator: GreaterThanThreshold
      TreatMissingData: notBreaching
      AlarmActions: [!Ref Alarms]

  # Phone. Connect holds the call, and Lex turns speech into text for PhoneFunction and speaks its replies.

  PhoneBotRole:
    Type: AWS::IAM::Role
    Condition: HasPhone
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: lexv2.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: Speak
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [polly:SynthesizeSpeech]
                Resource: "*" # A voice has no ARN.

  PhoneBot:
    Type: AWS::Lex::Bot
    Condition: HasPhone
    Properties:
      Name: !Sub ${AWS::StackName}-phone
      RoleArn: !GetAtt PhoneBotRole.Arn
      DataPrivacy: {ChildDirected: false}
      IdleSessionTTLInSeconds: 300
      AutoBuildBotLocales: true
      BotLocales:
        - LocaleId: en_US
          NluConfidenceThreshold: 0.99
          VoiceSettings: {VoiceId: Joanna}
          Intents:
            - Name: Unsaid # A locale needs one custom intent to build. A chance match gets the same hook.
              SampleUtterances: [{Utterance: marzipan zeppelin quadrille}]
              FulfillmentCodeHook: {Enabled: true}
            - Name: FallbackIntent
              ParentIntentSignature: AMAZON.FallbackIntent
              FulfillmentCodeHook: {Enabled: true}

  PhoneBotVersion: # A version is a snapshot: rename this resource to publish a change to PhoneBot.
    Type: AWS::Lex::BotVersion
    Condition: HasPhone
    Properties:
      BotId: !Ref PhoneBot
      BotVersionLocaleSpecification:
        - {LocaleId: en_US, BotVersionLocaleDetails: {SourceBotVersion: DRAFT}}

  PhoneBotAlias:
    Type: AWS::Lex::BotAlias
    Condition: HasPhone
    Properties:
      BotId: !Ref PhoneBot
      BotAliasName: live
      BotVersion: !GetAtt PhoneBotVersion.BotVersion
      BotAliasLocaleSettings:
        - LocaleId: en_US
          BotAliasLocaleSetting:
            Enabled: true
            CodeHookSpecification:
              LambdaCodeHook: {CodeHookInterfaceVersion: "1.0", LambdaArn: !GetAtt PhoneFunction.Arn}

  PhoneBotPermission:
    Type: AWS::Lambda::Permission
    Condition: HasPhone
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref PhoneFunction
      Principal: lexv2.amazonaws.com
      SourceAccount: !Ref AWS::AccountId
      SourceArn: !GetAtt PhoneBotAlias.Arn

  PhoneBotAssociation:
    Type: AWS::Connect::IntegrationAssociation
    Condition: HasPhone
    Properties:
      InstanceId: !Ref ConnectInstanceArn
      IntegrationType: LEX_BOT
      IntegrationArn: !GetAtt PhoneBotAlias.Arn

  PhoneFlow:
    Type: AWS::Connect::ContactFlow
    Condition: HasPhone
    DependsOn: PhoneBotAssociation
    Properties:
      InstanceArn: !Ref ConnectInstanceArn
      Name: !Sub ${AWS::StackName}-phone
      Type: CONTACT_FLOW
      # Lex has already spoken the reply when Listen starts, so Listen's prompt is a fixed pause.
      # Each turn resets `next`, so a turn that never reached the hook cannot repeat the last decision.
      Content: !Sub |
        {
          "Version": "2019-10-30",
          "StartAction": "Greet",
          "Actions": [
            {
              "Identifier": "Greet",
              "Type": "ConnectParticipantWithLexBot",
              "Parameters": {
                "Text": "Hello, you are speaking with an AI assistant. How can I help?",
                "LexV2Bot": {"AliasArn": "${PhoneBotAlias.Arn}"},
                "LexTimeoutSeconds": {"Text": "300"},
                "LexSessionAttributes": {
                  "call": "$.ContactId",
                  "dialled": "$.SystemEndpoint.Address",
                  "caller": "$.CustomerEndpoint.Address",
                  "turn": "0",
                  "silences": "0",
                  "next": "undecided",
                  "x-amz-lex:audio:start-timeout-ms:*:*": "6000",
                  "x-amz-lex:audio:end-timeout-ms:*:*": "1200",
                  "x-amz-lex:audio:max-length-ms:*:*": "15000"
                }
              },
              "Transitions": {
                "NextAction": "Decide",
                "Errors": [
                  {"ErrorType": "NoMatchingCondition", "NextAction": "Decide"},
                  {"ErrorType": "InputTimeLimitExceeded", "NextAction": "Apologise"},
                  {"ErrorType": "NoMatchingError", "NextAction": "Apologise"}
                ]
              }
            },
            {
              "Identifier": "Listen",
              "Type": "ConnectParticipantWithLexBot",
              "Parameters": {
                "SSML": "<speak><break time='50ms'/></speak>",
                "LexV2Bot": {"AliasArn": "${PhoneBotAlias.Arn}"},
                "LexTimeoutSeconds": {"Text": "300"},
                "LexSessionAttributes": {
                  "call": "$.ContactId",
                  "dialled": "$.SystemEndpoint.Address",
                  "caller": "$.CustomerEndpoint.Address",
                  "turn": "$.Lex.SessionAttributes.turn",
                  "silences": "$.Lex.SessionAttributes.silences",
                  "next": "undecided",
                  "x-amz-lex:audio:start-timeout-ms:*:*": "6000",
                  "x-amz-lex:audio:end-timeout-ms:*:*": "1200",
                  "x-amz-lex:audio:max-length-ms:*:*": "15000"
                }
              },
              "Transitions": {
                "NextAction": "Decide",
                "Errors": [
                  {"ErrorType": "NoMatchingCondition", "NextAction": "Decide"},
                  {"ErrorType": "InputTimeLimitExceeded", "NextAction": "Apologise"},
                  {"ErrorType": "NoMatchingError", "NextAction": "Apologise"}
                ]
              }
            },
            {
              "Identifier": "Decide",
              "Type": "Compare",
              "Parameters": {"ComparisonValue": "$.Lex.SessionAttributes.next"},
              "Transitions": {
                "NextAction": "Apologise",
                "Conditions": [
                  {"Condition": {"Operator": "Equals", "Operands": ["listen"]}, "NextAction": "Listen"},
                  {"Condition": {"Operator": "Equals", "Operands": ["transfer"]}, "NextAction": "SetQueue"},
                  {"Condition": {"Operator": "Equals", "Operands": ["hang_up"]}, "NextAction": "HangUp"}
                ],
                "Errors": [{"ErrorType": "NoMatchingCondition", "NextAction": "Apologise"}]
              }
            },
            {
              "Identifier": "SetQueue",
              "Type": "UpdateContactTargetQueue",
              "Parameters": {"QueueId": "$.Lex.SessionAttributes.queue"},
              "Transitions": {
                "NextAction": "Transfer",
                "Errors": [{"ErrorType": "NoMatchingError", "NextAction": "Apologise"}]
              }
            },
            {
              "Identifier": "Transfer",
              "Type": "TransferContactToQueue",
              "Parameters": {},
              "Transitions": {
                "NextAction": "Apologise",
                "Errors": [
                  {"ErrorType": "QueueAtCapacity", "NextAction": "Apologise"},
                  {"ErrorType": "NoMatchingError", "NextAction": "Apologise"}
                ]
              }
            },
            {
              "Identifier": "Apologise",
              "Type": "MessageParticipant",
              "Parameters": {"Text": "Sorry, something went wrong. Please call again later. Goodbye."},
              "Transitions": {
                "NextAction": "HangUp",
                "Errors": [{"ErrorType": "NoMatchingError", "NextAction": "HangUp"}]
              }
            },
            {"Identifier": "HangUp", "Type": "DisconnectParticipant", "Parameters": {}, "Transitions": {}}
          ]
        }

Outputs:
  Url:
    Description: The base URL of the API.
    Value: !Sub https://${Api}.execute-api.${AWS::Region}.${AWS::URLSuffix}/live
  ProviderKeyParameter:
    Description: Store the provider's API key here, as a SecureString.
    Value: !Sub /toolroll/${AWS::StackName}/openai-api-key
